//! The one way in which files are written: whole or not at all, by one process at a time, and with
//! whatever is in the way kept aside.

mod draft;
mod folder;
mod lock;

pub(crate) use draft::{Draft, PARTIAL, behind_links, rename};
pub(crate) use folder::{Folder, Warn, scratch_folder, set_aside};
pub(crate) use lock::Lock;
