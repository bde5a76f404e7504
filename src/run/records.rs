//! The files with a record of each game, which grow during a run: `games.csv` and the log.

use std::{
    fs::{self, File},
    io::{Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use super::{
    digest::{Digest, Digests, Hasher, scan},
    job::{Job, LOG, ROWS},
    spelling::Respelling,
};
use crate::{
    arena::Text,
    disk::{Folder, PARTIAL, rename},
    error::{Error, Result, refuse},
    halt::Halt,
};

/// Starts the name of a copy that no checkpoint may refer to yet.
const STAGED: &str = ".cardlab-";

/// What a file holds before any game.
pub(super) fn header(name: &str) -> &'static [u8] {
    if name == ROWS { Text::ROW_HEADER.as_bytes() } else { b"" }
}

/// The stored records of a shard, of a smaller run, or of an earlier version's checkpoint.
pub(super) struct StoredRecords<'a> {
    pub(super) folder: &'a Path,
    pub(super) job: &'a Job,
    pub(super) digests: &'a Digests,
    pub(super) is_finished: bool,
}

impl StoredRecords<'_> {
    /// Passes the games of one file to `take`, as `job` would write them, and checks its hash.
    pub(super) fn read(
        &self,
        name: &str,
        job: &Job,
        halt: &Halt,
        take: &mut dyn FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let digest = self.digests.get(name);
        let (suffix, limit) = match self.is_finished {
            true => ("", u64::MAX),
            false => (PARTIAL, digest.map_or(0, |digest| digest.bytes)),
        };
        let path = self.folder.join(format!("{name}{suffix}"));
        let mut to_skip = header(name).len();
        let mut respelling = Respelling::new(self.job, job);
        let read = scan(&path, limit, halt, &mut |bytes| {
            let (skipped, rest) = bytes.split_at(to_skip.min(bytes.len()));
            to_skip -= skipped.len();
            if name == LOG { take(&respelling.apply(rest)) } else { take(rest) }
        })?;
        if digest != Some(&read.digest()) {
            refuse!("{} is damaged: it does not match the hash that was recorded", path.display());
        }
        Ok(())
    }
}

struct Record {
    name: &'static str,
    path: PathBuf,
    file: File,
    hasher: Hasher,
}

impl Record {
    fn create(name: &'static str, path: PathBuf) -> Result<Self> {
        let _ = fs::remove_file(&path);
        let file = File::create_new(&path).map_err(|cause| Error::unwritable(&path, &cause))?;
        let mut record = Self { name, path, file, hasher: Hasher::default() };
        record.append(header(name)).and(Ok(record))
    }

    /// Opens the partial file, cut back to what a checkpoint refers to.
    fn reopen(folder: &Folder, name: &'static str, digest: &Digest, halt: &Halt) -> Result<Self> {
        let path = folder.writable(&format!("{name}{PARTIAL}"))?;
        let unwritable = |cause| Error::unwritable(&path, &cause);
        let staged = format!("{STAGED}{name}");
        // The run may have been stopped before a staged copy got its name, or after the whole file
        // did.
        let places = [folder.path().join(&staged), path.clone(), folder.path().join(name)];
        for found in places.into_iter().filter(|place| place.is_file()) {
            let hasher = scan(&found, digest.bytes, halt, &mut |_| Ok(()))?;
            let is_whole = || found.metadata().is_ok_and(|file| file.len() == digest.bytes);
            if hasher.digest() == *digest && (found == path || is_whole()) {
                rename(&found, &path).map_err(unwritable)?;
                folder.remove(&staged)?;
                let mut file = File::options().write(true).open(&path).map_err(unwritable)?;
                file.set_len(digest.bytes).map_err(unwritable)?;
                file.seek(SeekFrom::End(0)).map_err(unwritable)?;
                return Ok(Self { name, path, file, hasher });
            }
        }
        refuse!(
            "{} is missing or damaged, so the run cannot go on from its checkpoint; --force \
             starts it again",
            path.display()
        )
    }

    fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.hasher.add(bytes);
        self.file.write_all(bytes).map_err(|cause| Error::unwritable(&self.path, &cause))
    }
}

/// Those of the files that a job asks for, open for writing.
pub(super) struct Records {
    files: Vec<Record>,
}

impl Records {
    fn new(job: &Job, open: impl Fn(&'static str) -> Result<Record>) -> Result<Self> {
        let files = job.record_names().into_iter().map(open).collect::<Result<_>>()?;
        Ok(Self { files })
    }

    /// The files of a job in its folder, as they were when `digests` were taken, or else new.
    pub(super) fn open(folder: &Folder, job: &Job, digests: &Digests, halt: &Halt) -> Result<Self> {
        Self::new(job, |name| match digests.get(name) {
            Some(digest) => Record::reopen(folder, name, digest, halt),
            None => Record::create(name, folder.writable(&format!("{name}{PARTIAL}"))?),
        })
    }

    /// New files under their final names, in a folder that holds nothing else.
    pub(super) fn scratch(folder: &Path, job: &Job) -> Result<Self> {
        Self::new(job, |name| Record::create(name, folder.join(name)))
    }

    /// New files that `fill` writes, while those that they will replace stay as they are. Save a
    /// checkpoint with their digests, and then [`Self::adopt`] them.
    pub(super) fn stage(
        folder: &Folder,
        job: &Job,
        fill: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<Self> {
        let staged = |name| format!("{STAGED}{name}");
        let created = Self::new(job, |name| Record::create(name, folder.writable(&staged(name))?));
        let filled = created.and_then(|mut records| fill(&mut records).and(Ok(records)));
        filled.inspect_err(|_| {
            job.record_names().into_iter().for_each(|name| drop(folder.remove(&staged(name))))
        })
    }

    pub(super) fn adopt(&mut self) -> Result<()> {
        self.rename(PARTIAL)
    }

    /// Gives the files their final names.
    pub(super) fn complete(mut self) -> Result<()> {
        self.rename("")
    }

    fn rename(&mut self, suffix: &str) -> Result<()> {
        for record in &mut self.files {
            let path = record.path.with_file_name(format!("{}{suffix}", record.name));
            rename(&record.path, &path).map_err(|cause| Error::unwritable(&path, &cause))?;
            record.path = path;
        }
        Ok(())
    }

    pub(super) fn append(&mut self, text: &Text) -> Result<()> {
        self.files.iter_mut().try_for_each(|record| match record.name {
            ROWS => record.append(&text.rows),
            _ => record.append(&text.log),
        })
    }

    pub(super) fn append_stored(
        &mut self,
        source: &StoredRecords,
        job: &Job,
        halt: &Halt,
    ) -> Result<()> {
        self.files.iter_mut().try_for_each(|record| {
            source.read(record.name, job, halt, &mut |bytes| record.append(bytes))
        })
    }

    pub(super) fn digests(&self) -> Digests {
        self.files.iter().map(|record| (record.name.to_owned(), record.hasher.digest())).collect()
    }

    /// Puts all that was appended on the disk, so that a checkpoint can refer to it.
    pub(super) fn sync(&self) -> Result<Digests> {
        for record in &self.files {
            record.file.sync_data().map_err(|cause| Error::unwritable(&record.path, &cause))?;
        }
        Ok(self.digests())
    }
}
