//! The files that grow during a run, and the hashes that guard them.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Job, folder::Folder};
use crate::{
    arena::Text,
    error::{Error, Result, refuse},
    halt::Halt,
};

pub(super) const ROWS: &str = "games.csv";
pub(super) const LOG: &str = "log.jsonl";
/// Ends the name of any file that is not yet whole.
pub(super) const PARTIAL: &str = ".partial";

fn hex(hasher: Sha256) -> String {
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// SHA-256, as `sha256sum` prints it.
pub(super) fn digest(bytes: &[u8]) -> String {
    hex(Sha256::new_with_prefix(bytes))
}

/// A length and a hash.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Mark {
    pub(super) bytes: u64,
    pub(super) sha256: String,
}

pub(super) type Marks = BTreeMap<String, Mark>;

/// Takes the [`Mark`] of bytes as they pass.
#[derive(Clone, Default)]
pub(super) struct Marker {
    hasher: Sha256,
    bytes: u64,
}

impl Marker {
    pub(super) fn add(&mut self, bytes: &[u8]) {
        self.hasher.update(bytes);
        self.bytes += bytes.len() as u64;
    }

    pub(super) fn mark(&self) -> Mark {
        Mark { bytes: self.bytes, sha256: hex(self.hasher.clone()) }
    }
}

impl Mark {
    pub(super) fn of_file(path: &Path, interrupt: &Halt) -> Result<Self> {
        Ok(scan(path, u64::MAX, interrupt, |_| Ok(()))?.mark())
    }

    pub(super) fn of(bytes: &[u8]) -> Self {
        Self { bytes: bytes.len() as u64, sha256: digest(bytes) }
    }
}

/// Passes the first `limit` bytes of a file to `take`, piece by piece, and returns their marker.
pub(super) fn scan(
    path: &Path,
    limit: u64,
    interrupt: &Halt,
    mut take: impl FnMut(&[u8]) -> Result<()>,
) -> Result<Marker> {
    let unreadable = |cause| Error::unreadable(path, &cause);
    let mut file = File::open(path).map_err(unreadable)?.take(limit);
    let (mut marker, mut buffer) = (Marker::default(), vec![0; 1 << 18]);
    while !interrupt.is_raised() {
        let read = file.read(&mut buffer).map_err(unreadable)?;
        if read == 0 {
            return Ok(marker);
        }
        marker.add(&buffer[..read]);
        take(&buffer[..read])?;
    }
    Err(Error::interrupted("interrupted; the same command goes on"))
}

/// What a stream holds before any game.
pub(super) fn header(name: &str) -> &'static [u8] {
    if name == ROWS { Text::ROW_HEADER.as_bytes() } else { b"" }
}

pub(super) fn part_of<'a>(name: &str, text: &'a Text) -> &'a [u8] {
    if name == ROWS { &text.rows } else { &text.log }
}

pub(super) struct Stream {
    pub(super) name: &'static str,
    path: PathBuf,
    file: File,
    marker: Marker,
}

impl Stream {
    /// Opens the partial file, cut back to `mark` if there is one, and otherwise new.
    fn open(folder: &Folder, name: &'static str, mark: Option<&Mark>, interrupt: &Halt) -> Result<Self> {
        let (whole, path) = (folder.path().join(name), folder.path().join(format!("{name}{PARTIAL}")));
        let unwritable = |cause: io::Error| Error::unwritable(&path, &cause);
        let mut marker = Marker::default();
        if let Some(mark) = mark {
            // The run may have been stopped between naming this file and writing its manifest.
            if !path.exists() && whole.exists() {
                fs::rename(&whole, &path).map_err(unwritable)?;
            }
            if path.exists() {
                marker = scan(&path, mark.bytes, interrupt, |_| Ok(()))?;
            }
            if marker.mark() != *mark {
                refuse!(
                    "{} is missing or damaged, so the run cannot go on from its checkpoint; --force starts it again",
                    path.display()
                );
            }
        }
        let mut file = File::options().write(true).create(true).truncate(false).open(&path).map_err(unwritable)?;
        file.set_len(marker.bytes).and_then(|()| file.seek(SeekFrom::End(0))).map_err(unwritable)?;
        let mut stream = Self { name, path, file, marker };
        if mark.is_none() {
            stream.append(header(name))?;
        }
        Ok(stream)
    }

    pub(super) fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.marker.add(bytes);
        self.file.write_all(bytes).map_err(|cause| Error::unwritable(&self.path, &cause))
    }
}

pub(super) struct Streams(pub(super) Vec<Stream>);

impl Streams {
    pub(super) fn open(folder: &Folder, job: &Job, marks: &Marks, interrupt: &Halt) -> Result<Self> {
        let open = |name| Stream::open(folder, name, marks.get(name), interrupt);
        job.stream_names().into_iter().map(open).collect::<Result<_>>().map(Self)
    }

    pub(super) fn append(&mut self, text: &Text) -> Result<()> {
        self.0.iter_mut().try_for_each(|stream| stream.append(part_of(stream.name, text)))
    }

    /// Puts all that was appended on the disk, so that a checkpoint can refer to it.
    pub(super) fn sync(&self) -> Result<Marks> {
        let sync = |stream: &Stream| {
            stream.file.sync_data().map_err(|cause| Error::unwritable(&stream.path, &cause))?;
            Ok((stream.name.to_owned(), stream.marker.mark()))
        };
        self.0.iter().map(sync).collect()
    }

    /// Gives the files their final names.
    pub(super) fn complete(self) -> Result<()> {
        self.0.into_iter().try_for_each(|Stream { name, path, file, .. }| {
            drop(file);
            fs::rename(&path, path.with_file_name(name)).map_err(|cause| Error::unwritable(&path, &cause))
        })
    }
}
