//! The state of an unfinished run.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{
    Job,
    folder::Folder,
    manifest::{Stop, read_stored},
    stream::{Marks, digest},
};
use crate::{
    arena::Progress,
    error::{Result, refuse},
    experiment::Schedule,
    text::{parse_json, write_json_line},
};

pub(super) const CHECKPOINT: &str = "checkpoint.json";
const FORMAT: u64 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Checkpoint {
    pub(super) job: Job,
    pub(super) progress: Progress,
    /// How much of each growing file goes with that progress.
    pub(super) streams: Marks,
    pub(super) stops: Vec<Stop>,
    /// Whether all games are played, so that the final files may have been begun.
    #[serde(default)]
    pub(super) complete: bool,
}

/// The file: a state under a hash of its exact text.
#[derive(Serialize, Deserialize)]
struct Sealed {
    program: String,
    format: u64,
    sha256: String,
    state: Box<RawValue>,
}

impl Checkpoint {
    pub(super) fn new(job: Job, progress: Progress) -> Self {
        Self { job, progress, streams: Marks::new(), stops: Vec::new(), complete: false }
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let state = serde_json::value::to_raw_value(self).expect("a checkpoint has only text keys");
        let sealed =
            Sealed { program: "cardlab".to_owned(), format: FORMAT, sha256: digest(state.get().as_bytes()), state };
        let mut bytes = Vec::new();
        write_json_line(&sealed, &mut bytes);
        bytes
    }

    pub(super) fn save(&self, folder: &Folder) -> Result<()> {
        folder.write(CHECKPOINT, &self.to_bytes())
    }

    pub(super) fn read(path: &Path) -> Result<Self> {
        read_stored(path, FORMAT, |text| {
            let sealed: Sealed = parse_json(text)?;
            if digest(sealed.state.get().as_bytes()) != sealed.sha256 {
                refuse!("its hash does not match");
            }
            let checkpoint: Self = parse_json(sealed.state.get())?;
            let experiment = &checkpoint.job.experiment;
            checkpoint.job.check()?;
            if !checkpoint.progress.fits(experiment, &Schedule::new(experiment)) {
                refuse!("its tallies do not fit its experiment");
            }
            Ok(checkpoint)
        })
    }
}
