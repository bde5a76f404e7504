//! What a folder is to hold: an experiment, or a shard of one, and which records of it.

use std::{
    fmt,
    ops::Range,
    path::{Component, Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{
    digest::sha256,
    reuse::{EarlierWork, slurm_job},
};
use crate::{
    agent::{AgentSpec, Registry},
    disk::PARTIAL,
    error::{Result, refuse},
    experiment::Experiment,
    output::{report_file_names, sheet_names},
    text::{parse_count, quoted},
};

const SHARD_LIMIT: u64 = 100_000;
pub(super) const ROWS: &str = "games.csv";
pub(super) const LOG: &str = "log.jsonl";
/// From this version on, each line of a run's log has `seed` and `definitions`.
pub(super) const LOG_VERSION: u32 = 2;
/// The folder of what bots wrote to standard error.
pub(super) const STDERR: &str = "stderr";
/// The tallies of a finished run or shard.
pub(super) const TALLY: &str = "tally.json";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    pub(crate) index: u64,
    pub(crate) of: u64,
}

impl Shard {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let Some((index, of)) = text.split_once('/') else {
            refuse!("--shard takes I/N, as in 0/4, not {}", quoted(text))
        };
        let of = parse_count("the N of --shard I/N", of, 1..=SHARD_LIMIT)?;
        Ok(Self { index: parse_count("the I of --shard I/N", index, 0..=of - 1)?, of })
    }

    pub(super) fn deals(self, all: u64) -> Range<u64> {
        let start = |index: u64| (u128::from(all) * u128::from(index) / u128::from(self.of)) as u64;
        start(self.index)..start(self.index + 1)
    }
}

/// The name of its folder.
impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "shard-{}-of-{}", self.index, self.of)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Job {
    pub(crate) experiment: Experiment,
    pub(crate) shard: Option<Shard>,
    pub(crate) per_game: bool,
    pub(crate) log: bool,
    /// How the lines of its log are written. Going on or merging brings a log up to date.
    #[serde(default = "first_log_version")]
    pub(super) log_version: u32,
    /// Where outside programs run, seen from the job's folder, which holds when the two move
    /// together.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) exec_folder: Option<PathBuf>,
    /// The Slurm job that last played it, whose restart may go on without being told to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) slurm_job: Option<String>,
    /// How many calls to each outside agent may wait at once, in this sitting.
    #[serde(skip)]
    pub(crate) concurrency: Option<usize>,
}

fn first_log_version() -> u32 {
    1
}

impl Job {
    pub(crate) fn new(
        experiment: Experiment,
        shard: Option<Shard>,
        per_game: bool,
        log: bool,
    ) -> Self {
        Self {
            experiment,
            shard,
            per_game,
            log,
            log_version: LOG_VERSION,
            exec_folder: None,
            slurm_job: slurm_job(),
            concurrency: None,
        }
    }

    /// Fills in what a release before the log's second version left unsaid in a stored job.
    pub(super) fn upgrade(&mut self) {
        for agent in self.experiment.everyone_mut().filter(|_| self.log_version == 1) {
            agent.is_transient |=
                agent.name.strip_prefix("python_").is_some_and(|rest| rest.parse::<u32>().is_ok());
        }
    }

    pub(super) fn agents(&self) -> Vec<&AgentSpec> {
        self.experiment.everyone().collect()
    }

    /// A stored job in `folder`, as work that may be reused.
    pub(super) fn work<'a>(&'a self, folder: &'a Path) -> EarlierWork<'a> {
        EarlierWork { place: folder, agents: self.agents(), slurm_job: self.slurm_job.as_deref() }
    }

    /// This job with the deals of `stored`, which may be an earlier release's self-play.
    pub(super) fn dealt_as(&self, stored: &Self) -> Self {
        let mut job = self.clone();
        job.experiment.fresh_self_play &= !stored.experiment.repeats_self_play();
        job
    }

    /// This job as it goes on from the games of `stored`.
    pub(super) fn continuing(&self, stored: &Self) -> Self {
        let mut job = self.dealt_as(stored);
        if job.experiment.description.is_empty() {
            job.experiment.description.clone_from(&stored.experiment.description);
        }
        // A file that has appeared since the run began is one that the agent writes.
        for (agent, stored) in job.experiment.everyone_mut().zip(stored.agents()) {
            let known = &stored.files;
            agent.files.retain(|name, _| known.is_empty() || known.contains_key(name));
        }
        job
    }

    /// The job as it is recorded in the folder `run`, with its programs in `exec`.
    pub(super) fn placed(&self, run: &Path, exec: &Path) -> Self {
        let way = || {
            let run = run.canonicalize().ok()?;
            let exec = exec.canonicalize().ok()?;
            let shared =
                run.components().zip(exec.components()).take_while(|(a, b)| a == b).count();
            let up = run.components().skip(shared).map(|_| Component::ParentDir);
            let down = exec.components().skip(shared);
            let way: PathBuf = [Component::CurDir].into_iter().chain(up).chain(down).collect();
            way.to_str().map(PathBuf::from)
        };
        let exec_folder = if self.experiment.depends_on_folder() { way() } else { None };
        Self { exec_folder, ..self.clone() }
    }

