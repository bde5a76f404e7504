//! What shows that an agent is the one that played some stored games.

use std::{
    fs::File,
    io::{self, BufRead, BufReader},
    path::{Path, PathBuf},
};

use sha2::{Digest, Sha256};

use crate::{
    error::{Error, Result},
    text::hex,
};

pub(super) const HASH: &str = "sha256:";

/// What an agent whose code lies outside the program rests on, for
/// [`Definition::identified_by`](crate::Definition::identified_by).
///
/// Stored games are reused only if the agent has the same revision and the same files. Without a
/// revision, they are reused only with [`Tournament::unchanged`](crate::Tournament::unchanged).
///
/// ```
/// use cardlab::{Agent, Card, Definition, Identity, Pishti, Position, Registry, Rng, Tournament};
///
/// struct First;
/// impl Agent<Pishti> for First {
///     fn choose(&mut self, position: &Position<Pishti>, _: &mut Rng) -> Card {
///         position.legal_moves()[0]
///     }
/// }
///
/// let scripted = Definition::new("scripted", 1, "", |_| Ok(First))
///     .identified_by(|_| Ok(Identity::new(Some(3)).source("script", b"play first")));
/// let registry = Registry::new().define(scripted)?;
/// assert!(Tournament::new("pishti", ["scripted", "random"]).hands(2).run(&registry).is_ok());
/// # Ok::<(), cardlab::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Identity {
    pub(super) revision: Option<u32>,
    pub(super) files: Vec<(String, PathBuf)>,
    /// The hash of each source that was given as bytes.
    pub(super) sources: Vec<(String, String)>,
}

impl Identity {
    /// An identity with the revision that the agent declares, if it declares one.
    pub fn new(revision: Option<u32>) -> Self {
        Self { revision, ..Self::default() }
    }

    /// Adds a file, any change to which makes a new agent. The run records its hash under `name`,
    /// which should be the same on every machine.
    pub fn file(mut self, name: impl Into<String>, path: impl Into<PathBuf>) -> Self {
        self.files.push((name.into(), path.into()));
        self
    }

    /// As [`Self::file`], for a file that was loaded earlier and may have been edited since.
    pub fn source(mut self, name: impl Into<String>, bytes: &[u8]) -> Self {
        self.sources.push((name.into(), format!("{HASH}{}", hex(&Sha256::digest(bytes)))));
        self
    }
}

pub(super) fn file_hash(path: &Path) -> Result<String> {
    let hash = || {
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("it is not a plain file"));
        }
        let mut file = BufReader::new(File::open(path)?);
        let mut hasher = Sha256::new();
        while let bytes @ [_, ..] = file.fill_buf()? {
            hasher.update(bytes);
            let read = bytes.len();
            file.consume(read);
        }
        Ok(format!("{HASH}{}", hex(&hasher.finalize())))
    };
    hash().map_err(|cause| Error::unreadable(path, &cause))
}
