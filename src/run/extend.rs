//! Going on from a smaller run. Its games are the first of the larger one, so it is a checkpoint of that.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{
    Context,
    checkpoint::Checkpoint,
    claim::{Found, difference},
    finish::read_tally,
    job::Job,
    manifest::Manifest,
    play::{plan, replay},
    records::{Records, Source},
};
use crate::{
    disk::Folder,
    error::{Error, Result},
    text::grouped,
};

/// Makes a checkpoint for `job` from a smaller finished run: the one in its folder or, with
/// `look_beside`, the largest in the folders beside it. An unfinished one is only given the new size.
pub(super) fn extend(
    folder: &Folder,
    found: &mut Found,
    job: &mut Job,
    exec_folder: &Path,
    look_beside: bool,
    context: &Context,
) -> Result<Option<(Checkpoint, Records)>> {
    let here = folder.path();
    let wanted = job.clone();
    let mut keep_description = |smaller: &Job| {
        if job.experiment.description.is_empty() {
            job.experiment.description.clone_from(&smaller.experiment.description);
        }
    };
    // Once the sizes are alike, any other difference is the one to report.
    let check = |found: &Found, cut: Job| found.check_same(folder, &cut, context);
    let beside;
    let (there, smaller): (&Path, &Manifest) = match &*found {
        Found::Finished(manifest) => {
            let Some(cut) = wanted.cut_to(&manifest.job) else { return Ok(None) };
            check(found, cut)?;
            (here, manifest)
        }
        Found::Unfinished(checkpoint) => {
            keep_description(&checkpoint.job);
            let Some(cut) = wanted.cut_to(&checkpoint.job).filter(|_| !checkpoint.complete) else { return Ok(None) };
            check(found, cut)?;
            if let Found::Unfinished(checkpoint) = found {
                checkpoint.job.experiment.size = wanted.experiment.size;
            }
            return Ok(None);
        }
        Found::Damaged(..) => return Ok(None),
        Found::Nothing => {
            beside = look_beside.then(|| largest_beside(here, &wanted, context)).flatten();
            let Some((there, manifest)) = &beside else {
                context.warn(&format!(
                    "there is no smaller run to extend in {}, so this one starts afresh",
                    here.display()
                ));
                return Ok(None);
            };
            (there, manifest)
        }
    };
    keep_description(&smaller.job);
    found.check_room(folder, job)?;
    let (checkpoint, mut records) = take_over(folder, (smaller, there), job, exec_folder, context)?;
    checkpoint.save(folder)?;
    found.clear(folder, job, context)?;
    records.adopt()?;
    Ok(Some((checkpoint, records)))
}

fn largest_beside(here: &Path, job: &Job, context: &Context) -> Option<(PathBuf, Manifest)> {
    let prefix = job.name_prefix();
    let entries = fs::read_dir(here.parent()?).ok()?.flatten();
    let alike = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(&prefix));
    let smaller = alike.filter_map(|entry| {
        let (there, manifest) = (entry.path(), Manifest::read(&entry.path()).ok()?);
        let is_start = difference((&job.cut_to(&manifest.job)?, here), (&manifest.job, &there), context).is_none();
        is_start.then_some((there, manifest))
    });
    smaller.max_by_key(|(_, manifest)| manifest.job.experiment.size.count())
}

/// The state of `job` after the smaller run's games: from its tally and records, or by playing them again.
fn take_over(
    folder: &Folder,
    (smaller, there): (&Manifest, &Path),
    job: &Job,
    exec_folder: &Path,
    context: &Context,
) -> Result<(Checkpoint, Records)> {
    let mut checkpoint = Checkpoint { stops: smaller.stops.clone(), ..Checkpoint::new(job) };
    let mut kept = read_tally(there, smaller);
    for name in job.record_names() {
        let is_intact = smaller.files.get(name).map(|digest| digest.matches(&there.join(name), context.halt));
        if is_intact.transpose()? != Some(true) {
            kept = None;
        }
    }
    let size = smaller.job.experiment.size;
    let run = format!("the run of {} {}s in {}", grouped(size.count()), size.unit().name(), there.display());
    let records = Records::stage(folder, job, |records| {
        if let Some(progress) = kept {
            context.note(&format!("extending {run}"));
            checkpoint.progress = progress;
            let source = Source { folder: there, job: &smaller.job, digests: &smaller.files, is_finished: true };
            return records.append_stored(&source, job, context.halt);
        }
        context.note(&format!("extending {run}, which lacks its tally or records, and so is played again first"));
        let mut start = job.clone();
        start.experiment.size = size;
        checkpoint.progress = replay(&plan(&start, exec_folder, context), context, &mut |text| records.append(text))?;
        match smaller.has_totals_of(&checkpoint.progress) {
            true => Ok(()),
            false => Err(Error::failed(format!("{run} has other results when played again, so it cannot be extended"))
                .hint("It is left as it was. Choose another folder with --out, to play the larger run afresh.")),
        }
    })?;
    checkpoint.records = records.sync()?;
    Ok((checkpoint, records))
}