    /// Where to run its programs: the recorded place, or else the current folder.
    pub(super) fn working_folder(&self, run: &Path) -> PathBuf {
        self.exec_folder(run).unwrap_or_else(|| ".".into())
    }

    /// Where the programs of a job in the folder `run` are, if that place is still there.
    pub(super) fn exec_folder(&self, run: &Path) -> Option<PathBuf> {
        run.join(self.exec_folder.as_ref()?).canonicalize().ok()
    }

    pub(crate) fn check(&self) -> Result<()> {
        match self.shard {
            Some(_) if self.experiment.sprt.is_some() => {
                refuse!("`sprt` takes the deals in order, so it cannot be split with --shard")
            }
            Some(Shard { index, of }) if index >= of || of > SHARD_LIMIT => {
                refuse!("there is no shard {index} of {of}")
            }
            _ => self.experiment.check_stored(),
        }
    }

    /// A folder name that is the same for the same command, and differs for any other.
    pub(crate) fn default_name(&self, registry: &Registry) -> String {
        let identity =
            format!("{}{}{}", self.experiment.identity(registry), self.per_game, self.log);
        format!("{}{}", self.name_prefix(), &sha256(identity.as_bytes())[..8])
    }

    /// How the default name starts, whatever the size.
    pub(super) fn name_prefix(&self) -> String {
        let mut names: Vec<&str> =
            self.experiment.everyone().map(|agent| agent.name.as_str()).collect();
        names.dedup();
        names.truncate(4);
        format!("{}-{}-", self.experiment.game.name(), names.join("-"))
    }

    /// A stored job with the defaults of the rules and parameters that were added since.
    pub(super) fn with_new_defaults(&self, registry: &Registry) -> Self {
        Self { experiment: self.experiment.with_new_defaults(registry), ..self.clone() }
    }

    /// The first thing that makes `stored` another job, shards aside.
    pub(super) fn difference(&self, stored: &Self, registry: &Registry) -> Option<String> {
        let flags =
            [("--per-game", self.per_game, stored.per_game), ("--log", self.log, stored.log)];
        let on = |flag| if flag { "on" } else { "off" };
        let [here, there] = [self, stored].map(|job| job.experiment.with_new_defaults(registry));
        here.difference(&there).or_else(|| {
            let (name, here, there) = flags.into_iter().find(|(_, here, there)| here != there)?;
            Some(format!("{name} is {} there and {} here", on(there), on(here)))
        })
    }

    /// Whether `stored` is a whole run of fewer games, or of fewer hands.
    pub(super) fn is_larger_than(&self, stored: &Self) -> bool {
        let theirs = stored.experiment.size;
        let size = self.experiment.size;
        stored.shard.is_none() && theirs.unit() == size.unit() && theirs.count() < size.count()
    }

    /// This job at the size of `stored`.
    pub(super) fn cut_to(&self, stored: &Self) -> Self {
        let mut job = self.clone();
        job.experiment.size = stored.experiment.size;
        job
    }

    /// The flags that ask for its records.
    pub(crate) fn flags(&self) -> impl Iterator<Item = &'static str> {
        [self.per_game.then_some("--per-game"), self.log.then_some("--log")].into_iter().flatten()
    }

    /// The files that have a record of each game.
    pub(super) fn record_names(&self) -> Vec<&'static str> {
        [self.per_game.then_some(ROWS), self.log.then_some(LOG)].into_iter().flatten().collect()
    }

    /// The files that grow while the job is played.
    pub(super) fn growing_names(&self) -> Vec<String> {
        let records = self.record_names().into_iter().map(|name| format!("{name}{PARTIAL}"));
        records.chain(self.stderr_names().flatten()).collect()
    }

    /// For each agent that is a program, the file that keeps its standard error.
    pub(super) fn stderr_names(&self) -> impl Iterator<Item = Option<String>> {
        self.experiment.everyone().enumerate().map(|(number, agent)| {
            let is_safe = |letter: char| letter.is_alphanumeric() || "-._".contains(letter);
            let safe = |letter| if is_safe(letter) { letter } else { '_' };
            let label: String = agent.label.chars().take(40).map(safe).collect();
            agent.command.as_ref().map(|_| format!("{STDERR}/{number}-{label}.txt"))
        })
    }

    /// The files that appear when it finishes, but for the manifest.
    pub(super) fn final_names(&self) -> Vec<String> {
        let mut names: Vec<String> =
            self.record_names().into_iter().chain([TALLY]).map(String::from).collect();
        if self.shard.is_none() {
            names.extend(sheet_names(&self.experiment).into_iter().map(String::from));
            names.extend(report_file_names(&self.experiment));
        }
        names
    }

    /// Every file that the job writes, whole or not, but for its manifest and checkpoint.
    pub(super) fn file_names(&self) -> Vec<String> {
        let finals =
            self.final_names().into_iter().flat_map(|name| [format!("{name}{PARTIAL}"), name]);
        self.growing_names().into_iter().chain(finals).collect()
    }
}
