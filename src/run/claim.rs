//! Whose the files in a folder are. What cardlab cannot prove that it wrote, it never destroys.

use std::path::Path;

use super::{
    Context,
    checkpoint::{CHECKPOINT, Checkpoint},
    job::Job,
    manifest::{MANIFEST, Manifest},
    stored::is_ours,
};
use crate::{
    disk::{Folder, PARTIAL},
    error::{Error, Result},
    output::{TIMING, report_file_names},
};

pub(super) const ADVICE: &str = "Choose another folder with --out, or add --force to replace what cardlab wrote there.";

/// The run that a folder holds.
pub(super) enum Found {
    Nothing,
    Unfinished(Box<Checkpoint>),
    Finished(Box<Manifest>),
    /// A run whose manifest or checkpoint, named here, cannot be read.
    Damaged(&'static str, Error),
}

/// Whether a folder has the record of a run, finished or not. Someone else's file of that name is refused.
pub(crate) fn holds_a_run(folder: &Path) -> Result<bool> {
    Ok(record_in(folder)?.is_some())
}

fn record_in(folder: &Path) -> Result<Option<&'static str>> {
    match [MANIFEST, CHECKPOINT].into_iter().find(|name| folder.join(name).symlink_metadata().is_ok()) {
        Some(name) if !is_ours(&folder.join(name))? => Err(not_ours(&folder.join(name))),
        name => Ok(name),
    }
}

fn not_ours(path: &Path) -> Error {
    Error::bad_input(format!(
        "{} is in the way, and no run here is known to have written it; move it, or choose another folder with --out",
        path.display()
    ))
}

/// What makes the job that is stored in the folder `there` another than `job`, in the folder `here`.
pub(super) fn difference(
    (job, here): (&Job, &Path),
    (stored, there): (&Job, &Path),
    context: &Context,
) -> Option<String> {
    let other_shard = (stored.shard != job.shard).then(|| "it is another shard".to_owned());
    let homes = stored.exec_folder(there).zip(job.exec_folder(here)).filter(|(there, here)| there != here);
    let other_programs = homes.map(|(there, _)| format!("its programs are those in {}", there.display()));
    job.difference(stored, context.registry).or(other_shard).or(other_programs)
}

impl Found {
    pub(super) fn in_folder(folder: &Folder) -> Result<Self> {
        let Some(name) = record_in(folder.path())? else { return Ok(Self::Nothing) };
        let found = match name {
            MANIFEST => Manifest::read(folder.path()).map(Box::new).map(Self::Finished),
            _ => Checkpoint::read(&folder.path().join(name)).map(Box::new).map(Self::Unfinished),
        };
        Ok(found.unwrap_or_else(|damage| Self::Damaged(name, damage)))
    }

    /// Refuses unless it is nothing, or earlier work on this same job.
    pub(super) fn check_same(&self, folder: &Folder, job: &Job, context: &Context) -> Result<()> {
        let stored = match self {
            Self::Nothing => return Ok(()),
            Self::Damaged(_, damage) => return Err(damage.clone().hint(ADVICE)),
            Self::Unfinished(checkpoint) => &checkpoint.job,
            Self::Finished(manifest) => &manifest.job,
        };
        let path = folder.path();
        let Some(why) = difference((job, path), (stored, path), context) else { return Ok(()) };
        let error = Error::bad_input(format!("{} holds a different run: {why}", path.display()));
        let is_start =
            job.cut_to(stored).is_some_and(|cut| difference((&cut, path), (stored, path), context).is_none());
        Err(if is_start { error.hint("Add --extend to go on from it.") } else { error }.hint(ADVICE))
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
                let mut names: Vec<String> = manifest.listed().map(|(name, _)| name.clone()).collect();
                if stored.shard.is_none() {
                    names.extend(report_file_names(&stored.experiment).into_iter().chain([TIMING.to_owned()]));
                }
                let names = names.into_iter().flat_map(|name| [format!("{name}{PARTIAL}"), name]);
                names.chain(stored.growing_names()).collect()
            }
        }
    }

    /// Makes sure that `job` would overwrite no file but this run's.
    pub(super) fn check_room(&self, folder: &Folder, job: &Job) -> Result<()> {
        if folder.has(CHECKPOINT) && !is_ours(&folder.path().join(CHECKPOINT))? {
            return Err(not_ours(&folder.path().join(CHECKPOINT)));
        }
        let ours = self.files(job);
        match job.file_names().into_iter().find(|name| !ours.contains(name) && folder.has(name)) {
            Some(name) => Err(not_ours(&folder.path().join(name))),
            None => Ok(()),
        }
    }

    /// Removes the run, but for its checkpoint, and sets aside any file that may have been changed since.
    pub(super) fn clear(&self, folder: &Folder, job: &Job, context: &Context) -> Result<()> {
        for name in self.files(job).iter().map(String::as_str).chain([MANIFEST]) {
            let is_as_written = match self {
                Self::Finished(manifest) => manifest.vouches_for(folder.path(), name, context.halt)?,
                Self::Damaged(MANIFEST, _) => name.ends_with(PARTIAL),
                _ => true,
            };
            if is_as_written { folder.remove(name)? } else { folder.set_aside(name, context)? }
        }
        Ok(())
    }
}
