//! Joining shards into the files of one whole run.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use super::{
    Job, Shard, already_finished,
    checkpoint::{CHECKPOINT, Checkpoint},
    finish::finish,
    folder::{Folder, Found},
    job::TALLY,
    manifest::{MANIFEST, Manifest},
    stream::{Mark, Marks, Stream, Streams, header, scan},
};
use crate::{
    arena::Progress,
    error::{Error, Result, refuse},
    experiment::Schedule,
    halt::Halt,
    run::Ending,
    text::listed,
};

struct Part {
    path: PathBuf,
    manifest: Manifest,
}

/// Returns the folder that was written, by default the one that holds the shards.
pub(crate) fn merge(paths: &[PathBuf], out: Option<&Path>, force: bool, interrupt: &Halt) -> Result<(PathBuf, Ending)> {
    let parts = in_order(find_shards(paths)?)?;
    let out = match out {
        Some(out) => out.to_owned(),
        None => common_parent(&parts)?,
    };
    if parts
        .iter()
        .any(|part| out.canonicalize().is_ok_and(|out| part.path.canonicalize().is_ok_and(|path| path == out)))
    {
        refuse!("{} is one of the shards; choose another folder with --out", out.display());
    }
    let job = Job { shard: None, ..parts[0].manifest.job.clone() };
    let empty = Progress::new(&job.experiment, &Schedule::new(&job.experiment));
    let (mut progress, mut stops) = (empty.clone(), Vec::new());
    for part in &parts {
        for name in job.stream_names() {
            let path = part.path.join(name);
            if part.manifest.files.get(name) != Some(&Mark::of_file(&path, interrupt)?) {
                refuse!("{} is damaged: it does not match the hash in its manifest", path.display());
            }
        }
        let tally = Checkpoint::read(&part.path.join(TALLY))?;
        if tally.job.shard != part.manifest.job.shard || job.difference(&tally.job).is_some() {
            refuse!("{} is from another shard than its manifest", part.path.join(TALLY).display());
        }
        progress.merge(&tally.progress);
        stops.extend(tally.stops);
    }

    let folder = Folder::lock(&out)?;
    let job = job.placed(&out, &job.working_folder(&parts[0].path));
    match folder.prepare(&job, force)? {
        Found::Finished(manifest) => return Ok((out, already_finished(&folder, &manifest, &job)?)),
        // The shards hold all that an unfinished run of the same job has.
        Found::Unfinished(_) => drop(folder.prepare(&job, true)?),
        Found::Nothing => {}
    }
    // This marks the files to come as ours, should the merge be cut short.
    Checkpoint::new(job.clone(), empty).save(&folder)?;
    let mut streams = Streams::open(&folder, &job, &Marks::new(), interrupt)?;
    for stream in &mut streams.0 {
        parts.iter().try_for_each(|part| append(stream, part, interrupt))?;
    }
    let whole = Checkpoint { job, progress, streams: streams.sync()?, stops, complete: true };
    whole.save(&folder)?;
    let results = finish(&folder, &whole, streams)?;
    Ok((out, Ending::Finished { results, was_already: false }))
}

fn append(stream: &mut Stream, part: &Part, interrupt: &Halt) -> Result<()> {
    let path = part.path.join(stream.name);
    let mut to_skip = header(stream.name).len();
    scan(&path, u64::MAX, interrupt, |bytes| {
        let (skipped, rest) = bytes.split_at(to_skip.min(bytes.len()));
        to_skip -= skipped.len();
        stream.append(rest)
    })?;
    Ok(())
}

pub(super) fn shards_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_shard = |entry: &fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        name.starts_with("shard-") && name.contains("-of-") && entry.path().is_dir()
    };
    let entries = fs::read_dir(folder).map_err(|cause| Error::unreadable(folder, &cause))?;
    let mut shards: Vec<PathBuf> = entries.flatten().filter(is_shard).map(|entry| entry.path()).collect();
    shards.sort();
    Ok(shards)
}

fn find_shards(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in paths {
        let inside = shards_in(path)?;
        if inside.is_empty() && !path.join(MANIFEST).exists() && !path.join(CHECKPOINT).exists() {
            refuse!("{} is not a shard's folder and holds none", path.display());
        }
        found.extend(if inside.is_empty() { vec![path.clone()] } else { inside });
    }
    Ok(found)
}

/// Every shard of one job, each once.
fn in_order(paths: Vec<PathBuf>) -> Result<Vec<Part>> {
    let mut parts: BTreeMap<u64, Part> = BTreeMap::new();
    let mut of = 0;
    for path in paths {
        let manifest = Manifest::read(&path)?;
        let Some(shard) = manifest.job.shard else { refuse!("{} is a whole run, not a shard", path.display()) };
        if let Some(first) = parts.values().next() {
            let other_split = (shard.of != of).then(|| format!("it is one of {} shards, not of {of}", shard.of));
            if let Some(difference) = first.manifest.job.difference(&manifest.job).or(other_split) {
                refuse!("{} is from another run than {}: {difference}", path.display(), first.path.display());
            }
        }
        if let Some(twin) = parts.get(&shard.index) {
            refuse!("{shard} is repeated: {} and {}", twin.path.display(), path.display());
        }
        of = shard.of;
        parts.insert(shard.index, Part { path, manifest });
    }
    let missing: Vec<Shard> =
        (0..of).filter(|index| !parts.contains_key(index)).map(|index| Shard { index, of }).collect();
    if !missing.is_empty() {
        refuse!("missing {} of the {of} shards: {}", missing.len(), listed(missing.iter().take(20), "and"));
    }
    Ok(parts.into_values().collect())
}

fn common_parent(parts: &[Part]) -> Result<PathBuf> {
    let parent = |part: &Part| part.path.join("..").canonicalize().ok();
    match parent(&parts[0]) {
        Some(first) if parts.iter().all(|part| parent(part).as_ref() == Some(&first)) => Ok(first),
        _ => refuse!("the shards are in different folders, so say where the whole run goes with --out"),
    }
}
