//! The record of a finished run. It is written last, so a folder without one is not finished.

use std::{
    collections::BTreeMap,
    path::{Component, Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{
    Job,
    checkpoint::CHECKPOINT,
    stream::{Marks, digest},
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
    /// Where outside programs ran, seen from the run's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    exec_folder: Option<PathBuf>,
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
    value.is_some_and(|value| value["program"] != "cardlab" && value.get("experiment").or(value.get("state")).is_none())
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
            exec_folder: None,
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

    /// Checks that the files are still there, by their sizes alone.
    pub(super) fn check_present(&self, folder: &Path) -> Result<()> {
        let is_intact = |name: &str, bytes| folder.join(name).metadata().is_ok_and(|file| file.len() == bytes);
        match self.files.iter().find(|(name, mark)| !is_intact(name, mark.bytes)) {
            Some((name, _)) => Err(Error::failed(format!("{} is missing or was changed", folder.join(name).display()))),
            None => Ok(()),
        }
    }

    /// Records the way from the run to its programs, which holds when the two are moved together.
    pub(super) fn set_exec_folder(&mut self, run: &Path, exec: &Path) {
        let runs_programs = self.job.experiment.everyone().any(|agent| agent.command.is_some());
        let (true, Ok(run), Ok(exec)) = (runs_programs, run.canonicalize(), exec.canonicalize()) else { return };
        let shared = run.components().zip(exec.components()).take_while(|(a, b)| a == b).count();
        let up = run.components().skip(shared).map(|_| Component::ParentDir);
        let way: PathBuf = [Component::CurDir].into_iter().chain(up).chain(exec.components().skip(shared)).collect();
        self.exec_folder = way.to_str().map(PathBuf::from);
    }

    /// The recorded folder if it is still there, and otherwise the current one.
    pub(super) fn exec_folder(&self, run: &Path) -> PathBuf {
        self.exec_folder
            .as_ref()
            .map(|way| run.join(way))
            .filter(|folder| folder.is_dir())
            .unwrap_or_else(|| ".".into())
    }
}
