//! A training as the user asks for it, from the request to the weights.

use std::path::{Path, PathBuf};

use super::{
    examples::read_examples,
    workspace::{Begun, IMITATION, PLAY, Workspace, existing, folder_for},
};
use crate::{
    agent::{AgentSpec, Registry, Surroundings, split_label},
    agents::learned,
    error::{Result, refuse},
    game::{GameExt, GameKind},
    learn::{
        Examples, Learn, Method, Model, Opponent, Task,
        network::{Metadata, Weights},
        weights,
    },
    rng::Key,
    run::{Assurance, Context, EarlierWork, Ending},
    settings::Settings,
    solving::Solving,
    text::{counted, printable, shell_line},
    tournament::Tournament,
};

/// Fewer hands than this show too little of an agent, whatever the percent.
const LEAST_WATCHED: u64 = 200;
/// With more, the examples would not fit in a checkpoint.
const MOST_SOLVER_PERCENT: u64 = 500;
const MOST_DISTILLED_PERCENT: u64 = 150;
/// These start the keys of the notes that hold the opponent's `uses` and `files`.
const USES: &str = "against.";
const FILES: &str = "file.";

/// What the network learns from.
#[derive(Debug, Clone)]
pub(crate) enum Teacher {
    SelfPlay,
    /// Solved rounds, which teach the value that the game's solver needs.
    Solver,
    /// Solved rounds and best responses, which make the policy of self-play hard to exploit.
    Distillation,
    /// An agent, as it was typed.
    Against(String),
    Log {
        path: PathBuf,
        label: Option<String>,
    },
}

#[derive(Debug, Clone)]
pub(crate) struct TrainingPlan {
    pub(crate) source: Teacher,
    /// The rule options.
    pub(crate) options: Settings,
    /// Weights to start from. A best response starts from the built-in ones unless told.
    pub(crate) start: Option<PathBuf>,
    pub(crate) percent: u64,
    pub(crate) seed: u64,
    /// How many seconds an outside bot has for a move, if not the usual.
    pub(crate) move_timeout: Option<f64>,
}

/// A plan whose files have been read, and whose agent is known.
pub(crate) struct Training<'a> {
    plan: &'a TrainingPlan,
    metadata: Metadata,
    start: Option<Weights>,
    target: Option<AgentSpec>,
    examples: Option<Examples>,
}

/// What a training finds in the file that it is to write.
pub(crate) enum StoredWeights {
    /// Or weights that an unfinished training was told to replace.
    Nothing,
    /// Its own result.
    Same,
    /// The result of the same command, and why it may not stand for today's opponent.
    Stale(String),
    /// Other weights, and the command that made them.
    Other(String),
}

/// What a game that can be learned adds to its row of the registry.
pub(crate) struct Learning {
    pub(crate) prepare: for<'a> fn(&'a TrainingPlan, &Context) -> Result<Training<'a>>,
    pub(crate) run: fn(Training, Option<&Path>, bool, &Assurance, &Context) -> Result<Weights>,
    pub(crate) attacker: fn(&str) -> String,
}

impl Learning {
    pub(crate) fn by<M: Method>() -> Self {
        Self {
            prepare: TrainingPlan::prepare::<M::Game, M>,
            run: |training, out, force, assurance, context| {
                training.run::<M::Game, M>(out, force, assurance, context)
            },
            attacker: M::attacker,
        }
    }

    pub(crate) fn of(game: GameKind, registry: &Registry) -> Result<&Self> {
        match registry.optional_part(game) {
            Some(learning) => Ok(learning),
            None => refuse!(
                "{} cannot be learned: it needs `Encode` and `Learn`, and \
                 `Registry::learnable_game`",
                game.name()
            ),
        }
    }
}

impl TrainingPlan {
    /// Gives a tournament the plan's rules, and its patience with bots.
    pub(crate) fn apply(&self, tournament: Tournament) -> Tournament {
        let ruled = self.options.pairs().fold(tournament, |it, (key, value)| it.rule(key, value));
        self.move_timeout.into_iter().fold(ruled, Tournament::move_timeout)
    }

