//! `cardlab train`.

use std::{
    io::{IsTerminal, Write},
    path::{Path, PathBuf},
};

use super::{
    console::say,
    flags::{EffortFlags, UnchangedFlag, parse_rules, parse_seed},
    run::command_to_go_on,
};
use crate::{
    agent::Registry,
    error::{Error, ErrorKind, Result, refuse},
    experiment::TIMEOUT_RANGE,
    game::GameKind,
    learn::network::Weights,
    run::{Assurance, Context},
    text::{parse_count, parse_real, shell_line},
    training::{
        Learning, StoredWeights, Teacher, Training, TrainingPlan, as_parameter, existing,
        folder_for,
    },
};

const NOTE: &str = "\
After an interruption, the same command goes on where it stopped.";

/// Make weights for `learned`: by self-play, as a best response to an agent, or from a log
#[derive(clap::Args)]
#[command(after_help = NOTE, allow_negative_numbers = true)]
pub(super) struct Args {
    /// The game
    game: String,
    /// The file for the weights (default: standard output)
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Learn the best response to this agent
    #[arg(long, value_name = "AGENT", conflicts_with = "imitate")]
    against: Option<String>,
    /// Learn to play like the seats of this log.jsonl
    #[arg(long, value_name = "LOG", conflicts_with = "rules")]
    imitate: Option<PathBuf>,
    /// Fit the value of a table for `solver` instead, to rounds that it solves
    #[arg(long, conflicts_with_all = ["against", "imitate", "start", "rules", "seed"])]
    solver: bool,
    /// Make the weights of self-play hard to exploit, with the solver's help
    #[arg(long, conflicts_with_all = ["against", "imitate", "solver", "rules", "seed"])]
    distil: bool,
    /// Imitate only the agent with this label
    #[arg(long, value_name = "L", requires = "imitate")]
    label: Option<String>,
    /// Start from these weights (default: the built-in ones with --against or --distil)
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
    /// Replace the weights in the file, and start afresh
    #[arg(long, requires = "out")]
    force: bool,
    #[command(flatten)]
    unchanged: UnchangedFlag,
    #[command(flatten)]
    flags: TrainingFlags,
    #[command(flatten)]
    effort: EffortFlags,
}

/// The flags that `exploit` has too.
#[derive(clap::Args)]
pub(super) struct TrainingFlags {
    /// How much to train, from 1 to 1000
    #[arg(long, value_name = "P", default_value = "100")]
    percent: String,
    /// Set a rule option, such as target=151
    #[arg(long = "rule", value_name = "KEY=VALUE")]
    rules: Vec<String>,
    /// The seed of every deck and draw
    #[arg(long, value_name = "S", default_value = "1")]
    seed: String,
    /// How long an outside bot has for a move (default: 10)
    #[arg(long, value_name = "SECONDS")]
    move_timeout: Option<String>,
}

impl TrainingFlags {
    pub(super) fn plan(&self, game: GameKind, source: Teacher) -> Result<TrainingPlan> {
        let timeout = |text| parse_real("--move-timeout", text, TIMEOUT_RANGE);
        Ok(TrainingPlan {
            source,
            options: parse_rules(game, &self.rules)?,
            start: None,
            percent: parse_count("--percent", &self.percent, 1..=1000)?,
            seed: parse_seed(&self.seed)?,
            move_timeout: self.move_timeout.as_deref().map(timeout).transpose()?,
        })
    }
}

/// Trains, and says how to go on if it stops with work to keep. `words` are the command as typed.
pub(super) fn train(
    game: GameKind,
    training: Training,
    (out, force): (Option<&Path>, bool),
    assurance: &Assurance,
    words: &[String],
    context: &Context,
) -> Result<Weights> {
    let needs_assurance = training.needs_assurance();
    let trained =
        (Learning::of(game, context.registry)?.run)(training, out, force, assurance, context);
    trained.map_err(|error| {
        let folder = out.map(folder_for).filter(|folder| folder.exists());
        let command = command_to_go_on(words, needs_assurance);
        let proviso = if needs_assurance { ", if the agent has not changed," } else { "" };
        let again = folder
            .map(|folder| format!("go on from {}{proviso} with:\n    {command}", folder.display()));
        match (error.kind(), again) {
            (ErrorKind::Interrupted, Some(again)) => {
                Error::interrupted(format!("Interrupted. To resume, {again}"))
            }
            (ErrorKind::Interrupted, None) if out.is_none() => {
                error.hint("Only a training with --out can be resumed.")
            }
            (ErrorKind::Failed | ErrorKind::Fatal, Some(again)) => error.hint(format!(
                "Once that is mended, {again}\nAn agent that is mended is a new one, and needs \
                 --force."
            )),
            _ => error,
        }
    })
}

impl Args {
    pub(super) fn execute(self, registry: &Registry, words: &[String]) -> Result<()> {
        let game = registry.find_game(&self.game)?;
        let source = match (&self.against, &self.imitate) {
            (Some(agent), _) => Teacher::Against(agent.clone()),
            (_, Some(path)) => Teacher::Log { path: path.clone(), label: self.label.clone() },
            _ if self.solver => Teacher::Solver,
            _ if self.distil => Teacher::Distillation,
            _ => Teacher::SelfPlay,
        };
        let plan = TrainingPlan { start: self.start.clone(), ..self.flags.plan(game, source)? };
        let out = self.out.as_deref();
        if out.is_none() && std::io::stdout().is_terminal() {
            refuse!("weights are not text: name a file with --out, or redirect standard output");
        }
        out.map(existing).transpose()?;
        let parameter = out.map(as_parameter).transpose()?;
        let weights = self.effort.with_context(registry, |context| {
            let training = (Learning::of(game, registry)?.prepare)(&plan, context)?;
            if self.is_trained(&training, context)? {
                return Ok(None);
            }
            train(game, training, (out, self.force), self.unchanged.assurance(), words, context)
                .map(Some)
        })?;
        let Some(file) = parameter else {
            let bytes = weights.map(|weights| weights.to_bytes()).unwrap_or_default();
            let mut stdout = std::io::stdout().lock();
            let written = stdout.write_all(&bytes).and_then(|()| stdout.flush());
            return written.map_err(|cause| Error::on_output(&cause));
        };
        let news = match weights {
            Some(_) => format!("Wrote {file}"),
            None => format!("{file} is already trained"),
        };
        let name = if self.solver { "solver" } else { "learned" };
        let agent = shell_line([format!("{name}:weights={file}")]);
        say(format_args!("{news}. To play with it, name the agent {agent}"))
    }

    /// Whether the file has these weights already. It is refused if it has any others.
    fn is_trained(&self, training: &Training, context: &Context) -> Result<bool> {
        let Some(out) = self.out.as_deref().filter(|_| !self.force) else { return Ok(false) };
        let place = out.display();
        let advice =
            "It is left as it is. Choose another name with --out, or add --force to replace it.";
        match training.look_at(out, self.unchanged.assurance(), context)? {
            StoredWeights::Nothing => Ok(false),
            StoredWeights::Same => Ok(true),
            StoredWeights::Stale(why) => {
                refuse!("{place} holds the weights of an earlier training, and {why}\n{advice}")
            }
            StoredWeights::Other(command) => {
                refuse!("{place} holds other weights, from: {command}\n{advice}")
            }
        }
    }
}
