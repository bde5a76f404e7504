//! The two files of a review, which replace only what an earlier review wrote and nobody has
//! changed.
//!
//! The page ends with a seal that holds the hashes of the sheet and of the page before it.

use std::{fs, path::Path};

use crate::{
    disk::{Draft, Folder},
    error::{Result, refuse},
    halt::Halt,
    run::{Context, Hasher, scan, sha256},
};

pub(crate) const SHEET: &str = "review.csv";
pub(crate) const PAGE: &str = "review.html";
const SEAL: &str = "\n<!-- cardlab review, format 1: ";
/// No page of ours is longer.
const PAGE_LIMIT: u64 = 1 << 28;

fn seal(sheet_hash: &str, page: &str) -> String {
    format!("{SEAL}{sheet_hash} {} -->\n", sha256(page.as_bytes()))
}

/// The names in the folder that a review would take, and that are not as one left them.
fn foreign(folder: &Folder) -> Vec<&'static str> {
    let size = |name| {
        let file = folder.path().join(name).symlink_metadata().ok()?;
        file.is_file().then_some(file.len())
    };
    let vouched_hash = || {
        size(PAGE).filter(|&size| size <= PAGE_LIMIT)?;
        let text = fs::read_to_string(folder.path().join(PAGE)).ok()?;
        let (page, rest) = text.rsplit_once(SEAL)?;
        let (hash, _) = rest.split_once(' ')?;
        (text[page.len()..] == seal(hash, page)).then(|| hash.to_owned())
    };
    let sheet_hash = || {
        let scanned = scan(&folder.path().join(SHEET), size(SHEET)?, &Halt::new(), &mut |_| Ok(()));
        scanned.ok().map(|hasher| hasher.digest().sha256)
    };
    let vouched = vouched_hash();
    let ours = [(PAGE, vouched.is_some()), (SHEET, vouched.is_some() && vouched == sheet_hash())];
    let others = ours.into_iter().filter(|&(name, is_ours)| !is_ours && folder.has(name));
    others.map(|(name, _)| name).collect()
}

pub(super) struct Files {
    /// Before the folder, so that it is gone before the lock is.
    sheet: Draft,
    folder: Folder,
    hasher: Hasher,
}

impl Files {
    pub(super) fn claim(path: &Path, context: &Context) -> Result<Self> {
        let folder = Folder::lock(path, context)?;
        if let Some(name) = foreign(&folder).first() {
            refuse!(
                "{} is in the way, and is not known to be as a review left it; move it, or choose \
                 another folder with --out",
                path.join(name).display()
            );
        }
        Ok(Self { sheet: folder.draft(SHEET)?, folder, hasher: Hasher::default() })
    }

    pub(super) fn add_rows(&mut self, rows: &str) -> Result<()> {
        self.hasher.add(rows.as_bytes());
        self.sheet.add(rows.as_bytes())
    }

    /// Puts both files in place. One that was changed meanwhile is set aside, as is any that an
    /// unfinished review would replace.
    pub(super) fn finish(self, page: &str, is_complete: bool, context: &Context) -> Result<()> {
        let Self { folder, sheet, hasher } = self;
        let mut sealed = folder.draft(PAGE)?;
        sealed.add([page, &seal(&hasher.digest().sha256, page)].concat().as_bytes())?;
        for name in if is_complete { foreign(&folder) } else { vec![PAGE, SHEET] } {
            folder.set_aside(name, context)?;
        }
        // In this order, a crash leaves no file that the next review would take for a stranger's.
        let _ = fs::remove_file(folder.path().join(SHEET));
        sealed.commit()?;
        sheet.commit()
    }
}