    /// The command, less the flags that change no byte of the weights.
    fn command<G: Learn>(&self) -> String {
        let mut words = vec!["cardlab".to_owned(), "train".into(), G::NAME.into()];
        let mut add = |flag: &str, value: String| words.extend([flag.to_owned(), value]);
        match &self.source {
            Teacher::SelfPlay => {}
            Teacher::Solver => {
                return format!("cardlab train {} --solver --percent {}", G::NAME, self.percent);
            }
            Teacher::Distillation => {
                self.start.iter().for_each(|start| add("--start", start.display().to_string()));
                return format!("{} --distil --percent {}", shell_line(words), self.percent);
            }
            Teacher::Against(agent) => add("--against", split_label(agent.trim()).1.to_owned()),
            Teacher::Log { path, label } => {
                add("--imitate", path.display().to_string());
                label.iter().for_each(|label| add("--label", label.clone()));
            }
        }
        self.start.iter().for_each(|start| add("--start", start.display().to_string()));
        let rules = self.options.changed_from(&Settings::defaults(&G::known_options()));
        rules.into_iter().for_each(|rule| add("--rule", rule));
        add("--percent", self.percent.to_string());
        add("--seed", self.seed.to_string());
        shell_line(words)
    }

    /// Finds what is wrong with the plan before any work is done.
    fn prepare<G: Learn, M: Method<Game = G>>(&self, context: &Context) -> Result<Training<'_>> {
        let game = GameKind::of::<G>();
        let registry = context.registry;
        let mut metadata = Metadata {
            game: G::NAME.into(),
            features: G::VERSION,
            command: self.command::<G>(),
            ..Metadata::default()
        };
        let mut start = None;
        let mut target = None;
        let mut examples = None;
        let needs_start = matches!(self.source, Teacher::Against(_) | Teacher::Distillation);
        if self.start.is_some() || (needs_start && !G::WEIGHTS.is_empty()) {
            let weights = start.insert(weights::<G>(self.start.as_deref())?);
            Model::<M>::new(weights)?;
            metadata.teachers.clone_from(&weights.metadata.teachers);
            metadata.notes.insert("start".into(), weights.checksum());
        }
        let revision_of = |spec: &AgentSpec| Some((spec.name.clone(), spec.revision?));
        match &self.source {
            Teacher::SelfPlay => {
                for teacher in M::teachers() {
                    let spec = AgentSpec::parse(teacher, game, registry)?;
                    metadata.teachers.extend(revision_of(&spec));
                }
            }
            Teacher::Solver => {
                let (name, version) = Solving::of(game, registry)?.weights;
                if self.percent > MOST_SOLVER_PERCENT {
                    refuse!("with --solver, --percent is {MOST_SOLVER_PERCENT} at most");
                }
                metadata.game = name.into();
                metadata.features = version;
            }
            Teacher::Distillation => {
                Solving::of(game, registry)?;
                if self.percent > MOST_DISTILLED_PERCENT {
                    refuse!("with --distil, --percent is {MOST_DISTILLED_PERCENT} at most");
                }
            }
            Teacher::Against(agent) => {
                let spec = AgentSpec::parse(agent, game, registry)?;
                let spec = target.insert(spec.pinned(game, registry, Path::new("."))?);
                if spec.cheats() {
                    refuse!("`cheat` plays by the hidden cards, which no model of it could see");
                }
                registry.factory::<G>(spec, &Surroundings::default())?.player()?;
                metadata.teachers.remove(&spec.name);
                metadata.teachers.extend(revision_of(spec));
                for (prefix, versions) in [(USES, &spec.uses), (FILES, &spec.files)] {
                    for (key, version) in versions {
                        metadata.notes.insert(format!("{prefix}{key}"), version.clone());
                    }
                }
            }
            Teacher::Log { path, label } => {
                let read =
                    examples.insert(read_examples::<G>(path, label.as_deref(), None, context)?);
                metadata.notes.insert("log".into(), read.sha256.clone());
            }
        }
        Ok(Training { plan: self, metadata, start, target, examples })
    }
}

