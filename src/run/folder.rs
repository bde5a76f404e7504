//! A run's folder: one process at a time, whole files or none, and nothing of the user's lost.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
};

use super::{
    Job,
    checkpoint::{CHECKPOINT, Checkpoint},
    manifest::{MANIFEST, Manifest, is_foreign},
    stream::PARTIAL,
};
use crate::error::{Error, Result, refuse};

const LOCK: &str = ".cardlab-lock";
const ADVICE: &str = "Choose another folder with --out, or add --force to replace what cardlab wrote there.";

/// A folder that no other cardlab is writing to. The system frees the lock if the process is killed.
pub(super) struct Folder {
    path: PathBuf,
    _lock: File,
}

pub(super) enum Found {
    Nothing,
    Unfinished(Box<Checkpoint>),
    Finished(Box<Manifest>),
}

impl Found {
    /// The files that it may have written.
    fn files(&self) -> Vec<String> {
        match self {
            Self::Nothing => Vec::new(),
            Self::Unfinished(checkpoint) if checkpoint.complete => checkpoint.job.file_names(),
            Self::Unfinished(checkpoint) => checkpoint.job.partial_names(),
            Self::Finished(manifest) => manifest.job.file_names(),
        }
    }
}

impl Folder {
    pub(super) fn lock(path: &Path) -> Result<Self> {
        let unusable = |cause: io::Error| {
            let error = Error::bad_input(format!("cannot use the folder {}: {cause}", path.display()));
            if cause.kind() == io::ErrorKind::StorageFull { error.into_failure() } else { error }
        };
        fs::create_dir_all(path).map_err(unusable)?;
        let lock = File::options().write(true).create(true).truncate(false).open(path.join(LOCK)).map_err(unusable)?;
        match lock.try_lock() {
            // The lock file goes when its holder ends, and a lock on a file that has gone is worth nothing.
            Ok(()) if !path.join(LOCK).exists() => return Self::lock(path),
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => refuse!("another cardlab process is running in {}", path.display()),
            // Some cluster file systems have no locks, and a run there is better than none.
            Err(TryLockError::Error(cause)) => {
                super::meter::note(&format!("warning: cannot lock {}: {cause}", path.display()))
            }
        }
        Ok(Self { path: path.to_owned(), _lock: lock })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Replaces a file in one step, so that a reader or a crash never meets half of it.
    pub(super) fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let (path, partial) = (self.path.join(name), self.path.join(format!("{name}{PARTIAL}")));
        let write = || {
            fs::create_dir_all(path.parent().unwrap_or(&self.path))?;
            let mut file = File::create(&partial)?;
            file.write_all(bytes)?;
            file.sync_data()?;
            fs::rename(&partial, &path)
        };
        write().map_err(|cause| {
            let _ = fs::remove_file(&partial);
            Error::unwritable(&path, &cause)
        })
    }

    pub(super) fn remove(&self, name: &str) -> Result<()> {
        let path = self.path.join(name);
        match fs::remove_file(&path) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::unwritable(&path, &cause)),
            _ => Ok(()),
        }
    }

    /// Finds this job's earlier work, or makes sure that the job would overwrite nothing.
    pub(super) fn prepare(&self, job: &Job, force: bool) -> Result<Found> {
        for name in [MANIFEST, CHECKPOINT] {
            if is_foreign(&self.path.join(name)) {
                return Err(self.not_ours(name));
            }
        }
        let (ours, found) = match self.survey() {
            Ok(found) => (found.files(), found),
            Err(damage) if !force => return Err(damage.hint(ADVICE)),
            // The record of what was written is lost, so only what this job writes is replaced.
            Err(_) => (job.file_names(), Found::Nothing),
        };
        let found = if force { Found::Nothing } else { self.check_same(job, found)? };
        let is_in_the_way = |name: &String| !ours.contains(name) && self.path.join(name).symlink_metadata().is_ok();
        if let Some(name) = job.file_names().into_iter().find(is_in_the_way) {
            return Err(self.not_ours(&name));
        }
        if force {
            ours.iter().map(String::as_str).chain([CHECKPOINT, MANIFEST]).try_for_each(|name| self.remove(name))?;
        }
        Ok(found)
    }

    fn not_ours(&self, name: &str) -> Error {
        let path = self.path.join(name);
        Error::bad_input(format!(
            "{} is in the way, and no run here wrote it; move it, or choose another folder with --out",
            path.display()
        ))
    }

    fn survey(&self) -> Result<Found> {
        Ok(if self.path.join(MANIFEST).exists() {
            Found::Finished(Box::new(Manifest::read(&self.path)?))
        } else if self.path.join(CHECKPOINT).exists() {
            Found::Unfinished(Box::new(Checkpoint::read(&self.path.join(CHECKPOINT))?))
        } else {
            Found::Nothing
        })
    }

    fn check_same(&self, job: &Job, found: Found) -> Result<Found> {
        let stored = match &found {
            Found::Nothing => return Ok(found),
            Found::Unfinished(checkpoint) => checkpoint.job.clone(),
            // It does no harm if a finished run has more records than were asked for.
            Found::Finished(manifest) => Job {
                per_game: manifest.job.per_game && job.per_game,
                log: manifest.job.log && job.log,
                ..manifest.job.clone()
            },
        };
        let other_shard = (stored.shard != job.shard).then(|| "it is another shard".to_owned());
        let homes =
            stored.exec_folder(&self.path).zip(job.exec_folder(&self.path)).filter(|(there, here)| there != here);
        let other_programs = homes.map(|(there, _)| format!("its programs are those in {}", there.display()));
        if let Some(difference) = job.difference(&stored).or(other_shard).or(other_programs) {
            refuse!("{} holds a different run: {difference}\n{ADVICE}", self.path.display());
        }
        if let Found::Finished(_) = found {
            self.remove(CHECKPOINT)?;
        }
        Ok(found)
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = fs::remove_file(self.path.join(LOCK));
    }
}
