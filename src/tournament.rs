//! Running a tournament from Rust. The command line goes through here too.

use std::{
    cell::RefCell,
    path::{Path, PathBuf},
};

use crate::{
    agent::Registry,
    cpu::{THREAD_LIMIT, all_cores},
    error::{Error, Result, refuse},
    experiment::{Proposal, Typed, check_exec_allowed, read_experiment},
    halt::Halt,
    output::label_warning,
    results::Results,
    run::{self, Assurance, Context, Destination, Ending, Existing, Job, Notice, Run, Shard},
};

pub(crate) const LOCAL_RESULTS: &str = "results/local";

/// A tournament, with the names, defaults and results of `cardlab tournament`. It prints nothing,
/// catches no signal, and writes no file unless it is given a folder.
///
/// ```
/// use cardlab::{Ending, Notice, Registry, Tournament};
///
/// # let scratch = tempfile::tempdir().unwrap();
/// # let folder = scratch.path();
/// let registry = Registry::new();
/// let tournament = Tournament::new("pishti", ["counter", "greedy"]).hands(200).out(folder).log();
/// let results = tournament.run(&registry)?;
/// println!("{results}");
///
/// // Twice as many hands, of which the first half are not played again.
/// let run = tournament.hands(400).extend().run_with(&registry, |notice| {
///     if let Notice::Progress { played, total, .. } = notice {
///         assert!(played >= 200 && total == 400);
///     }
/// })?;
/// assert_eq!(run.ending, Ending::Finished);
/// # Ok::<(), cardlab::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Tournament {
    proposal: Proposal,
    /// The experiment file that the proposal came from.
    file: Option<PathBuf>,
    allow_exec: bool,
    threads: usize,
    concurrency: Option<usize>,
    out: Out,
    force: bool,
    extend: bool,
    assurance: Assurance,
    per_game: bool,
    log: bool,
    shard: Option<Shard>,
    halt: Halt,
}

#[derive(Debug, Clone)]
enum Out {
    Memory,
    DefaultFolder,
    Folder(PathBuf),
}

fn typed(texts: impl IntoIterator<Item = impl ToString>) -> Vec<Typed> {
    texts.into_iter().map(|text| Typed::from(&text)).collect()
}

/// What is played.
impl Tournament {
    /// A round robin of `agents`, each written as on the command line.
    pub fn new(game: &str, agents: impl IntoIterator<Item = impl ToString>) -> Self {
        let game = Typed::from(&game);
        Self::of(Proposal { game, agents: typed(agents), ..Proposal::default() })
    }

