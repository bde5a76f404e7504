//! `cardlab run`, and the flags that it shares with `tournament`.

use std::path::{Path, PathBuf};

use super::{
    console::{note, own_command, say},
    flags::{EffortFlags, UnchangedFlag},
    meter::Meter,
};
use crate::{
    agent::Registry,
    cpu::THREAD_LIMIT,
    error::{Error, Result},
    halt::Halt,
    output::REPORT,
    results::Results,
    run::{Ending, Job, Run, Shard},
    text::{parse_count, shell_line},
    tournament::Tournament,
};

const UNCHANGED: &str = "--unchanged";

/// Play the experiment in a TOML file
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Args {
    /// The experiment
    #[arg(value_name = "EXPERIMENT.toml")]
    file: PathBuf,
    /// Play nothing, and fail unless the run could start, go on or be read as it is
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    flags: RunFlags,
}

impl Args {
    pub(super) fn execute(self, registry: &Registry, words: &[String]) -> Result<()> {
        let tournament = Tournament::from_file(&self.file)?;
        if !self.check {
            return self.flags.execute(tournament, registry, words);
        }
        let tournament = self.flags.apply(tournament)?;
        let effort = &self.flags.effort;
        effort.with_context(registry, |context| tournament.halt(context.halt).check(context))
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Run flags")]
pub(super) struct RunFlags {
    /// The run's folder (default: one under results/local)
    #[arg(long, value_name = "DIR")]
    pub(super) out: Option<PathBuf>,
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
    pub(super) force: bool,
    /// Go on from a finished run of a smaller size, to the bytes of one run of this size
    #[arg(long)]
    pub(super) extend: bool,
    #[command(flatten)]
    pub(super) unchanged: UnchangedFlag,
    /// Let an experiment file run the programs of its exec: agents
    #[arg(long)]
    allow_exec: bool,
    /// How many calls to each outside agent may wait at once, in place of --threads
    #[arg(long, value_name = "N")]
    concurrency: Option<String>,
    #[command(flatten)]
    pub(super) effort: EffortFlags,
}

impl RunFlags {
    pub(super) fn apply(&self, tournament: Tournament) -> Result<Tournament> {
        let mut tournament = match &self.out {
            Some(folder) => tournament.out(folder),
            None => tournament.default_out(),
        };
        if let Some(Shard { index, of }) = self.shard.as_deref().map(Shard::parse).transpose()? {
            tournament = tournament.shard(index, of);
        }
        if let Some(text) = &self.concurrency {
            let calls = parse_count("--concurrency", text, 1..=THREAD_LIMIT as u64)?;
            tournament = tournament.concurrency(calls as usize);
        }
        let switches: [(bool, fn(_) -> _); 5] = [
            (self.per_game, Tournament::per_game),
            (self.log, Tournament::log),
            (self.force, Tournament::force),
            (self.extend, Tournament::extend),
            (self.allow_exec, Tournament::allow_exec),
        ];
        let asked = switches.into_iter().filter(|&(is_on, _)| is_on);
        let switched = asked.fold(tournament, |so_far, (_, set)| set(so_far));
        Ok(switched.assured(self.unchanged.assurance().clone()).threads(self.effort.threads()?))
    }

    /// Whether any flag makes sense only for games that are played.
    pub(super) fn need_games(&self) -> bool {
        self.per_game || self.log || self.extend || self.shard.is_some()
    }

    /// Plays a tournament as the flags say. `words` are the command as it was typed.
    pub(super) fn execute(
        &self,
        tournament: Tournament,
        registry: &Registry,
        words: &[String],
    ) -> Result<()> {
        self.play(self.apply(tournament)?, registry, words).map(drop)
    }

    /// Plays and prints a tournament that has had the flags applied. A shard has no results.
    pub(super) fn play(
        &self,
        tournament: Tournament,
        registry: &Registry,
        words: &[String],
    ) -> Result<Option<Results>> {
        let tournament = tournament.halt(&Halt::on_signals());
        let meter = Meter::new(self.effort.quiet);
        let run = tournament.run_with(registry, move |notice| meter.show(notice))?;
        let folder = run.folder.clone().unwrap_or_default();
        if let Ending::Stopped { share_done, error } = run.ending {
            return Err(stopped(error, share_done, run.results, &folder, words));
        }
        announce(&run, self.effort.quiet)?;
        let test = run.results.as_ref().and_then(|results| results.csv("sprt.csv"));
        if test.is_some_and(|test| test.split([',', '\n']).any(|cell| cell == "undecided")) {
            let names_folder = self.out.is_some() || words[1] == "run";
            say(how_to_go_on(&tournament.job(registry)?.0, names_folder, &folder, words))?;
        }
        Ok(run.results)
    }
}

/// Prints the standings of a run that has stopped, and adds to its error how to go on.
fn stopped(
    error: Error,
    share_done: f64,
    results: Option<Results>,
    folder: &Path,
    words: &[String],
) -> Error {
    let needs_assurance = results.as_ref().is_some_and(|it| it.experiment.lacks_a_revision());
    if let Some(results) = results.filter(|_| share_done > 0.0) {
        let percent = (1000.0 * share_done).floor() / 10.0;
        let table = results.standings();
        // Why the run stopped matters more than whether this could be printed.
        let _ = say(format!("UNFINISHED: partial standings after {percent}% of the run\n{table}"));
    }
    let command = command_to_go_on(words, needs_assurance);
    let proviso = if needs_assurance { ", if no agent has changed," } else { "" };
    let place = folder.display();
    let again = format!("go on from the checkpoint in {place}{proviso} with:\n    {command}");
    match error.exit_status() {
        130 => Error::interrupted(format!("Interrupted. To resume, {again}")),
        _ if share_done == 0.0 => error,
        _ => error.hint(format_args!(
            "An agent that is mended is a new one, and --force starts its run again. Otherwise \
             {again}"
        )),
    }
}

/// The command as it was typed, changed to go on with what it began.
pub(super) fn command_to_go_on(words: &[String], needs_assurance: bool) -> String {
    let kept =
        words.iter().map(String::as_str).filter(|word| !["--force", UNCHANGED].contains(word));
    shell_line(kept.chain(needs_assurance.then_some(UNCHANGED)))
}

/// The command that gives an undecided sequential test ten times the room. It stops as soon as it
/// decides.
fn how_to_go_on(job: &Job, names_folder: bool, folder: &Path, words: &[String]) -> String {
    let experiment = job.experiment.lengthened(10);
    let mut flags: Vec<String> = job.flags().map(String::from).collect();
    // The command may have to run from the bots' folder, and then only a whole path finds the
    // run's.
    let whole_path =
        experiment.depends_on_folder().then(|| std::path::absolute(folder).ok()).flatten();
    if names_folder {
        let folder = whole_path.as_deref().unwrap_or(folder);
        flags.extend(["--out".to_owned(), folder.display().to_string()]);
    }
    flags.extend(experiment.lacks_a_revision().then(|| UNCHANGED.to_owned()));
    let command = experiment.command();
    let arguments = command.strip_prefix("cardlab").unwrap_or(&command);
    let program = shell_line(&words[..1]);
    let flags = shell_line(flags.into_iter().chain(["--extend".to_owned()]));
    let place = experiment.command_place();
    format!("\nTo go on with the undecided test{place}:\n    {program}{arguments} {flags}")
}

/// Prints a finished run.
pub(super) fn announce(run: &Run, quiet: bool) -> Result<()> {
    let folder = run.folder.clone().unwrap_or_default();
    let place = folder.display();
    if run.ending == Ending::AlreadyFinished && !quiet {
        note("note: this run was already finished; --force does it again");
    }
    say(match &run.results {
        Some(results) if folder.join(REPORT).exists() => {
            format!("{results}\n\nThe CSV files and {REPORT} are in {place}")
        }
        Some(results) => {
            let command = own_command(["report", &place.to_string()]);
            format!(
                "{results}\n\nThe CSV files are in {place}. To write the report again: {command}"
            )
        }
        None => {
            format!("The shard in {place} is finished. Once all are, `cardlab merge` joins them.")
        }
    })
}
