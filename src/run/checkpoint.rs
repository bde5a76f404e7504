//! The state of an unfinished run.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{
    digest::Digests,
    job::Job,
    stored::{read_stored, seal, unseal},
};
use crate::{
    agent::Registry,
    arena::Progress,
    disk::Folder,
    error::{Error, Result, refuse},
    experiment::Schedule,
    game::GameKind,
};

pub(super) const CHECKPOINT: &str = "checkpoint.json";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Checkpoint {
    pub(super) job: Job,
    pub(super) progress: Progress,
    /// How much of each growing file goes with that progress.
    #[serde(rename = "streams")]
    pub(super) records: Digests,
    pub(super) stops: Vec<Stop>,
    /// Whether all games are played, so that the final files may have been begun.
    #[serde(default)]
    pub(super) complete: bool,
}

/// A fault that stopped the run, which went on once the agent was mended.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Stop {
    after_games: u64,
    fault: String,
}

impl Stop {
    pub(super) fn new(after_games: u64, fault: &Error) -> Self {
        Self { after_games, fault: fault.to_string().lines().next().unwrap_or_default().to_owned() }
    }
}

impl Checkpoint {
    /// Before the first game.
    pub(super) fn new(job: &Job) -> Self {
        let progress = Progress::new(&job.experiment, &Schedule::new(&job.experiment));
        let job = job.clone();
        Self { job, progress, records: Digests::new(), stops: Vec::new(), complete: false }
    }

    /// Whether it has no game, or met a fault before its first.
    pub(super) fn is_blank(&self) -> bool {
        self.progress.games == 0 && !(self.progress.has_early_games() && self.stops.is_empty())
    }

    pub(super) fn save(&self, folder: &Folder) -> Result<()> {
        folder.write(CHECKPOINT, &seal(self))
    }

    pub(super) fn read(path: &Path, registry: &Registry) -> Result<Self> {
        read_stored(path, |text| {
            let mut checkpoint: Self = GameKind::among(registry.games(), || unseal(text))?;
            checkpoint.job.upgrade();
            checkpoint.job.check()?;
            if !checkpoint.progress.fits(&checkpoint.job.experiment) {
                refuse!("its tallies do not fit its experiment");
            }
            Ok(checkpoint)
        })
    }
}
