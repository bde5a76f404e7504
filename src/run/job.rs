//! What a folder is to hold: an experiment, or a shard of one, and which records of it.

use std::{fmt, ops::Range};

use serde::{Deserialize, Serialize};

use super::stream::{LOG, ROWS, digest};
use crate::{
    error::{Result, refuse},
    experiment::Experiment,
    output::{report_file_names, sheet_names},
    text::{parse_count, quoted},
};

const SHARD_LIMIT: u64 = 100_000;
/// A finished shard's tallies.
pub(super) const TALLY: &str = "tally.json";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    pub(super) index: u64,
    pub(super) of: u64,
}

impl Shard {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let Some((index, of)) = text.split_once('/') else {
            refuse!("--shard takes I/N, as in 0/4, not {}", quoted(text))
        };
        let of = parse_count("the N of --shard I/N", of, 1..=SHARD_LIMIT)?;
        Ok(Self { index: parse_count("the I of --shard I/N", index, 0..=of - 1)?, of })
    }

    pub(super) fn deals(self, all: u64) -> Range<u64> {
        let start = |index: u64| (u128::from(all) * u128::from(index) / u128::from(self.of)) as u64;
        start(self.index)..start(self.index + 1)
    }
}

/// The name of its folder.
impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "shard-{}-of-{}", self.index, self.of)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Job {
    pub(crate) experiment: Experiment,
    pub(crate) shard: Option<Shard>,
    pub(crate) per_game: bool,
    pub(crate) log: bool,
}

impl Job {
    pub(crate) fn check(&self) -> Result<()> {
        match self.shard {
            Some(_) if self.experiment.sprt.is_some() => {
                refuse!("`sprt` takes the deals in order, so it cannot be split with --shard")
            }
            Some(Shard { index, of }) if index >= of || of > SHARD_LIMIT => {
                refuse!("there is no shard {index} of {of}")
            }
            _ => self.experiment.check_stored(),
        }
    }

    /// A folder name that is the same for the same command, and differs for any other.
    pub(crate) fn default_name(&self) -> String {
        let mut names: Vec<&str> = self.experiment.everyone().map(|agent| agent.name.as_str()).collect();
        names.dedup();
        names.truncate(4);
        let identity = format!("{}{}{}", self.experiment.identity(), self.per_game, self.log);
        format!("{}-{}-{}", self.experiment.game.name(), names.join("-"), &digest(identity.as_bytes())[..8])
    }

    /// The first thing that makes `stored` another job, shards aside.
    pub(super) fn difference(&self, stored: &Self) -> Option<String> {
        let flags = [("--per-game", self.per_game, stored.per_game), ("--log", self.log, stored.log)];
        let on = |flag| if flag { "on" } else { "off" };
        self.experiment.difference(&stored.experiment).or_else(|| {
            let (name, here, there) = flags.into_iter().find(|(_, here, there)| here != there)?;
            Some(format!("{name} is {} there and {} here", on(there), on(here)))
        })
    }

    pub(super) fn stream_names(&self) -> Vec<&'static str> {
        [self.per_game.then_some(ROWS), self.log.then_some(LOG)].into_iter().flatten().collect()
    }

    /// Every file of the finished job but its manifest.
    pub(super) fn file_names(&self) -> Vec<String> {
        let mut names: Vec<String> = self.stream_names().into_iter().map(String::from).collect();
        if self.shard.is_some() {
            names.push(TALLY.to_owned());
        } else {
            names.extend(sheet_names(&self.experiment).into_iter().map(String::from));
            names.extend(report_file_names(&self.experiment));
        }
        names
    }
}
