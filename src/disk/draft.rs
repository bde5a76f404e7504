//! Replacing a file in one step, so that a reader or a crash never meets half of it.

use std::{
    ffi::OsString,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};

/// Ends the name of any file that is not yet whole.
pub(crate) const PARTIAL: &str = ".partial";

/// The next contents of a file, which go away if they are not committed. The caller holds a lock.
pub(crate) struct Draft {
    file: NamedTempFile,
    path: PathBuf,
}

impl Draft {
    /// The draft of a file always has the same name, so it clears what a killed process left.
    pub(crate) fn of(path: &Path) -> Result<Self> {
        Self::discard(path);
        let mut builder = tempfile::Builder::new();
        let name = hidden_name(path, PARTIAL);
        builder.prefix(&name).rand_bytes(0);
        // Unlike a usual temporary file, one that is made like this is as readable as any other.
        let made = builder.make_in(parent(path), |path| File::create_new(path));
        let file = made.map_err(|cause| Error::unwritable(path, &cause))?;
        Ok(Self { file, path: path.to_owned() })
    }

    pub(super) fn discard(path: &Path) {
        let _ = fs::remove_file(path.with_file_name(hidden_name(path, PARTIAL)));
    }

    pub(crate) fn add(&mut self, bytes: &[u8]) -> Result<()> {
        let written = self.file.as_file().write_all(bytes);
        written.map_err(|cause| Error::unwritable(&self.path, &cause))
    }

    /// Puts the draft in the file's place, with the permissions that the file had.
    pub(crate) fn commit(self) -> Result<()> {
        let Self { file, path } = self;
        if let Some(earlier) = path.symlink_metadata().ok().filter(fs::Metadata::is_file) {
            let _ = file.as_file().set_permissions(earlier.permissions());
        }
        let committed = file.as_file().sync_data().and_then(|()| Ok(file.persist(&path)?));
        committed.map_err(|cause| Error::unwritable(&path, &cause))?;
        sync_name(&path);
        Ok(())
    }
}

/// The file that a user means by a name, which may be a link, even to a file that is not yet there.
pub(crate) fn behind_links(path: &Path) -> PathBuf {
    let followed = || fs::read_link(path).map(|target| parent(path).join(target));
    path.canonicalize().or_else(|_| followed()).unwrap_or_else(|_| path.to_owned())
}

/// The name of a file of ours that goes with the one at `path`.
pub(super) fn hidden_name(path: &Path, suffix: &str) -> OsString {
    let name = path.file_name().unwrap_or_default();
    [".cardlab-".as_ref(), name, suffix.as_ref()].into_iter().collect()
}

pub(super) fn parent(path: &Path) -> PathBuf {
    Path::new(".").join(path.parent().unwrap_or(Path::new("")))
}

pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to).map(|()| sync_name(to))
}

/// Puts a new name on the disk, if the system can: after a power cut, later steps count on it.
fn sync_name(path: &Path) {
    let _ = File::open(parent(path)).and_then(|folder| folder.sync_all());
}
