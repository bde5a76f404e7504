//! Going on from a smaller run. Its games are the first of the larger one, so it is a checkpoint of
//! that.

use std::path::Path;

use super::{
    Context,
    checkpoint::Checkpoint,
    finish::read_tally,
    job::Job,
    manifest::Manifest,
    play::{plan, replay},
    records::Records,
};
use crate::{
    disk::Folder,
    error::{Error, Result},
    text::grouped,
};

/// The state of `job` after the smaller run's games: from its tally and records, or by playing them
/// again.
pub(super) fn take_over(
    folder: &Folder,
    (smaller, there): (&Manifest, &Path),
    job: &Job,
    exec_folder: &Path,
    context: &Context,
) -> Result<(Checkpoint, Records)> {
    let mut checkpoint = Checkpoint { stops: smaller.stops.clone(), ..Checkpoint::new(job) };
    let mut kept = read_tally(there, smaller);
    for name in job.record_names() {
        if !smaller.has_intact(there, name, context.halt)? {
            kept = None;
        }
    }
    let size = smaller.job.experiment.size;
    let unit = size.unit().name();
    let run = format!("the run of {} {unit}s in {}", grouped(size.count()), there.display());
    let records = Records::stage(folder, job, |records| {
        if let Some(progress) = kept {
            context.note(&format!("extending {run}"));
            checkpoint.progress = progress;
            return records.append_stored(&smaller.records(there), job, context.halt);
        }
        context.note(&format!(
            "extending {run}, which lacks its tally or records, and so is played again first"
        ));
        let start = job.cut_to(&smaller.job);
        checkpoint.progress =
            replay(&plan(&start, exec_folder, context), context, &mut |text| records.append(text))?;
        if smaller.has_totals_of(&checkpoint.progress) {
            return Ok(());
        }
        Err(Error::failed(format!(
            "{run} has other results when played again, so it cannot be extended\nIt is left as \
             it was. Choose another folder with --out, to play the larger run afresh."
        )))
    })?;
    checkpoint.records = records.sync()?;
    Ok((checkpoint, records))
}
