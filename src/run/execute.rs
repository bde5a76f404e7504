//! Playing a job: in memory, or into its folder from wherever it had come to.

use std::{
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use super::{
    Context, Ending, Run,
    checkpoint::{Checkpoint, Stop},
    claim::{Found, keep_aside},
    decide::{Destination, NextStep, decide},
    digest::Digests,
    extend::take_over,
    finish::{finish, reopen},
    job::{Job, STDERR},
    play::{plan, play},
    records::{Records, StoredRecords},
    spelling::Respelling,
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

/// Plays a job into its folder: looks at what is there, decides once, plays, and writes.
pub(crate) fn execute(
    job: &Job,
    exec_folder: &Path,
    destination: &Destination,
    context: &Context,
) -> Result<Run> {
    let folder = Folder::lock(&destination.folder, context)?;
    let found = Found::in_folder(folder.path(), context.registry)?;
    let (decision, job) =
        decide(&found, &job.placed(folder.path(), exec_folder), destination, context)?;
    if !matches!(decision, NextStep::Reuse(_)) {
        found.check_room(&folder, &job)?;
    }
    let (checkpoint, records) = match decision {
        NextStep::Reuse(manifest) => return reopen(&folder, &manifest, &job, context),
        NextStep::Start => {
            found.clear(&folder, &job, context)?;
            start(&folder, &job, context)?
        }
        NextStep::PlayAgain(why) => {
            keep_aside(&folder, &[], &why, context)
                .map_err(|error| error.hint(must_play_again(&folder, &why)))?;
            start(&folder, &job, context)?
        }
        NextStep::GoOn(checkpoint) => resume(&folder, *checkpoint, job, context)?,
        NextStep::Extend(there, smaller) => {
            let (checkpoint, mut records) =
                take_over(&folder, (&smaller, &there), &job, exec_folder, context)?;
            checkpoint.save(&folder)?;
            found.clear(&folder, &job, context)?;
            records.adopt()?;
            (checkpoint, records)
        }
    };
    play_out(&folder, checkpoint, records, exec_folder, context)
}

fn must_play_again(folder: &Folder, why: &str) -> String {
    let advice = "If the agent is as it was, add --unchanged. Otherwise choose another folder.";
    let place = folder.path().display();
    format!("The finished run in {place} would be played again, as {why}.\n{advice}")
}

/// Fails if [`execute`] would refuse, or would play a finished run again. It changes nothing.
pub(crate) fn check(
    job: &Job,
    exec_folder: &Path,
    destination: &Destination,
    context: &Context,
) -> Result<()> {
    if !destination.folder.exists() {
        return Ok(());
    }
    let folder = Folder::lock(&destination.folder, context)?;
    let found = Found::in_folder(folder.path(), context.registry)?;
    match decide(&found, &job.placed(folder.path(), exec_folder), destination, context)? {
        (NextStep::PlayAgain(why), _) => Err(Error::bad_input(must_play_again(&folder, &why))),
        (NextStep::Reuse(manifest), job) => reopen(&folder, &manifest, &job, context).map(drop),
        (_, job) => found.check_room(&folder, &job),
    }
}

fn start(folder: &Folder, job: &Job, context: &Context) -> Result<(Checkpoint, Records)> {
    let checkpoint = Checkpoint::new(job);
    checkpoint.save(folder)?;
    Ok((checkpoint, Records::open(folder, job, &Digests::new(), context.halt)?))
}

/// Takes up a checkpoint, and brings an earlier version's log into this one's spelling.
fn resume(
    folder: &Folder,
    mut stored: Checkpoint,
    job: Job,
    context: &Context,
) -> Result<(Checkpoint, Records)> {
    let records = Records::open(folder, &job, &stored.records, context.halt)?;
    let unit = job.experiment.size.unit().name();
    let played = grouped(stored.progress.games);
    context.note(&format!("going on from the checkpoint, after {played} {unit}s"));
    if !job.log || !Respelling::new(&stored.job, &job).is_needed() {
        return Ok((Checkpoint { job, ..stored }, records));
    }
    stored.progress.forget_early_games();
    let digests = &records.digests();
    let source =
        StoredRecords { folder: folder.path(), job: &stored.job, digests, is_finished: false };
    let mut records =
        Records::stage(folder, &job, |records| records.append_stored(&source, &job, context.halt))?;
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
    let stderr_paths: Vec<_> =
        job.stderr_names().map(|name| Some(folder.path().join(name?))).collect();
    let supervisors =
        stderr_paths.iter().map(|path| Arc::new(Supervisor::new(path.clone()))).collect();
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
            let gap = began.elapsed() * CHECKPOINT_SHARE;
            due = Instant::now() + gap.clamp(CHECKPOINT_INTERVAL, 10 * CHECKPOINT_INTERVAL);
        }
        disk_failed = false;
        Ok(())
    });
    if stderr_paths.iter().flatten().any(|path| path.exists()) {
        let place = folder.path().join(STDERR);
        context.note(&format!("what the bots wrote to standard error is in {}", place.display()));
    }
    let advice =
        "The last checkpoint is intact: once there is room, the same command goes on from it.";
    let resumable = |error: Error| error.hint(advice);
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
