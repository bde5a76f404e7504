//! The sizes and hashes that guard a run's files.

use std::{collections::BTreeMap, fs::File, io::Read, path::Path};

use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

use crate::{
    error::{Error, Result},
    halt::Halt,
    text::hex,
};

/// SHA-256, as `sha256sum` prints it.
pub(crate) fn sha256(bytes: &[u8]) -> String {
    Digest::of(bytes).sha256
}

/// A length and a hash.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Digest {
    pub(super) bytes: u64,
    pub(crate) sha256: String,
}

/// By the name of the file.
pub(super) type Digests = BTreeMap<String, Digest>;

/// Takes the [`Digest`] of bytes as they pass.
#[derive(Clone, Default)]
pub(crate) struct Hasher {
    state: Sha256,
    bytes: u64,
}

impl Hasher {
    pub(crate) fn add(&mut self, bytes: &[u8]) {
        self.state.update(bytes);
        self.bytes += bytes.len() as u64;
    }

    pub(crate) fn digest(&self) -> Digest {
        let sha256 = hex(&self.state.clone().finalize());
        Digest { bytes: self.bytes, sha256 }
    }
}

impl Digest {
    pub(super) fn of(bytes: &[u8]) -> Self {
        let mut hasher = Hasher::default();
        hasher.add(bytes);
        hasher.digest()
    }

    /// Whether there is a file at `path` with just these bytes.
    pub(super) fn matches(&self, path: &Path, halt: &Halt) -> Result<bool> {
        let has_size = path.metadata().is_ok_and(|file| file.is_file() && file.len() == self.bytes);
        Ok(has_size && scan(path, u64::MAX, halt, &mut |_| Ok(()))?.digest() == *self)
    }
}

/// Passes the first `limit` bytes of a file to `take`, piece by piece, and hashes them.
pub(crate) fn scan(
    path: &Path,
    limit: u64,
    halt: &Halt,
    take: &mut dyn FnMut(&[u8]) -> Result<()>,
) -> Result<Hasher> {
    let unreadable = |cause| Error::unreadable(path, &cause);
    let mut file = File::open(path).map_err(unreadable)?.take(limit);
    let mut hasher = Hasher::default();
    let mut buffer = vec![0; 1 << 18];
    while !halt.is_raised() {
        let read = file.read(&mut buffer).map_err(unreadable)?;
        if read == 0 {
            return Ok(hasher);
        }
        hasher.add(&buffer[..read]);
        take(&buffer[..read])?;
    }
    Err(Error::interrupted("interrupted; the same command goes on"))
}
