//! Writing to a run's folder: one process at a time, and whole files or none.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
};

use super::Context;
use crate::error::{Error, Result, refuse};

/// Ends the name of any file that is not yet whole.
pub(super) const PARTIAL: &str = ".partial";
const LOCK: &str = ".cardlab-lock";
/// Where a file goes that has to make room, if it is not known to be cardlab's own.
const SET_ASIDE: &str = "replaced";

/// A folder that no other cardlab is writing to. The system frees the lock if the process is killed.
pub(crate) struct Folder {
    path: PathBuf,
    /// Or why the folder can only be read.
    lock: Result<File>,
}

impl Folder {
    pub(crate) fn lock(path: &Path, context: &Context) -> Result<Self> {
        let unusable = |cause: io::Error| {
            let error = Error::bad_input(format!("cannot use the folder {}: {cause}", path.display()));
            if cause.kind() == io::ErrorKind::StorageFull { error.into_failure() } else { error.or_shortage(&cause) }
        };
        fs::create_dir_all(path).map_err(unusable)?;
        let lock = File::options().write(true).create(true).truncate(false).open(path.join(LOCK)).map_err(unusable);
        match lock.as_ref().map(File::try_lock) {
            // The lock file goes when its holder ends, and a lock on a file that has gone is worth nothing.
            Ok(Ok(())) if !path.join(LOCK).exists() => return Self::lock(path, context),
            Ok(Ok(())) | Err(_) => {}
            Ok(Err(TryLockError::WouldBlock)) => refuse!("another cardlab process is running in {}", path.display()),
            // Some cluster file systems have no locks, and a run there is better than none.
            Ok(Err(TryLockError::Error(cause))) => context.warn(&format!("cannot lock {}: {cause}", path.display())),
        }
        Ok(Self { path: path.to_owned(), lock })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.path.join(name).symlink_metadata().is_ok()
    }

    /// The path of a file that is about to be changed.
    pub(crate) fn writable(&self, name: &str) -> Result<PathBuf> {
        self.lock.as_ref().map(|_| self.path.join(name)).map_err(Error::clone)
    }

    /// Replaces a file in one step, so that a reader or a crash never meets half of it.
    pub(super) fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let (path, partial) = (self.writable(name)?, self.path.join(format!("{name}{PARTIAL}")));
        let write = || {
            fs::create_dir_all(path.parent().unwrap_or(&self.path))?;
            // If a link was left here, writing through it would change some other file.
            let _ = fs::remove_file(&partial);
            let mut file = File::create_new(&partial)?;
            file.write_all(bytes)?;
            file.sync_data()?;
            rename(&partial, &path)
        };
        write().map_err(|cause| {
            let _ = fs::remove_file(&partial);
            Error::unwritable(&path, &cause)
        })
    }

    pub(crate) fn remove(&self, name: &str) -> Result<()> {
        let path = self.writable(name)?;
        match fs::remove_file(&path) {
            Err(cause) if self.has(name) => Err(Error::unwritable(&path, &cause)),
            _ => Ok(()),
        }
    }

    /// Moves a file out of the way, if it is there, and says where to.
    pub(crate) fn set_aside(&self, name: &str, context: &Context) -> Result<()> {
        if !self.has(name) {
            return Ok(());
        }
        let numbered = (2..).map(|number| format!("{SET_ASIDE}/{number}/{name}"));
        let free = [format!("{SET_ASIDE}/{name}")].into_iter().chain(numbered).find(|name| !self.has(name));
        let (from, to) = (self.writable(name)?, self.path.join(free.unwrap_or_default()));
        fs::create_dir_all(to.parent().unwrap_or(&self.path))
            .and_then(|()| rename(&from, &to))
            .map_err(|cause| Error::unwritable(&to, &cause))?;
        context.warn(&format!("{} may hold work of yours, so it is kept as {}", from.display(), to.display()));
        Ok(())
    }
}

/// Renames a file, and puts the new name on the disk: after a power cut, later steps count on it.
pub(super) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)?;
    // Not every system can sync a folder.
    if let Some(folder) = to.parent().and_then(|folder| File::open(Path::new(".").join(folder)).ok()) {
        let _ = folder.sync_all();
    }
    Ok(())
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = self.remove(LOCK);
    }
}