impl Training<'_> {
    /// A hash of the training, which an edit to the opponent's own files leaves as it is.
    pub(crate) fn name(&self) -> String {
        let mut metadata = self.metadata.clone();
        metadata.notes.retain(|key, _| !key.starts_with(FILES));
        Weights::new(metadata).checksum()
    }

    /// Whether it can go on only with the user's word that the opponent is unchanged.
    pub(crate) fn needs_assurance(&self) -> bool {
        self.target.as_ref().is_some_and(|target| target.doubt_about(target).is_some())
    }

    /// Takes the opponent, as it then was, out of what a training recorded.
    fn split(&self, metadata: &Metadata) -> (Metadata, Option<AgentSpec>) {
        let mut rest = metadata.clone();
        let Some(mut target) = self.target.clone() else { return (rest, None) };
        target.revision = rest.teachers.remove(&target.name);
        for (prefix, versions) in [(USES, &mut target.uses), (FILES, &mut target.files)] {
            let unprefixed = |(key, version): (&String, &String)| {
                Some((key.strip_prefix(prefix)?.into(), version.clone()))
            };
            *versions = metadata.notes.iter().filter_map(unprefixed).collect();
            rest.notes.retain(|key, _| !key.starts_with(prefix));
        }
        (rest, Some(target))
    }

    /// Looks at the file that it is to write, and clears up if that is done already.
    pub(crate) fn look_at(
        &self,
        out: &Path,
        assurance: &Assurance,
        context: &Context,
    ) -> Result<StoredWeights> {
        let Some(weights) = existing(out)? else { return Ok(StoredWeights::Nothing) };
        if Begun::of(out)?.is_some_and(|begun| begun.replaces == Some(weights.checksum())) {
            return Ok(StoredWeights::Nothing);
        }
        let (rest, stored) = self.split(&weights.metadata);
        if rest != self.split(&self.metadata).0 {
            return Ok(StoredWeights::Other(printable(&weights.metadata.command)));
        }
        Workspace::clear_up(out, &weights.metadata, context);
        let work = EarlierWork { place: out, agents: stored.iter().collect(), slurm_job: None };
        let stale = work.why_stale(&Vec::from_iter(&self.target), assurance)?;
        Ok(stale.map_or(StoredWeights::Same, StoredWeights::Stale))
    }

    /// Refuses to go on with what is not known to be this training.
    fn check_same(&self, out: &Path, begun: &Begun, assurance: &Assurance) -> Result<()> {
        let place = folder_for(out);
        let advice = "To give that training up and start this one, add --force.";
        let (rest, stored) = self.split(&begun.metadata);
        if rest != self.split(&self.metadata).0 {
            let is_alike = rest.command == self.metadata.command;
            let why = if is_alike { ", with other files or agents" } else { "" };
            let command = printable(&rest.command);
            let place = place.display();
            refuse!("{place} holds another unfinished training{why}: {command}\n{advice}");
        }
        let slurm_job = begun.slurm_job.as_deref();
        let work = EarlierWork { place: &place, agents: stored.iter().collect(), slurm_job };
        work.check_unchanged(&Vec::from_iter(&self.target), assurance)
            .map_err(|why| why.hint(advice))
    }

    /// Trains, and writes the weights to `out` if there is one. A training of that file that was
    /// interrupted goes on. With `force` it starts afresh, and replaces the weights that are there.
    fn run<G: Learn, M: Method<Game = G>>(
        mut self,
        out: Option<&Path>,
        force: bool,
        assurance: &Assurance,
        context: &Context,
    ) -> Result<Weights> {
        let metadata = self.metadata.clone();
        let workspace = match out {
            Some(out) => {
                let check = |begun: &Begun| self.check_same(out, begun, assurance);
                Workspace::open(out, metadata, force, &check, context)?
            }
            None => Workspace::temporary(metadata, context)?,
        };
        let mut weights = if let Some(examples) = self.examples.take() {
            imitate::<M>(self.task(), examples, &workspace, context)?
        } else if matches!(self.plan.source, Teacher::Solver) {
            let trainer = Solving::of(GameKind::of::<G>(), context.registry)?.trainer;
            workspace.run(PLAY, trainer(self.plan.percent), context)?
        } else if let (Teacher::Distillation, Some(start)) = (&self.plan.source, &self.start) {
            let distiller = Solving::of(GameKind::of::<G>(), context.registry)?.distiller;
            workspace.run(PLAY, distiller(start, self.plan.percent)?, context)?
        } else {
            let (opponent, what) = match &self.target {
                Some(target) => {
                    (Some(self.opponent::<G, M>(target, &workspace, context)?), "the best response")
                }
                None => (None, "by self-play"),
            };
            context.note(&format!("learning {what}"));
            workspace.run(PLAY, M::trainer(Task { opponent, ..self.task() })?, context)?
        };
        weights.metadata = self.metadata;
        out.map(|out| workspace.finish(out, &weights, context)).transpose().and(Ok(weights))
    }

    fn task<G: Learn>(&self) -> Task<G> {
        let TrainingPlan { ref options, seed, percent, .. } = *self.plan;
        Task { options: options.clone(), seed, percent, start: self.start.clone(), opponent: None }
    }

    /// The agent itself if it is quick enough to train against, and otherwise a model of it.
    fn opponent<G: Learn, M: Method<Game = G>>(
        &self,
        target: &AgentSpec,
        workspace: &Workspace,
        context: &Context,
    ) -> Result<Opponent<G>> {
        let registry = context.registry;
        let teacher = registry.factory::<G>(target, &Surroundings::default())?;
        if let Some(policy) = teacher.quick.clone().filter(|_| M::MEETS_POLICIES) {
            return Ok(Opponent::Policy(policy));
        }
        if target.name == learned::NAME
            && registry.find(GameKind::of::<G>(), learned::NAME)?.is_built_in
        {
            let file = Some(target.parameters.choice("weights")).filter(|file| !file.is_empty());
            return weights::<G>(file.map(Path::new)).map(Opponent::Model);
        }
        self.watch::<G, M>(workspace, context)?;
        // An agent with a memory of its game cannot be asked about positions out of turn.
        let teacher = teacher.is_shared.then(|| teacher.player()).transpose()?;
        let log = workspace.watched().join("log.jsonl");
        let examples = read_examples(&log, Some("watched"), teacher, context)?;
        // A smaller percent has watched fewer hands already.
        let task = Task::<G> { percent: 100, ..self.task() };
        imitate::<M>(task, examples, workspace, context).map(Opponent::Model)
    }

    /// Logs the agent's play against `learned`, which leads it to the positions that the best
    /// response will.
    fn watch<G: Learn, M: Method<Game = G>>(
        &self,
        workspace: &Workspace,
        context: &Context,
    ) -> Result<()> {
        let Teacher::Against(agent) = &self.plan.source else { return Ok(()) };
        let wanted = M::WATCHED_HANDS * self.plan.percent / 100;
        let hands = wanted.max(LEAST_WATCHED).next_multiple_of(G::SIDES as u64);
        context.note(&format!("watching it play {}", counted(hands, "hand")));
        let opponent = if G::WEIGHTS.is_empty() { "random" } else { learned::NAME };
        let tournament = Tournament::new(G::NAME, [opponent])
            .against([format!("watched={}", split_label(agent.trim()).1)])
            .hands(hands)
            .seed(Key::new("watching", self.plan.seed).stream().word())
            // The workspace was opened only for the same agent.
            .unchanged()
            .out(workspace.watched())
            .log()
            .threads(context.threads)
            .halt(context.halt);
        match self.plan.apply(tournament).run_with(context.registry, context.notify)?.ending {
            Ending::Stopped { error, .. } => Err(error),
            _ => Ok(()),
        }
    }
}

fn imitate<M: Method>(
    task: Task<M::Game>,
    examples: Examples,
    workspace: &Workspace,
    context: &Context,
) -> Result<Weights> {
    context.note(&format!("imitating {}", counted(examples.training.len(), "choice")));
    workspace.run(IMITATION, M::imitator(task, examples)?, context)
}
