//! Playing a job: in memory, or into its folder from wherever it had come to.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use super::{
    Context, Ending, Run,
    checkpoint::{CHECKPOINT, Checkpoint, Stop},
    claim::Found,
    extend::extend,
    finish::{finish, reopen},
    job::{Job, STDERR},
    play::{plan, play},
    records::{Records, Respelling, Source},
};
use crate::{
    agent::Supervisor,
    arena::{Plan, Progress},
    disk::Folder,
    error::{Error, Result},
    results::Results,
    text::grouped,
};

/// Checkpoints are this far apart, or further where that keeps their cost under 1%.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(1);
const CHECKPOINT_SHARE: u32 = 100;

/// What to do with a run that is already in the folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Existing {
    /// Go on with it if it is the same run, and refuse any other.
    Resume,
    /// Also go on from a smaller one.
    Extend,
    Replace,
}

pub(crate) struct Destination {
    pub(crate) folder: PathBuf,
    pub(crate) existing: Existing,
    /// Whether the folder's name depends on the run's size, so that a smaller run would be beside it.
    pub(crate) is_named_by_size: bool,
}

pub(crate) fn in_memory(job: &Job, exec_folder: &Path, context: &Context) -> Run {
    let plan = plan(job, exec_folder, context);
    let mut progress = Progress::new(&job.experiment, &plan.schedule);
    let fault = play(&plan, &mut progress, context, &mut |_, _| Ok(())).err();
    let ending = ending(&plan, &progress, fault, context);
    Run { ending, results: Some(Results::new(&job.experiment, &progress)), folder: None }
}

fn ending(plan: &Plan, progress: &Progress, fault: Option<Error>, context: &Context) -> Ending {
    if let Some(fault) = &progress.timing.first_fault {
        context.warn(&format!("the first fault that a random move made up for: {fault}"));
    }
    if progress.is_complete(plan) {
        return Ending::Finished;
    }
    let error = fault.unwrap_or_else(|| Error::interrupted("Interrupted."));
    Ending::Stopped { share_done: progress.games as f64 / plan.games() as f64, error }
}

/// Plays a job into its folder, going on from a checkpoint if there is one.
pub(crate) fn execute(job: &Job, exec_folder: &Path, destination: &Destination, context: &Context) -> Result<Run> {
    let folder = Folder::lock(&destination.folder, context)?;
    let mut job = job.placed(folder.path(), exec_folder);
    let mut found = Found::in_folder(&folder)?;
    // A run that failed before its first game has nothing to lose, and the remedy is often another command.
    let never_began = matches!(&found, Found::Unfinished(run) if run.progress.games == 0 && !run.stops.is_empty());
    if destination.existing == Existing::Replace || never_began {
        found.check_room(&folder, &job)?;
        found.clear(&folder, &job, context)?;
        folder.remove(CHECKPOINT)?;
        found = Found::Nothing;
    }
    if destination.existing == Existing::Extend
        && let Some((checkpoint, records)) =
            extend(&folder, &mut found, &mut job, exec_folder, destination.is_named_by_size, context)?
    {
        return play_out(&folder, checkpoint, records, exec_folder, context);
    }
    if let Found::Finished(manifest) = &found {
        // It does no harm if a finished run has more records than were asked for.
        let with_theirs =
            Job { per_game: job.per_game || manifest.job.per_game, log: job.log || manifest.job.log, ..job.clone() };
        found.check_same(&folder, &with_theirs, context)?;
        return reopen(&folder, manifest, &job, context);
    }
    found.check_same(&folder, &job, context)?;
    found.check_room(&folder, &job)?;
    let checkpoint = match found {
        Found::Unfinished(checkpoint) => *checkpoint,
        _ => {
            let checkpoint = Checkpoint::new(&job);
            checkpoint.save(&folder).and(Ok(checkpoint))?
        }
    };
    let (checkpoint, records) = resume(&folder, checkpoint, job, context)?;
    play_out(&folder, checkpoint, records, exec_folder, context)
}

/// Takes up a checkpoint, and brings an earlier version's log into this one's spelling.
fn resume(folder: &Folder, stored: Checkpoint, job: Job, context: &Context) -> Result<(Checkpoint, Records)> {
    let records = Records::open(folder, &job, &stored.records, context.halt)?;
    if stored.progress.games > 0 {
        let (played, unit) = (grouped(stored.progress.games), job.experiment.size.unit().name());
        context.note(&format!("going on from the checkpoint, after {played} {unit}s"));
    }
    if !job.log || !Respelling::new(&stored.job, &job).is_needed() {
        return Ok((Checkpoint { job, ..stored }, records));
    }
    let source = Source { folder: folder.path(), job: &stored.job, digests: &records.digests(), is_finished: false };
    let mut records = Records::stage(folder, &job, |records| records.append_stored(&source, &job, context.halt))?;
    let checkpoint = Checkpoint { job, records: records.sync()?, ..stored };
    checkpoint.save(folder)?;
    records.adopt()?;
    Ok((checkpoint, records))
}

fn play_out(
    folder: &Folder,
    mut checkpoint: Checkpoint,
    mut records: Records,
    exec_folder: &Path,
    context: &Context,
) -> Result<Run> {
    let job = &checkpoint.job.clone();
    let stderr_paths: Vec<_> = job.stderr_names().map(|name| Some(folder.path().join(name?))).collect();
    let supervisors = stderr_paths.iter().map(|path| Arc::new(Supervisor::new(path.clone()))).collect();
    let plan = Plan { supervisors, ..plan(job, exec_folder, context) };
    let mut progress = checkpoint.progress.clone();
    let mut due = Instant::now() + CHECKPOINT_INTERVAL;
    let mut disk_failed = false;
    let played = play(&plan, &mut progress, context, &mut |progress, text| {
        disk_failed = true;
        records.append(text)?;
        if Instant::now() >= due {
            checkpoint.records = records.sync()?;
            let began = Instant::now();
            checkpoint.progress = progress.clone();
            checkpoint.save(folder)?;
            due = Instant::now()
                + (began.elapsed() * CHECKPOINT_SHARE).clamp(CHECKPOINT_INTERVAL, 10 * CHECKPOINT_INTERVAL);
        }
        disk_failed = false;
        Ok(())
    });
    if stderr_paths.iter().flatten().any(|path| path.exists()) {
        context.note(&format!("what the bots wrote to standard error is in {}", folder.path().join(STDERR).display()));
    }
    let resumable = |error: Error| {
        error.hint("The last checkpoint is intact: once there is room, the same command goes on from it.")
    };
    let fault = match played {
        // The records may be behind the tallies, so the last checkpoint must stand.
        Err(error) if disk_failed => return Err(resumable(error)),
        played => played.err(),
    };
    checkpoint.stops.extend(fault.as_ref().map(|fault| Stop::new(progress.games, fault)));
    checkpoint.progress = progress;
    checkpoint.records = records.sync().map_err(resumable)?;

    let ending = ending(&plan, &checkpoint.progress, fault, context);
    let results = if ending == Ending::Finished {
        finish(folder, checkpoint, records, context).map_err(resumable)?
    } else {
        checkpoint.save(folder).map_err(resumable)?;
        Some(Results::new(&job.experiment, &checkpoint.progress))
    };
    Ok(Run { ending, results, folder: Some(folder.path().to_owned()) })
}
