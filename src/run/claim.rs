//! Whose the files in a folder are. What cardlab cannot prove that it wrote, it never destroys.

use std::{fs, path::Path};

use super::{
    Context,
    checkpoint::{CHECKPOINT, Checkpoint},
    job::Job,
    manifest::{MANIFEST, Manifest},
    stored::is_ours,
};
use crate::{
    agent::Registry,
    disk::{Folder, PARTIAL, rename},
    error::{Error, Result},
    output::{TIMING, report_file_names},
};

/// The run that a folder holds.
pub(super) enum Found {
    Nothing,
    Unfinished(Box<Checkpoint>),
    Finished(Box<Manifest>),
    /// A run whose manifest or checkpoint, named here, cannot be read.
    Damaged(&'static str, Error),
}

/// Whether a folder has the record of a run, finished or not. Someone else's file of that name is
/// refused.
pub(crate) fn holds_a_run(folder: &Path) -> Result<bool> {
    Ok(record_in(folder)?.is_some())
}

pub(crate) fn holds_unfinished_run(folder: &Path) -> bool {
    record_in(folder) == Ok(Some(CHECKPOINT))
}

fn record_in(folder: &Path) -> Result<Option<&'static str>> {
    let is_there = |name: &&str| folder.join(name).symlink_metadata().is_ok();
    let Some(name) = [MANIFEST, CHECKPOINT].into_iter().find(is_there) else { return Ok(None) };
    check_ours(&folder.join(name)).and(Ok(Some(name)))
}

fn check_ours(path: &Path) -> Result<()> {
    if is_ours(path)? { Ok(()) } else { Err(not_ours(path)) }
}

fn not_ours(path: &Path) -> Error {
    Error::bad_input(format!(
        "{} is in the way, and no run here is known to have written it; move it, or choose \
         another folder with --out",
        path.display()
    ))
}

impl Found {
    pub(super) fn in_folder(folder: &Path, registry: &Registry) -> Result<Self> {
        let Some(name) = record_in(folder)? else { return Ok(Self::Nothing) };
        let found = match name {
            MANIFEST => Manifest::read(folder, registry).map(Box::new).map(Self::Finished),
            _ => Checkpoint::read(&folder.join(name), registry).map(Box::new).map(Self::Unfinished),
        };
        Ok(found.unwrap_or_else(|damage| Self::Damaged(name, damage)))
    }

    pub(super) fn job(&self) -> Option<&Job> {
        match self {
            Self::Unfinished(checkpoint) => Some(&checkpoint.job),
            Self::Finished(manifest) => Some(&manifest.job),
            Self::Nothing | Self::Damaged(..) => None,
        }
    }

    /// The files that the run may have written, other than its manifest and checkpoint. Where its
    /// record is damaged, those of `job`, which is to replace it, stand in.
    fn files(&self, job: &Job) -> Vec<String> {
        match self {
            Self::Nothing => Vec::new(),
            Self::Unfinished(checkpoint) if checkpoint.complete => checkpoint.job.file_names(),
            Self::Unfinished(checkpoint) => checkpoint.job.growing_names(),
            Self::Damaged(MANIFEST, _) => job.file_names(),
            Self::Damaged(..) => job.growing_names(),
            Self::Finished(manifest) => {
                let stored = &manifest.job;
                let mut names = Vec::from_iter(manifest.listed().map(|(name, _)| name.clone()));
                if stored.shard.is_none() {
                    names.extend(report_file_names(&stored.experiment));
                    names.push(TIMING.to_owned());
                }
                let names = names.into_iter().flat_map(|name| [format!("{name}{PARTIAL}"), name]);
                names.chain(stored.growing_names()).collect()
            }
        }
    }

    /// Makes sure that `job` would overwrite no file but this run's.
    pub(super) fn check_room(&self, folder: &Folder, job: &Job) -> Result<()> {
        if folder.has(CHECKPOINT) {
            check_ours(&folder.path().join(CHECKPOINT))?;
        }
        let ours = self.files(job);
        match job.file_names().into_iter().find(|name| !ours.contains(name) && folder.has(name)) {
            Some(name) => Err(not_ours(&folder.path().join(name))),
            None => Ok(()),
        }
    }

    /// Removes the run, but for its checkpoint, and sets aside any file that may have been changed
    /// since.
    pub(super) fn clear(&self, folder: &Folder, job: &Job, context: &Context) -> Result<()> {
        for name in self.files(job).iter().map(String::as_str).chain([MANIFEST]) {
            let is_as_written = match self {
                Self::Finished(run) => run.vouches_for(folder.path(), name, context.halt)?,
                Self::Damaged(MANIFEST, _) => name.ends_with(PARTIAL),
                _ => true,
            };
            if is_as_written { folder.remove(name)? } else { folder.set_aside(name, context)? }
        }
        Ok(())
    }
}

/// Moves the run in a folder whole, with any `extra` files, to `replaced/run-N`, and says why. The
/// latest has the highest number. Its record goes last, so a crash leaves a move that can be ended.
pub(crate) fn keep_aside(
    folder: &Folder,
    extra: &[&str],
    why: &str,
    context: &Context,
) -> Result<()> {
    let found = Found::in_folder(folder.path(), context.registry)?;
    let Some(job) = found.job() else { return Ok(()) };
    let mut names = found.files(job);
    names.extend(extra.iter().chain(&[CHECKPOINT]).map(|&name| name.to_owned()));
    let place = place_to_keep(folder, &names);
    for name in names.iter().filter(|name| folder.has(name)) {
        let to = folder.writable(&format!("{place}/{name}"))?;
        let made = fs::create_dir_all(to.parent().unwrap_or(folder.path()));
        made.and_then(|()| rename(&folder.path().join(name), &to))
            .map_err(|cause| Error::unwritable(&to, &cause))?;
    }
    if let Found::Finished(mut manifest) = found {
        manifest.job.exec_folder = manifest.job.exec_folder.map(|way| Path::new("../..").join(way));
        folder.write(&format!("{place}/{MANIFEST}"), &manifest.to_bytes())?;
        folder.remove(MANIFEST)?;
    }
    let kept = folder.path().join(place);
    context.warn(&format!("{why}, so the old run is not reused; it is kept in {}", kept.display()));
    Ok(())
}

/// The N of each `replaced/run-N`.
pub(super) fn kept_runs(folder: &Path) -> impl Iterator<Item = u32> {
    let entries = fs::read_dir(folder.join("replaced")).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.strip_prefix("run-")?.parse().ok())
}

/// The latest folder of kept runs if a move to it is unfinished, or else the next.
fn place_to_keep(folder: &Folder, names: &[String]) -> String {
    let latest = u64::from(kept_runs(folder.path()).max().unwrap_or(1));
    let to_move = names.iter().map(String::as_str).filter(|name| folder.has(name));
    let is_taken = to_move
        .chain([MANIFEST, CHECKPOINT])
        .any(|name| folder.has(&format!("replaced/run-{latest}/{name}")));
    format!("replaced/run-{}", latest + u64::from(is_taken))
}
