//! A run in its folder: starting, going on after a stop, finishing, merging and reproducing.

mod checkpoint;
mod finish;
mod folder;
mod job;
mod manifest;
mod merge;
mod meter;
mod reproduce;
mod stream;

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

pub(crate) use finish::rewrite_report;
pub(crate) use job::{Job, Shard};
pub(crate) use merge::merge;
pub(crate) use meter::note;
pub(crate) use reproduce::reproduce;

use self::{
    checkpoint::Checkpoint,
    finish::finish,
    folder::{Folder, Found},
    manifest::{Manifest, Stop},
    meter::Meter,
    stream::Streams,
};
use crate::{
    arena::{self, Plan, Progress},
    error::{Error, Result},
    halt::Halt,
    output::Results,
    registry::Registry,
};

/// Checkpoints are this far apart, or further where that keeps their cost under 1%.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(1);
const CHECKPOINT_SHARE: u32 = 100;

/// How to go about a run; none of it affects the results.
pub(crate) struct Means<'a> {
    pub(crate) registry: &'a Registry,
    pub(crate) threads: usize,
    pub(crate) quiet: bool,
    pub(crate) interrupt: Halt,
}

pub(crate) struct Destination {
    pub(crate) folder: PathBuf,
    pub(crate) force: bool,
}

pub(crate) enum Ending {
    /// A shard has no results of its own.
    Finished { results: Option<Results>, was_already: bool },
    /// The standings so far, and the fault that ended the run, unless it was a signal.
    Stopped { standings: Results, share_done: f64, fault: Option<Error> },
}

impl Job {
    fn plan<'a>(&'a self, exec_folder: &'a Path, means: &Means<'a>) -> Plan<'a> {
        let plan = Plan::new(&self.experiment, means.registry, means.threads);
        let deals =
            self.shard.map_or(plan.deals, |shard| crate::experiment::Deals::Range(shard.deals(plan.schedule.deals)));
        Plan { deals, exec_folder, per_game: self.per_game, log: self.log, ..plan }
    }
}

/// Plays a job into its folder, going on from a checkpoint if there is one.
pub(crate) fn execute(job: &Job, exec_folder: &Path, destination: &Destination, means: &Means) -> Result<Ending> {
    let folder = Folder::lock(&destination.folder)?;
    let job = &job.placed(folder.path(), exec_folder);
    let plan = job.plan(exec_folder, means);
    let mut checkpoint = match folder.prepare(job, destination.force)? {
        Found::Finished(manifest) => return already_finished(&folder, &manifest, job),
        Found::Unfinished(checkpoint) => *checkpoint,
        Found::Nothing => {
            let checkpoint = Checkpoint::new(job.clone(), Progress::new(&job.experiment, &plan.schedule));
            checkpoint.save(&folder)?;
            checkpoint
        }
    };
    checkpoint.job = job.clone();
    let mut streams = Streams::open(&folder, job, &checkpoint.streams, &means.interrupt)?;
    let mut progress = checkpoint.progress.clone();
    let mut meter = Meter::new(&plan, progress.games, means.quiet);
    let mut due = Instant::now() + CHECKPOINT_INTERVAL;
    let mut disk_failed = false;

    let played = arena::play(&plan, &mut progress, &means.interrupt, &mut |progress, text| {
        disk_failed = true;
        streams.append(text)?;
        if Instant::now() >= due {
            checkpoint.streams = streams.sync()?;
            let began = Instant::now();
            checkpoint.progress = progress.clone();
            checkpoint.save(&folder)?;
            due = Instant::now()
                + (began.elapsed() * CHECKPOINT_SHARE).clamp(CHECKPOINT_INTERVAL, 10 * CHECKPOINT_INTERVAL);
        }
        disk_failed = false;
        meter.update(progress.games);
        Ok(())
    });
    drop(meter);
    let resumable = |error: Error| {
        error.hint("The last checkpoint is intact: once there is room, the same command goes on from it.")
    };
    let fault = match played {
        // The streams may be behind the tallies, so the last checkpoint must stand.
        Err(error) if disk_failed => return Err(resumable(error)),
        played => played.err(),
    };
    checkpoint.stops.extend(fault.as_ref().map(|fault| Stop::new(progress.games, fault)));
    checkpoint.complete = progress.is_complete(&plan);
    checkpoint.progress = progress;
    checkpoint.streams = streams.sync().map_err(resumable)?;
    checkpoint.save(&folder).map_err(resumable)?;

    let progress = &checkpoint.progress;
    if let Some(fault) = &progress.timing.first_fault {
        meter::note(&format!("warning: the first fault that a random move made up for: {fault}"));
    }
    if !checkpoint.complete {
        let share_done = progress.games as f64 / plan.games() as f64;
        return Ok(Ending::Stopped { standings: Results::new(&job.experiment, progress), share_done, fault });
    }
    let results = finish(&folder, &checkpoint, streams).map_err(resumable)?;
    Ok(Ending::Finished { results, was_already: false })
}

fn already_finished(folder: &Folder, manifest: &Manifest, job: &Job) -> Result<Ending> {
    manifest.check_present(folder.path(), job).map_err(|error| error.hint("--force plays the run again."))?;
    if manifest.job.experiment.description != job.experiment.description {
        note("note: a finished run keeps the description that it was played with");
    }
    let results = manifest.job.shard.is_none().then(|| Results::load(&manifest.job.experiment, folder.path()));
    Ok(Ending::Finished { results: results.transpose()?, was_already: true })
}