    /// The experiment in a TOML file, as `cardlab run` plays it. Its programs run from the file's
    /// folder, and only with [`allow_exec`](Self::allow_exec).
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or has a key that no experiment has.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Ok(Self { file: Some(path.to_owned()), ..Self::of(read_experiment(path)?) })
    }

    pub(crate) fn of(proposal: Proposal) -> Self {
        Self {
            proposal,
            file: None,
            allow_exec: false,
            threads: all_cores(),
            concurrency: None,
            out: Out::Memory,
            force: false,
            extend: false,
            assurance: Assurance::default(),
            per_game: false,
            log: false,
            shard: None,
            halt: Halt::new(),
        }
    }

    /// Has the agents meet only these opponents.
    ///
    /// ```
    /// use cardlab::{Registry, Tournament};
    ///
    /// let results = Tournament::new("pishti", ["greedy", "counter"])
    ///     .against(["random"])
    ///     .hands(20)
    ///     .run(&Registry::new())?;
    /// assert!(results.figure("counter", "random", "margin").is_some());
    /// assert!(results.figure("counter", "greedy", "margin").is_none());
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    pub fn against(mut self, opponents: impl IntoIterator<Item = impl ToString>) -> Self {
        self.proposal.against.extend(typed(opponents));
        self
    }

    /// Plays this many whole games at each table.
    pub fn games(mut self, count: u64) -> Self {
        self.proposal.games = Some(Typed::from(&count));
        self.proposal.hands = None;
        self
    }

    /// Plays this many single hands at each table.
    pub fn hands(mut self, count: u64) -> Self {
        self.proposal.games = None;
        self.proposal.hands = Some(Typed::from(&count));
        self
    }

    /// Seats all the agents at one table.
    ///
    /// ```
    /// use cardlab::{Registry, Tournament};
    ///
    /// let results = Tournament::new("pits", ["random", "greedy", "counter"])
    ///     .mixed()
    ///     .hands(30)
    ///     .run(&Registry::new())?;
    /// assert_eq!(results.csv("summary.csv").unwrap().lines().count(), 4);
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    pub fn mixed(mut self) -> Self {
        self.proposal.mixed = Some(Typed::from(&true));
        self
    }

    /// Has each agent fill every seat of its own table, on fresh deals, to measure the seats.
    pub fn self_play(mut self) -> Self {
        self.proposal.self_play = Some(Typed::from(&true));
        self
    }

    /// In a game of partnerships, gives each candidate this partner, and not a copy of itself.
    pub fn partner(mut self, agent: &str) -> Self {
        self.proposal.partner = Some(Typed::from(&agent));
        self
    }

    /// Plays each deal once at a table, with the seats turning from deal to deal.
    pub fn fresh_deals(mut self) -> Self {
        self.proposal.fresh_deals = Some(Typed::from(&true));
        self
    }

    /// Also gives each margin with the luck taken out, and judges by that. It needs single hands of
    /// a game that has an estimator, and at each table an agent that gives its chances, such as
    /// `learned`.
    pub fn aivat(mut self) -> Self {
        self.proposal.aivat = Some(Typed::from(&true));
        self
    }

    /// Makes one agent for each of `values` of any whose text holds `{NAME}`. A value has no comma.
    pub fn vary(mut self, name: &str, values: impl IntoIterator<Item = impl ToString>) -> Self {
        let values: Vec<String> = values.into_iter().map(|value| value.to_string()).collect();
        self.proposal.vary.push(Typed::from(&format!("{name}={}", values.join(","))));
        self
    }

    /// Sets a rule option, such as `target` to `151`.
    ///
    /// ```
    /// use cardlab::{Registry, Tournament};
    ///
    /// let tournament = Tournament::new("pishti", ["greedy", "random"]).games(2);
    /// assert!(tournament.clone().rule("target", 51).run(&Registry::new()).is_ok());
    /// assert!(tournament.rule("trumps", "spades").run(&Registry::new()).is_err());
    /// ```
    pub fn rule(mut self, key: &str, value: impl ToString) -> Self {
        self.proposal.rules.push(Typed::from(&format!("{key}={}", value.to_string())));
        self
    }

    /// Sets the seed, which is 1 by default.
    pub fn seed(mut self, seed: u64) -> Self {
        self.proposal.seed = Some(Typed::from(&seed));
        self
    }

    /// Stops once the first of two agents is shown to be `elo0` or `elo1` ahead, in normalized Elo.
    pub fn sprt(mut self, elo0: f64, elo1: f64) -> Self {
        self.proposal.sprt = Some(Typed::from(&format!("{elo0},{elo1}")));
        self
    }

    /// Says what the run is for, to head its report.
    pub fn description(mut self, text: &str) -> Self {
        text.clone_into(&mut self.proposal.description);
        self
    }

    /// Sets how many seconds an outside bot has for a move, which is 10 by default.
    pub fn move_timeout(mut self, seconds: f64) -> Self {
        self.proposal.move_timeout = Some(Typed::from(&seconds));
        self
    }

    /// Says what happens when an agent fails: the run may `stop`, as by default, or play a `random`
    /// move.
    pub fn on_fault(mut self, action: &str) -> Self {
        self.proposal.on_fault = Some(Typed::from(&action));
        self
    }
}

