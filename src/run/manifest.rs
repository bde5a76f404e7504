//! The record of a finished run. It is written last, so a folder without one is not finished.

use std::{
    collections::BTreeMap,
    fs,
    path::{Component, Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{
    checkpoint::{CHECKPOINT, Checkpoint, Stop},
    digest::{Digest, Digests, sha256},
    job::{Job, STDERR},
    records::StoredRecords,
    stored::{FORMAT, PROGRAM, is_ours, read_stored},
};
use crate::{
    agent::Registry,
    arena::{Progress, Timing, Totals},
    disk::PARTIAL,
    error::{Error, Result, refuse},
    experiment::Schedule,
    game::GameKind,
    halt::Halt,
    output::{REPORT, TIMING},
    text::{parse_json, quoted},
};

pub(super) const MANIFEST: &str = "manifest.json";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Manifest {
    program: String,
    format: u64,
    pub(super) version: String,
    #[serde(flatten)]
    pub(super) job: Job,
    /// How many deals were played, which a sequential test may have cut short.
    pub(super) deals: u64,
    pub(super) stops: Vec<Stop>,
    /// The files that playing again must give again.
    pub(super) files: Digests,
    /// The run's other files, which version 0.1.0 did not list.
    #[serde(default)]
    pub(super) other_files: Digests,
    /// It is kept here, so that a whole run's tally is the same on every run.
    #[serde(default)]
    pub(super) timing: Option<Timing>,
    /// A hash of each block's totals, by the block's number.
    pub(super) blocks: BTreeMap<String, String>,
}

fn block_hash(row: &[Totals]) -> String {
    let numbers =
        row.iter().flat_map(|sum| [sum.played as i64, sum.half_wins, sum.points, sum.lead]);
    sha256(&numbers.flat_map(i64::to_le_bytes).collect::<Vec<u8>>())[..16].to_owned()
}

/// The hash of each block that has been played.
pub(super) fn block_hashes(progress: &Progress) -> BTreeMap<String, String> {
    let played = progress.tally.blocks.iter().enumerate().filter(|(_, row)| !row.is_empty());
    played.map(|(number, row)| (format!("{number:03}"), block_hash(row))).collect()
}

/// The folders in `folder` that are named as shards are.
pub(super) fn shards_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_shard = |entry: &fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        name.starts_with("shard-") && name.contains("-of-") && entry.path().is_dir()
    };
    let entries = fs::read_dir(folder).map_err(|cause| Error::unreadable(folder, &cause))?;
    let mut shards: Vec<PathBuf> =
        entries.flatten().filter(is_shard).map(|entry| entry.path()).collect();
    shards.sort();
    Ok(shards)
}

impl Manifest {
    pub(super) fn new(state: &Checkpoint, files: Digests, other_files: Digests) -> Self {
        let Checkpoint { job, progress, stops, .. } = state;
        let is_whole = job.shard.is_none();
        Self {
            program: PROGRAM.to_owned(),
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            job: job.clone(),
            deals: progress.games / Schedule::new(&job.experiment).games_per_deal(),
            stops: stops.clone(),
            files,
            other_files,
            timing: is_whole.then(|| progress.timing.clone()),
            blocks: if is_whole { block_hashes(progress) } else { BTreeMap::new() },
        }
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let text = serde_json::to_string_pretty(self);
        (text.expect("a manifest has only text keys and paths") + "\n").into_bytes()
    }

    pub(super) fn read(folder: &Path, registry: &Registry) -> Result<Self> {
        let path = folder.join(MANIFEST);
        if !path.exists() && is_ours(&folder.join(CHECKPOINT))? {
            refuse!(
                "{} is unfinished; the command that started it goes on from its checkpoint",
                folder.display()
            );
        }
        if !path.exists() && shards_in(folder).is_ok_and(|shards| !shards.is_empty()) {
            refuse!("{} holds shards; `cardlab merge` joins them into a run", folder.display());
        }
        read_stored(&path, |text| {
            let mut manifest: Self = GameKind::among(registry.games(), || parse_json(text))?;
            manifest.job.upgrade();
            manifest.job.check()?;
            // A name is joined to the folder, so it must not lead out of it.
            let is_plain = |part: Component| matches!(part, Component::Normal(_));
            let leads_out =
                |name: &str| name.is_empty() || !Path::new(name).components().all(is_plain);
            if let Some((name, _)) = manifest.listed().find(|(name, _)| leads_out(name)) {
                refuse!("{} is no file of a run", quoted(name));
            }
            Ok(manifest)
        })
    }

    /// Every file whose hash is recorded.
    pub(super) fn listed(&self) -> impl Iterator<Item = (&String, &Digest)> {
        self.files.iter().chain(&self.other_files)
    }

    /// Whether a file that playing again must give again is listed, and is in `folder` as it was.
    pub(super) fn has_intact(&self, folder: &Path, name: &str, halt: &Halt) -> Result<bool> {
        self.files.get(name).map_or(Ok(false), |digest| digest.matches(&folder.join(name), halt))
    }

    pub(super) fn records<'a>(&'a self, folder: &'a Path) -> StoredRecords<'a> {
        StoredRecords { folder, job: &self.job, digests: &self.files, is_finished: true }
    }

    /// Whether a file that has one of this run's names is as the run wrote it, as far as can be
    /// told.
    pub(super) fn vouches_for(&self, folder: &Path, name: &str, halt: &Halt) -> Result<bool> {
        match self.listed().find(|(listed, _)| *listed == name) {
            Some((_, digest)) => digest.matches(&folder.join(name), halt),
            // These have no hash, or had none in version 0.1.0.
            None => Ok([MANIFEST, TIMING, REPORT].contains(&name)
                || ["plots", STDERR].iter().any(|inner| Path::new(name).starts_with(inner))
                || name.ends_with(PARTIAL)),
        }
    }

    /// Whether `progress` has the totals that were recorded, in every block of deals.
    pub(super) fn has_totals_of(&self, progress: &Progress) -> bool {
        self.blocks == block_hashes(progress)
    }
}
