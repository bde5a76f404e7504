//! A folder of files that are worked out from others, and may be written again.

use std::path::Path;

use super::{
    Context,
    claim::holds_a_run,
    digest::{Digest, Digests},
    stored::{read_stored, seal, unseal},
};
use crate::{
    disk::Folder,
    error::{Result, refuse},
};

/// The hash of each file that was written.
const RECORD: &str = ".cardlab-written.json";

/// Writes each name's text. Of what is there, it replaces only what it wrote and nobody has changed.
/// With `is_whole`, the other files that it wrote there go too.
pub(crate) fn write_derived(
    path: &Path,
    files: &[(String, String)],
    is_whole: bool,
    context: &Context,
) -> Result<()> {
    if holds_a_run(path)? {
        refuse!("{} holds a run; choose another folder with --out", path.display());
    }
    let folder = Folder::lock(path, context)?;
    let mut record: Digests = read_stored(&path.join(RECORD), unseal).unwrap_or_default();
    let is_as = |digest: Option<&Digest>, name: &str| {
        digest.map_or(Ok(false), |digest| digest.matches(&path.join(name), context.halt))
    };
    let is_inside = |name: &str| Path::new(name).is_relative() && !name.contains("..");
    let mut outdated: Vec<String> = record.keys().cloned().collect();
    outdated.retain(|name| is_whole && is_inside(name));
    outdated.retain(|name| files.iter().all(|(other, _)| other != name));
    for name in outdated {
        if is_as(record.remove(&name).as_ref(), &name)? {
            folder.remove(&name)?;
        }
    }
    for (name, text) in files {
        let digest = Digest::of(text.as_bytes());
        if !is_as(Some(&digest), name)? && !is_as(record.get(name), name)? {
            folder.set_aside(name, context)?;
        }
        folder.write(name, text.as_bytes())?;
        record.insert(name.clone(), digest);
    }
    folder.write(RECORD, &seal(&record))
}