/// How and where it is played. None of this changes a game.
impl Tournament {
    /// Uses this many threads, from 1 to 1,024, and not every core. The results are the same.
    ///
    /// ```
    /// use cardlab::{Registry, Tournament};
    ///
    /// let tournament = Tournament::new("pishti", ["greedy", "random"]).hands(100);
    /// let one = tournament.clone().threads(1).run(&Registry::new())?;
    /// let four = tournament.threads(4).run(&Registry::new())?;
    /// assert_eq!(one.csv("summary.csv"), four.csv("summary.csv"));
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads.clamp(1, THREAD_LIMIT);
        self
    }

    /// Lets this many calls to each outside agent wait at once, from 1 to 1,024. As many games are
    /// then in play, whatever [`threads`](Self::threads) says. The results are the same.
    ///
    /// ```
    /// use cardlab::{Registry, Tournament};
    ///
    /// let tournament = Tournament::new("pishti", ["greedy", "random"]).hands(10).concurrency(64);
    /// assert!(tournament.run(&Registry::new()).is_ok());
    /// ```
    pub fn concurrency(self, calls: usize) -> Self {
        Self { concurrency: Some(calls.clamp(1, THREAD_LIMIT)), ..self }
    }

    /// Writes the run to a folder, with checkpoints. If the folder has this run unfinished, it goes
    /// on; if finished, its results are read. For outside agents, see [`Self::unchanged`].
    pub fn out(self, folder: impl Into<PathBuf>) -> Self {
        Self { out: Out::Folder(folder.into()), ..self }
    }

    /// As [`out`](Self::out), with the folder under `results/local` that the command line would
    /// choose.
    pub(crate) fn default_out(self) -> Self {
        Self { out: Out::DefaultFolder, ..self }
    }

    /// Replaces the run that is in the folder.
    pub fn force(self) -> Self {
        Self { force: true, ..self }
    }

    /// Goes on from a smaller run in the folder, to the bytes of one run of this size.
    pub fn extend(self) -> Self {
        Self { extend: true, ..self }
    }

    /// Gives your word that outside agents without a revision are as they were, so that the run in
    /// the folder may go on, be extended or be read. Without it, a finished run of theirs is played
    /// again, and the old one is kept in `replaced/run-N`. A change to their files still counts.
    pub fn unchanged(self) -> Self {
        self.assured(Assurance::new(true, None))
    }

    pub(crate) fn assured(self, assurance: Assurance) -> Self {
        Self { assurance, ..self }
    }

    /// Also writes `games.csv` to the folder, with a row for each seat of each game.
    pub fn per_game(self) -> Self {
        Self { per_game: true, ..self }
    }

    /// Also writes `log.jsonl` to the folder, with every deck and move.
    pub fn log(self) -> Self {
        Self { log: true, ..self }
    }

    /// Plays only one `of` so many shares of the deals, counted from 0, into a folder inside the
    /// run's. A shard has no results until `cardlab merge` joins them all, so play it with
    /// [`run_with`](Self::run_with).
    pub fn shard(self, index: u64, of: u64) -> Self {
        Self { shard: Some(Shard { index, of }), ..self }
    }

    /// Lets an experiment file run the programs that it names.
    pub fn allow_exec(self) -> Self {
        Self { allow_exec: true, ..self }
    }

    /// Stops soon after `halt` is raised, from any thread. A folder keeps what was played.
    pub fn halt(self, halt: &Halt) -> Self {
        Self { halt: halt.clone(), ..self }
    }

    /// Plays the tournament.
    ///
    /// # Errors
    ///
    /// If a name or number is not allowed, the folder cannot be used, an agent from outside cardlab
    /// fails, or the run is halted.
    pub fn run(&self, registry: &Registry) -> Result<Results> {
        let no_results =
            || Error::bad_input("a shard has no results of its own, so play it with `run_with`");
        if self.shard.is_some() {
            return Err(no_results());
        }
        match self.run_with(registry, |_| {})? {
            Run { ending: Ending::Stopped { error, .. }, .. } => Err(error),
            Run { results, .. } => results.ok_or_else(no_results),
        }
    }

    /// Plays the tournament, and calls `notify` on this thread with its progress and notes.
    ///
    /// ```
    /// use cardlab::{Ending, Notice, Registry, Tournament};
    ///
    /// let tournament = Tournament::new("pishti", ["greedy", "random"]).hands(100);
    /// let run = tournament.run_with(&Registry::new(), |notice| {
    ///     if let Notice::Progress { played, .. } = notice {
    ///         println!("{played}");
    ///     }
    /// })?;
    /// assert_eq!(run.ending, Ending::Finished);
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a name or number is not allowed, or the folder cannot be used. A halt, or an agent's
    /// failure, is an [`Ending`], which comes with the standings so far.
    pub fn run_with(&self, registry: &Registry, notify: impl FnMut(Notice<'_>)) -> Result<Run> {
        let notify = RefCell::new(notify);
        self.play(registry, &|notice| notify.borrow_mut()(notice))
    }

    fn play(&self, registry: &Registry, notify: &dyn Fn(Notice<'_>)) -> Result<Run> {
        let (job, remark) = self.job(registry)?;
        let destination = self.destination(&job, registry)?;
        if let Some(remark) = remark {
            notify(Notice::Note(&remark));
        }
        if let Some(warning) = label_warning(&job.experiment) {
            notify(Notice::Warning(&warning));
        }
        let context = Context { registry, threads: self.threads, halt: &self.halt, notify };
        let home = self.home();
        match destination {
            Some(destination) => run::execute(&job, home, &destination, &context),
            None => Ok(run::in_memory(&job, home, &context)),
        }
    }

    /// Fails if the run would be refused, or played again though finished. It changes nothing.
    pub(crate) fn check(&self, context: &Context) -> Result<()> {
        let (job, _) = self.job(context.registry)?;
        let destination = self.destination(&job, context.registry)?;
        destination
            .map_or(Ok(()), |destination| run::check(&job, self.home(), &destination, context))
    }

    /// Fails if a file that no run wrote is in the way, whatever run the folder holds.
    pub(crate) fn check_room(&self, registry: &Registry) -> Result<()> {
        let replacing = Self { force: true, extend: false, ..self.clone() };
        replacing.check(&Context { registry, threads: 1, halt: &self.halt, notify: &|_| {} })
    }

    /// What is to be played, and a note if its size was rounded up.
    pub(crate) fn job(&self, registry: &Registry) -> Result<(Job, Option<String>)> {
        let resolve = || {
            let (experiment, remark) = self.proposal.resolve(registry)?;
            check_exec_allowed(experiment.everyone(), self.allow_exec || self.file.is_none())?;
            Ok((experiment.pinned(registry, self.home(), &self.halt)?, remark))
        };
        let (experiment, remark) = resolve().map_err(|error: Error| match &self.file {
            Some(file) => error.at(file.display()),
            None => error,
        })?;
        let mut job = Job::new(experiment, self.shard, self.per_game, self.log);
        job.concurrency = self.concurrency;
        job.check().and(Ok((job, remark)))
    }

    /// Where its programs run, and its agents' files are found.
    fn home(&self) -> &Path {
        let parent = self.file.as_deref().and_then(Path::parent);
        parent.filter(|home| !home.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    fn destination(&self, job: &Job, registry: &Registry) -> Result<Option<Destination>> {
        let existing = match (self.force, self.extend) {
            (true, true) => refuse!(
                "--force replaces the run in the folder, and --extend keeps it: use only one"
            ),
            (_, true) if self.shard.is_some() => refuse!(
                "--extend goes on from a whole run: merge the shards, and extend that without \
                 --shard"
            ),
            (_, true) => Existing::Extend,
            (true, _) => Existing::Replace,
            _ => Existing::Resume,
        };
        let file_name = self.file.as_deref().and_then(Path::file_stem);
        let (mut folder, is_named_by_size) = match (&self.out, file_name) {
            (Out::Folder(folder), _) => (folder.clone(), false),
            (Out::DefaultFolder, Some(name)) => (Path::new(LOCAL_RESULTS).join(name), false),
            (Out::DefaultFolder, None) => {
                (Path::new(LOCAL_RESULTS).join(job.default_name(registry)), true)
            }
            (Out::Memory, _) => {
                let asked =
                    [("extend", self.extend), ("per_game", self.per_game), ("log", self.log)];
                let mut asked = asked.into_iter().chain([("shard", self.shard.is_some())]);
                return match asked.find(|&(_, is_on)| is_on) {
                    Some((name, _)) => refuse!("`{name}` needs a folder, which `out` gives"),
                    None => Ok(None),
                };
            }
        };
        folder.extend(self.shard.map(|shard| shard.to_string()));
        let assurance = self.assurance.clone();
        Ok(Some(Destination { folder, existing, is_named_by_size, assurance }))
    }
}
