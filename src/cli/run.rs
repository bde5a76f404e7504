//! `cardlab run`, and the flags that it shares with `tournament`.

use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
};

use super::console::say;
use crate::{
    error::{Error, Result},
    experiment::{Experiment, check_exec_allowed, read_experiment},
    halt::Halt,
    registry::Registry,
    run::{self, Destination, Ending, Job, Means, Shard, note},
    text::{parse_count, shell_line},
    tournament::{THREAD_LIMIT, all_cores},
};

const LOCAL_RESULTS: &str = "results/local";
const EXAMPLES: &str = "\
Examples:
  cardlab run experiments/pishti-notes.toml
  cardlab run big.toml --shard 3/16 --out runs/big";

/// Play the experiment in a TOML file
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub(super) struct Args {
    /// The experiment
    #[arg(value_name = "EXPERIMENT.toml")]
    file: PathBuf,
    #[command(flatten)]
    flags: RunFlags,
}

impl Args {
    pub(super) fn execute(self, registry: &Registry) -> Result<()> {
        let in_file = |error: Error| error.at(self.file.display());
        let resolved = read_experiment(&self.file)?.resolve(registry).map_err(in_file)?;
        check_exec_allowed(resolved.0.everyone(), self.flags.allow_exec).map_err(in_file)?;
        let home = self.file.parent().filter(|home| !home.as_os_str().is_empty()).unwrap_or(Path::new("."));
        self.flags.execute(resolved, self.file.file_stem(), home, registry)
    }
}

/// The flags of every command that plays many games.
#[derive(clap::Args)]
pub(super) struct EffortFlags {
    /// How many threads play (default: one for each core)
    #[arg(long, value_name = "T")]
    threads: Option<String>,
    /// Show no progress or notes
    #[arg(long, short)]
    quiet: bool,
}

impl EffortFlags {
    pub(super) fn means<'a>(&self, registry: &'a Registry) -> Result<Means<'a>> {
        let threads = match &self.threads {
            Some(text) => parse_count("--threads", text, 1..=THREAD_LIMIT as u64)? as usize,
            None => all_cores(),
        };
        Ok(Means { registry, threads, quiet: self.quiet, interrupt: Halt::on_signals() })
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Run flags")]
pub(super) struct RunFlags {
    /// The run's folder (default: one under results/local)
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Also write games.csv, with a row for each seat of each game
    #[arg(long)]
    per_game: bool,
    /// Also write log.jsonl, with every deck and move
    #[arg(long)]
    log: bool,
    /// Play only the Ith of N shares of the deals, I from 0, for `merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<String>,
    /// Replace the run that is in the folder
    #[arg(long)]
    force: bool,
    /// Let an experiment file run the programs of its exec: agents
    #[arg(long)]
    allow_exec: bool,
    #[command(flatten)]
    effort: EffortFlags,
}

impl RunFlags {
    pub(super) fn execute(
        &self,
        (experiment, remark): (Experiment, Option<String>),
        name: Option<&OsStr>,
        exec_folder: &Path,
        registry: &Registry,
    ) -> Result<()> {
        let shard = self.shard.as_deref().map(Shard::parse).transpose()?;
        let job = Job::new(experiment, shard, self.per_game, self.log);
        job.check()?;
        let means = self.effort.means(registry)?;
        let default = || Path::new(LOCAL_RESULTS).join(name.map_or_else(|| job.default_name().into(), OsStr::to_owned));
        let mut folder = self.out.clone().unwrap_or_else(default);
        folder.extend(shard.map(|shard| shard.to_string()));
        if let Some(remark) = remark.filter(|_| !means.quiet) {
            note(&format!("note: {remark}"));
        }
        let destination = Destination { folder, force: self.force };
        announce(run::execute(&job, exec_folder, &destination, &means)?, &destination.folder, means.quiet)
    }
}

/// Prints how a run ended, and fails unless it finished.
pub(super) fn announce(ending: Ending, folder: &Path, quiet: bool) -> Result<()> {
    let place = folder.display();
    match ending {
        Ending::Finished { results, was_already } => {
            if was_already && !quiet {
                note("note: this run was already finished; --force does it again");
            }
            match results {
                Some(results) => say(format_args!("{results}\n\nThe CSV files and report.html are in {place}")),
                None => {
                    say(format_args!("The shard in {place} is finished. Once all are, `cardlab merge` joins them."))
                }
            }
        }
        Ending::Stopped { standings, share_done, fault } => {
            let percent = (1000.0 * share_done).floor() / 10.0;
            if share_done > 0.0 {
                // Why the run stopped matters more than whether this could be printed.
                let _ = say(format_args!(
                    "UNFINISHED: partial standings after {percent}% of the run\n{}",
                    standings.standings()
                ));
            }
            let words =
                std::env::args_os().map(|word| word.to_string_lossy().into_owned()).filter(|word| word != "--force");
            let again = format!("go on from the checkpoint in {place} with:\n    {}", shell_line(words));
            Err(match fault {
                Some(fault) => fault.hint(format_args!("Once that is mended, {again}")),
                None => Error::interrupted(format!("Interrupted. To resume, {again}")),
            })
        }
    }
}
