//! Writing the files of a run that has played all its games.

use std::path::{Path, PathBuf};

use super::{
    checkpoint::{CHECKPOINT, Checkpoint},
    folder::Folder,
    job::TALLY,
    manifest::{MANIFEST, Manifest},
    stream::{Mark, Streams},
};
use crate::{
    error::{Result, refuse},
    experiment::Schedule,
    output::{REPORT, Results, TIMING, report_files},
};

/// The checkpoint stays until the manifest is there, so a crash on the way loses nothing.
pub(super) fn finish(folder: &Folder, state: &Checkpoint, streams: Streams) -> Result<Option<Results>> {
    let Checkpoint { job, progress, stops, .. } = state;
    let mut files = state.streams.clone();
    let mut write = |name: &str, bytes: &[u8]| {
        if name != TIMING {
            files.insert(name.to_owned(), Mark::of(bytes));
        }
        folder.write(name, bytes)
    };
    let results = job.shard.is_none().then(|| Results::new(&job.experiment, progress));
    match &results {
        None => write(TALLY, &state.to_bytes())?,
        Some(results) => {
            results.sheets.iter().try_for_each(|(name, sheet)| write(name, sheet.to_csv().as_bytes()))?;
            write_report(folder, results)?;
        }
    }
    streams.complete()?;
    let deals = progress.games / Schedule::new(&job.experiment).games_per_deal();
    let manifest = Manifest::new(job, deals, &progress.tally.blocks, files, stops);
    folder.write(MANIFEST, &manifest.to_bytes())?;
    folder.remove(CHECKPOINT)?;
    Ok(results)
}

fn write_report(folder: &Folder, results: &Results) -> Result<()> {
    report_files(results).into_iter().try_for_each(|(name, text)| folder.write(&name, text.as_bytes()))
}

/// Makes the report and plots again from the files of a finished run, and returns the report's path.
pub(crate) fn rewrite_report(path: &Path) -> Result<PathBuf> {
    let manifest = Manifest::read(path)?;
    if manifest.job.shard.is_some() {
        refuse!("{} is one shard; `cardlab merge` joins the shards and writes their report", path.display());
    }
    write_report(&Folder::lock(path)?, &Results::load(&manifest.job.experiment, path)?)?;
    Ok(path.join(REPORT))
}
