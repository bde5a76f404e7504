//! The record of a finished run. It is written last, so a folder without one is not finished.

use std::{collections::BTreeMap, path::Path};

use serde::{Deserialize, Serialize};

use super::{
    Job,
    checkpoint::CHECKPOINT,
    merge::shards_in,
    stream::{LOG, Marks, ROWS, digest},
};
use crate::{
    arena::Block,
    error::{Error, Result, refuse},
    text::{parse_json, quoted, read_text},
};

pub(super) const MANIFEST: &str = "manifest.json";
const FORMAT: u64 = 1;
/// The most bytes in a manifest or checkpoint.
const STORED_LIMIT: u64 = 256 << 20;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Manifest {
    program: String,
    format: u64,
    pub(super) version: String,
    #[serde(flatten)]
    pub(super) job: Job,
    /// How many deals were played, which a sequential test may have cut short.
    pub(super) deals: u64,
    pub(super) stops: Vec<Stop>,
    /// The files that are the same on every run.
    pub(super) files: Marks,
    /// A hash of each block's totals, by the block's number.
    pub(super) blocks: BTreeMap<String, String>,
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

/// Reads a file of ours, and tells a newer format from damage.
pub(super) fn read_stored<T>(path: &Path, known: u64, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    #[derive(Deserialize)]
    struct Version {
        format: u64,
    }
    let damaged = |why: Error| why.at(format_args!("{} is damaged", path.display()));
    let text = read_text(path, STORED_LIMIT).map_err(|why| if path.exists() { damaged(why) } else { why })?;
    let Version { format } = parse_json(&text).map_err(damaged)?;
    if format != known {
        refuse!(
            "{} has format {format}, and this cardlab reads format {known}; a newer cardlab may open it",
            path.display()
        );
    }
    parse(&text).map_err(damaged)
}

/// Whether a file is whole JSON from some other program. One of ours may be damaged, but not into that.
pub(super) fn is_foreign(path: &Path) -> bool {
    let value =
        read_text(path, STORED_LIMIT).ok().and_then(|text| serde_json::from_str::<serde_json::Value>(&text).ok());
    value.is_some_and(|value| value["program"] != "cardlab")
}

pub(super) fn block_hash(row: &[Block]) -> String {
    let numbers = row.iter().flat_map(|block| [block.played as i64, block.half_wins, block.points, block.lead]);
    digest(&numbers.flat_map(i64::to_le_bytes).collect::<Vec<u8>>())[..16].to_owned()
}

impl Manifest {
    pub(super) fn new(job: &Job, deals: u64, blocks: &[Vec<Block>], files: Marks, stops: &[Stop]) -> Self {
        let played = blocks.iter().enumerate().filter(|(_, row)| !row.is_empty() && job.shard.is_none());
        Self {
            program: "cardlab".to_owned(),
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            job: job.clone(),
            deals,
            stops: stops.to_vec(),
            files,
            blocks: played.map(|(number, row)| (format!("{number:03}"), block_hash(row))).collect(),
        }
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        (serde_json::to_string_pretty(self).expect("a manifest has only text keys and paths") + "\n").into_bytes()
    }

    pub(super) fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(MANIFEST);
        if !path.exists() && folder.join(CHECKPOINT).exists() {
            refuse!("{} is unfinished; the command that started it goes on from its checkpoint", folder.display());
        }
        if !path.exists() && shards_in(folder).is_ok_and(|shards| !shards.is_empty()) {
            refuse!("{} holds shards; `cardlab merge` joins them into a run", folder.display());
        }
        read_stored(&path, FORMAT, |text| {
            let manifest: Self = parse_json(text)?;
            manifest.job.check()?;
            // A name is joined to the folder, so it must not lead out of it.
            if let Some(name) =
                manifest.files.keys().find(|name| name.contains(['/', '\\', ':']) || name.starts_with('.'))
            {
                refuse!("{} is no file of a run", quoted(name));
            }
            Ok(manifest)
        })
    }

    /// Checks that the files which `job` asks for are still there, by their sizes alone.
    pub(super) fn check_present(&self, folder: &Path, job: &Job) -> Result<()> {
        let is_intact = |name: &str, bytes| folder.join(name).metadata().is_ok_and(|file| file.len() == bytes);
        let is_wanted = |name: &str| ![ROWS, LOG].contains(&name) || job.stream_names().contains(&name);
        match self.files.iter().find(|(name, mark)| is_wanted(name) && !is_intact(name, mark.bytes)) {
            Some((name, _)) => Err(Error::failed(format!("{} is missing or was changed", folder.join(name).display()))),
            None => Ok(()),
        }
    }
}
