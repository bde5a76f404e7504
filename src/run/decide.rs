//! What to do about the run that a folder holds. Nothing here writes a file.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{
    Assurance, Context,
    checkpoint::Checkpoint,
    claim::Found,
    job::Job,
    manifest::{Manifest, shards_in},
};
use crate::error::{Error, Result};

pub(super) const ADVICE: &str =
    "Choose another folder with --out, or add --force to replace what cardlab wrote there.";

/// What the user wants done with a run that is already in the folder.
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
    /// Whether the folder's name depends on the run's size, so a smaller run would be beside it.
    pub(crate) is_named_by_size: bool,
    pub(crate) assurance: Assurance,
}

pub(super) enum NextStep {
    /// Play from the first game, in place of whatever run is there.
    Start,
    /// Likewise, but keep the finished run aside, as it may be another agent's for this reason.
    PlayAgain(String),
    GoOn(Box<Checkpoint>),
    /// Go on from the smaller run in this folder.
    Extend(PathBuf, Box<Manifest>),
    Reuse(Box<Manifest>),
}

/// The decision, and the job as it is then to be played. A refusal is an error.
pub(super) fn decide(
    found: &Found,
    job: &Job,
    destination: &Destination,
    context: &Context,
) -> Result<(NextStep, Job)> {
    let here = destination.folder.as_path();
    let check_unchanged = |stored: &Job, there: &Path| {
        let checked = stored.work(there).check_unchanged(&job.agents(), &destination.assurance);
        checked.map_err(|refusal| refusal.hint(ADVICE))
    };
    let extends =
        |stored: &Job| destination.existing == Existing::Extend && job.is_larger_than(stored);
    // Once the sizes are alike, any other difference is the one to report.
    let check_start = |stored: &Job| check_same(&job.cut_to(stored), stored, here, context);
    let extend = |there: &Path, smaller: Box<Manifest>| {
        check_unchanged(&smaller.job, there)?;
        let job = job.continuing(&smaller.job);
        Ok((NextStep::Extend(there.to_owned(), smaller), job))
    };
    Ok(match found {
        _ if destination.existing == Existing::Replace => (NextStep::Start, job.clone()),
        Found::Damaged(_, damage) => return Err(damage.clone().hint(ADVICE)),
        Found::Nothing if destination.existing == Existing::Extend => {
            let beside = destination.is_named_by_size.then(|| largest_beside(here, job, context));
            if let Some((there, smaller)) = beside.flatten() {
                return extend(&there, Box::new(smaller));
            }
            context.warn(&format!(
                "there is no smaller run to extend in {}, so this one starts afresh",
                here.display()
            ));
            (NextStep::Start, job.clone())
        }
        Found::Nothing => (NextStep::Start, dealt_as_other_shards(job, here, context)),
        // A run with no game has nothing to lose, and a fault's remedy is often another command.
        Found::Unfinished(run) if run.is_blank() => {
            if run.stops.is_empty() {
                match check_same(job, &run.job, here, context) {
                    Err(_) if extends(&run.job) => check_start(&run.job)?,
                    checked => checked?,
                }
            }
            (NextStep::Start, dealt_as_other_shards(job, here, context))
        }
        Found::Unfinished(run) => {
            match extends(&run.job) && !run.complete {
                true => check_start(&run.job)?,
                false => check_same(job, &run.job, here, context)?,
            }
            check_unchanged(&run.job, here)?;
            (NextStep::GoOn(run.clone()), job.continuing(&run.job))
        }
        Found::Finished(run) if extends(&run.job) => {
            check_start(&run.job)?;
            return extend(here, run.clone());
        }
        Found::Finished(run) => {
            // It does no harm if a finished run has more records than were asked for.
            let mut with_theirs = job.clone();
            with_theirs.per_game |= run.job.per_game;
            with_theirs.log |= run.job.log;
            check_same(&with_theirs, &run.job, here, context)?;
            let stale = run.job.work(here).why_stale(&job.agents(), &destination.assurance);
            match stale.map_err(|refusal| refusal.hint(ADVICE))? {
                Some(why) => (NextStep::PlayAgain(why), job.clone()),
                None => (NextStep::Reuse(run.clone()), job.clone()),
            }
        }
    })
}

/// Refuses unless `stored`, which is in `folder`, is the same job.
pub(super) fn check_same(job: &Job, stored: &Job, folder: &Path, context: &Context) -> Result<()> {
    let difference = |job: &Job| difference((job, folder), (stored, folder), context);
    let Some(why) = difference(job) else { return Ok(()) };
    let error = Error::bad_input(format!("{} holds a different run: {why}", folder.display()));
    let is_start = job.is_larger_than(stored) && difference(&job.cut_to(stored)).is_none();
    Err(if is_start { error.hint("Add --extend to go on from it.") } else { error }.hint(ADVICE))
}

/// What makes the job stored in the folder `there` another than `job`, in the folder `here`.
fn difference(
    (job, here): (&Job, &Path),
    (stored, there): (&Job, &Path),
    context: &Context,
) -> Option<String> {
    let other_shard = (stored.shard != job.shard).then(|| "it is another shard".to_owned());
    let homes =
        stored.exec_folder(there).zip(job.exec_folder(here)).filter(|(there, here)| there != here);
    let other_programs =
        homes.map(|(there, _)| format!("its programs are those in {}", there.display()));
    job.dealt_as(stored).difference(stored, context.registry).or(other_shard).or(other_programs)
}

/// The largest finished run that `job` could extend, of those in the folders beside its own.
fn largest_beside(here: &Path, job: &Job, context: &Context) -> Option<(PathBuf, Manifest)> {
    let prefix = job.name_prefix();
    let entries = fs::read_dir(here.parent()?).ok()?.flatten();
    let alike = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(&prefix));
    let read = |there: PathBuf| Manifest::read(&there, context.registry).map(|run| (there, run));
    let runs = alike.flat_map(|entry| read(entry.path()));
    let smaller = runs.filter(|(there, Manifest { job: stored, .. })| {
        job.is_larger_than(stored)
            && difference((&job.cut_to(stored), here), (stored, there), context).is_none()
            && stored.work(there).change(&job.agents()).is_none()
    });
    smaller.max_by_key(|(_, manifest)| manifest.job.experiment.size.count())
}

/// A new shard has to deal as those beside it do, which an earlier release may have begun.
fn dealt_as_other_shards(job: &Job, here: &Path, context: &Context) -> Job {
    let registry = context.registry;
    let other_shard = || {
        let whole =
            here.parent().filter(|_| job.shard.is_some() && job.experiment.fresh_self_play)?;
        let job_in = |shard: &PathBuf| Found::in_folder(shard, registry).ok()?.job().cloned();
        let stored = shards_in(whole).ok()?.iter().find_map(job_in)?;
        Some(job.dealt_as(&stored)).filter(|job| job.difference(&stored, registry).is_none())
    };
    other_shard().unwrap_or_else(|| job.clone())
}
