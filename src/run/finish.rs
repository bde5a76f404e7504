//! Writing the files of a run that has played all its games, and opening them again.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    Context, Ending, Run,
    checkpoint::{CHECKPOINT, Checkpoint},
    digest::{Digest, Digests},
    job::{Job, TALLY},
    manifest::{MANIFEST, Manifest},
    records::Records,
    stored::{is_ours, read_stored, seal, unseal},
};
use crate::{
    agent::Registry,
    arena::{Progress, Timing},
    disk::Folder,
    error::{Error, Result, refuse},
    output::{REPORT, TIMING, report_files, sheet_names},
    results::Results,
    text::read_text,
};

/// The checkpoint stays until the manifest is there, so a crash on the way loses nothing.
pub(super) fn finish(
    folder: &Folder,
    mut state: Checkpoint,
    records: Records,
    context: &Context,
) -> Result<Option<Results>> {
    if !state.complete {
        // These were free when play began, which may be days ago.
        for name in state.job.final_names().iter().map(String::as_str).chain([MANIFEST]) {
            folder.set_aside(name, context)?;
        }
        state.complete = true;
    }
    state.save(folder)?;
    let mut files = state.records.clone();
    let mut other_files = Digests::new();
    let write = |list: &mut Digests, name: &str, bytes: &[u8]| {
        list.insert(name.to_owned(), Digest::of(bytes));
        folder.write(name, bytes)
    };
    let experiment = &state.job.experiment;
    let results = state.job.shard.is_none().then(|| Results::new(experiment, &state.progress));
    if let Some(results) = &results {
        for name in sheet_names(experiment) {
            let list = if name == TIMING { &mut other_files } else { &mut files };
            write(list, name, results.csv(name).unwrap_or_default().as_bytes())?;
        }
        for (name, text) in report_files(results) {
            write(&mut other_files, &name, text.as_bytes())?;
        }
        let mut untimed = state.progress.clone();
        untimed.timing = Timing::default();
        write(&mut other_files, TALLY, &seal(&untimed))?;
    } else {
        write(&mut files, TALLY, &seal(&state))?;
    }
    records.complete()?;
    folder.write(MANIFEST, &Manifest::new(&state, files, other_files).to_bytes())?;
    folder.remove(CHECKPOINT)?;
    Ok(results)
}

/// The progress that a whole run ended with, if it was kept and is intact.
pub(super) fn read_tally(folder: &Path, manifest: &Manifest) -> Option<Progress> {
    let recorded = manifest.other_files.get(TALLY)?;
    let read = |text: &str| Ok((Digest::of(text.as_bytes()), unseal::<Progress>(text)?));
    let (digest, mut progress) = read_stored(&folder.join(TALLY), read).ok()?;
    progress.timing = manifest.timing.clone()?;
    (digest == *recorded && progress.fits(&manifest.job.experiment)).then_some(progress)
}

fn changed(path: &Path) -> Error {
    let state = if path.exists() { "was changed after the run wrote it" } else { "is missing" };
    Error::failed(format!("{} {state}", path.display()))
}

/// A whole run's results, from sheets that say what they said when it finished.
pub(super) fn load_results(
    folder: &Path,
    manifest: &Manifest,
    registry: &Registry,
) -> Result<Results> {
    let experiment = manifest.job.experiment.with_new_defaults(registry);
    let sheets = sheet_names(&experiment);
    for (name, digest) in manifest.listed().filter(|(name, _)| sheets.contains(&name.as_str())) {
        let path = folder.join(name);
        // Git or an editor may have given it other line ends or another encoding, which changes no
        // figure.
        let is_same = read_text(&path, 4 * digest.bytes.min(1 << 28) + 4)
            .is_ok_and(|text| Digest::of(text.as_bytes()) == *digest);
        if !is_same && (name != TIMING || path.exists()) {
            return Err(changed(&path));
        }
    }
    let tally = read_tally(folder, manifest).map(|progress| Arc::new(progress.tally));
    Ok(Results { tally, ..Results::load(&experiment, folder)? })
}

/// Opens the finished run that `job` would have been, and checks the files that it asks for.
pub(super) fn reopen(
    folder: &Folder,
    manifest: &Manifest,
    job: &Job,
    context: &Context,
) -> Result<Run> {
    let advise = |error: Error| match error.exit_status() {
        1 => error.hint("Put it back as it was, or add --force to write the run's files again."),
        _ => error,
    };
    let results =
        job.shard.is_none().then(|| load_results(folder.path(), manifest, context.registry));
    let results = results.transpose().map_err(advise)?;
    for name in job.record_names().into_iter().chain(job.shard.map(|_| TALLY)) {
        if !manifest.has_intact(folder.path(), name, context.halt)? {
            return Err(advise(changed(&folder.path().join(name))));
        }
    }
    // A crash may have left the checkpoint. In a folder that can only be read, it does no harm.
    if is_ours(&folder.path().join(CHECKPOINT)) == Ok(true) {
        let _ = folder.remove(CHECKPOINT);
    }
    if manifest.job.experiment.repeats_self_play() && job.experiment.fresh_self_play {
        context.warn(
            "an earlier release played each deal of this run from every seat; --force deals each \
             once",
        );
    }
    if manifest.job.experiment.description != job.experiment.description {
        context.note("a finished run keeps the description that it was played with");
    }
    Ok(Run { ending: Ending::AlreadyFinished, results, folder: Some(folder.path().to_owned()) })
}

/// Makes the report and plots again from the files of a finished run, and returns the report's
/// path.
pub(crate) fn rewrite_report(path: &Path, context: &Context) -> Result<PathBuf> {
    let manifest = Manifest::read(path, context.registry)?;
    if manifest.job.shard.is_some() {
        let place = path.display();
        refuse!("{place} is one shard; `cardlab merge` joins the shards and writes their report");
    }
    let folder = Folder::lock(path, context)?;
    for (name, text) in report_files(&load_results(path, &manifest, context.registry)?) {
        let is_current = Digest::of(text.as_bytes()).matches(&path.join(&name), context.halt)?;
        if !is_current && !manifest.vouches_for(path, &name, context.halt)? {
            folder.set_aside(&name, context)?;
        }
        folder.write(&name, text.as_bytes())?;
    }
    Ok(path.join(REPORT))
}
