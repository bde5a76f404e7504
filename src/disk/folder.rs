//! Writing to a folder that one command has to itself.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use super::{
    draft::{Draft, PARTIAL, parent, rename},
    lock::Lock,
};
use crate::error::{Error, Result, refuse};

const LOCK: &str = ".cardlab-lock";
/// Where a file goes that has to make room, if it is not known to be cardlab's own.
const SET_ASIDE: &str = "replaced";

/// Whoever shows warnings to the user.
pub(crate) trait Warn {
    fn warn(&self, text: &str);
}

/// A folder that no other cardlab is writing to.
pub(crate) struct Folder {
    path: PathBuf,
    /// Or why the folder can only be read.
    lock: Result<Lock>,
}

impl Folder {
    pub(crate) fn lock(path: &Path, user: &dyn Warn) -> Result<Self> {
        let place = path.display();
        let unusable = |cause: io::Error| {
            let error = Error::bad_input(format!("cannot use the folder {place}: {cause}"));
            if cause.kind() == io::ErrorKind::StorageFull {
                error.into_failure()
            } else {
                error.or_shortage(&cause)
            }
        };
        fs::create_dir_all(path).map_err(unusable)?;
        let lock = Lock::take(&path.join(LOCK));
        match &lock {
            Err(cause) if cause.kind() == io::ErrorKind::ResourceBusy => {
                refuse!("another cardlab process is running in {place}")
            }
            Ok(Lock { unsupported: Some(cause), .. }) => {
                user.warn(&format!("cannot lock {place}: {cause}"))
            }
            _ => {}
        }
        Ok(Self { path: path.to_owned(), lock: lock.map_err(unusable) })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        exists(&self.path.join(name))
    }

    /// Removes what killed processes left half written, and says whether that was all there was.
    pub(crate) fn sweep(&self) -> Result<bool> {
        self.writable(LOCK)?;
        let entries =
            fs::read_dir(&self.path).map_err(|cause| Error::unreadable(&self.path, &cause))?;
        let mut is_empty = true;
        for entry in entries.flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_draft = name.starts_with('.') && name.ends_with(PARTIAL);
            is_empty &= name == LOCK || (is_draft && fs::remove_file(entry.path()).is_ok());
        }
        Ok(is_empty)
    }

    /// The path of a file that is about to be changed.
    pub(crate) fn writable(&self, name: &str) -> Result<PathBuf> {
        self.lock.as_ref().map(|_| self.path.join(name)).map_err(Error::clone)
    }

    pub(crate) fn draft(&self, name: &str) -> Result<Draft> {
        let path = self.writable(name)?;
        fs::create_dir_all(parent(&path)).map_err(|cause| Error::unwritable(&path, &cause))?;
        Draft::of(&path)
    }

    pub(crate) fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let mut draft = self.draft(name)?;
        draft.add(bytes)?;
        draft.commit()
    }

    /// Removes a file, and any draft of it.
    pub(crate) fn remove(&self, name: &str) -> Result<()> {
        let path = self.writable(name)?;
        Draft::discard(&path);
        match fs::remove_file(&path) {
            Err(cause) if self.has(name) => Err(Error::unwritable(&path, &cause)),
            _ => Ok(()),
        }
    }

    pub(crate) fn set_aside(&self, name: &str, user: &dyn Warn) -> Result<()> {
        if self.has(name) {
            self.writable(name)?;
        }
        set_aside(&self.path, Path::new(name), user)
    }
}

/// A folder that goes away when it is dropped.
pub(crate) fn scratch_folder() -> Result<tempfile::TempDir> {
    tempfile::tempdir().map_err(|cause| Error::unwritable(&std::env::temp_dir(), &cause))
}

fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Moves a file of `folder` out of the way, if it is there, and says where to.
pub(crate) fn set_aside(folder: &Path, name: &Path, user: &dyn Warn) -> Result<()> {
    let from = folder.join(name);
    if !exists(&from) {
        return Ok(());
    }
    let aside = folder.join(SET_ASIDE);
    let numbered = (2..).map(|number| aside.join(number.to_string()).join(name));
    let mut places = [aside.join(name)].into_iter().chain(numbered);
    let to = places.find(|path| !exists(path)).unwrap_or_default();
    let moved = fs::create_dir_all(parent(&to)).and_then(|()| rename(&from, &to));
    moved.map_err(|cause| Error::unwritable(&to, &cause))?;
    let from = from.display();
    user.warn(&format!("{from} may hold work of yours, so it is kept as {}", to.display()));
    Ok(())
}
