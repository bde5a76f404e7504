//! Keeping other cardlab processes from writing in the same place.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use super::draft::hidden_name;
use crate::error::{Error, Result};

/// A file that is there while it is held. The system frees it if the process is killed.
pub(crate) struct Lock {
    path: PathBuf,
    _file: File,
    /// Some cluster file systems have no locks, and work there is better than none.
    pub(super) unsupported: Option<io::Error>,
}

impl Lock {
    /// Waits for the turn to write one file, for as long as `keep_waiting` does not fail.
    pub(crate) fn on_file(path: &Path, keep_waiting: &dyn Fn() -> Result<()>) -> Result<Self> {
        loop {
            match Self::take(&path.with_file_name(hidden_name(path, ".lock"))) {
                Err(cause) if cause.kind() == io::ErrorKind::ResourceBusy => keep_waiting()?,
                taken => return taken.map_err(|cause| Error::unwritable(path, &cause)),
            }
            thread::sleep(Duration::from_millis(50));
        }
    }

    /// Fails with `ResourceBusy` if another process has it.
    pub(super) fn take(path: &Path) -> io::Result<Self> {
        loop {
            let file = File::options().write(true).create(true).truncate(false).open(path)?;
            let unsupported = match file.try_lock() {
                Ok(()) if !is_at(&file, path) => continue,
                Ok(()) => None,
                Err(TryLockError::WouldBlock) => return Err(io::ErrorKind::ResourceBusy.into()),
                Err(TryLockError::Error(cause)) => Some(cause),
            };
            return Ok(Self { path: path.to_owned(), _file: file, unsupported });
        }
    }
}

/// The last holder has removed the file, and a lock on a file that has gone is worth nothing.
fn is_at(file: &File, path: &Path) -> bool {
    let ours = file.try_clone().and_then(same_file::Handle::from_file);
    same_file::Handle::from_path(path).is_ok_and(|there| ours.ok().is_none_or(|ours| ours == there))
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
