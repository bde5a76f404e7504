//! A run in its folder: starting, going on after a stop, finishing, extending, merging and
//! reproducing.

mod checkpoint;
mod claim;
mod compare;
mod decide;
mod derived;
mod digest;
mod execute;
mod extend;
mod finish;
mod from_log;
mod job;
mod manifest;
mod merge;
mod open;
mod play;
mod records;
mod reproduce;
mod reuse;
mod spelling;
mod stored;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

pub(crate) use claim::{holds_a_run, holds_unfinished_run, keep_aside};
pub(crate) use decide::{Destination, Existing};
pub(crate) use derived::write_derived;
pub(crate) use digest::{Hasher, scan, sha256};
pub(crate) use execute::{check, execute, in_memory};
pub(crate) use finish::rewrite_report;
pub(crate) use from_log::report_log;
pub(crate) use job::{Job, Shard};
pub(crate) use merge::merge;
pub(crate) use reproduce::reproduce;
pub(crate) use reuse::{Assurance, EarlierWork, slurm_job};

use crate::{
    agent::Registry,
    cpu::{THREAD_LIMIT, all_cores},
    error::Error,
    halt::Halt,
    results::Results,
};

/// What a run has to say on its way. See [`Tournament::run_with`](crate::Tournament::run_with).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice<'a> {
    /// Given as play starts and ends, and about 20 times a second between, even during a long move.
    #[non_exhaustive]
    Progress {
        /// The games or hands played at all tables, those of earlier sittings included.
        played: u64,
        /// How many there are to play.
        total: u64,
        /// `game` or `hand`.
        unit: &'static str,
        /// Whether a sequential test may stop short of the total.
        may_end_early: bool,
    },
    /// How many calls outside agents have had in this sitting. It comes before the progress, if
    /// there were any.
    Calls(u64),
    /// Something that is good to know, which `--quiet` would hide.
    Note(&'a str),
    /// Something that the user should see.
    Warning(&'a str),
}

/// A run that has ended.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Run {
    /// How it ended.
    pub ending: Ending,
    /// The results, or the standings so far if it stopped. A finished shard has none of its own.
    pub results: Option<Results>,
    /// Its folder, unless it was played in memory.
    pub folder: Option<PathBuf>,
}

/// How a [`Run`] ended.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Ending {
    /// Every game was played, or a sequential test decided.
    Finished,
    /// The folder held this run, finished, so nothing was played.
    AlreadyFinished,
    /// It was halted, or an agent failed. In a folder, the same run goes on from here.
    #[non_exhaustive]
    Stopped {
        /// From 0 to 1.
        share_done: f64,
        /// The agent's failure. After a halt, its exit status is 130.
        error: Error,
    },
}

/// What long work is done with. None of it affects the results. [`Self::exploit`] has an example.
pub struct Context<'a> {
    pub(crate) registry: &'a Registry,
    pub(crate) threads: usize,
    pub(crate) halt: &'a Halt,
    pub(crate) notify: &'a dyn Fn(Notice<'_>),
}

impl<'a> Context<'a> {
    /// Work on every core, which stops soon after `halt` is raised, and tells `notify` how it goes.
    pub fn new(registry: &'a Registry, halt: &'a Halt, notify: &'a dyn Fn(Notice<'_>)) -> Self {
        Self { registry, threads: all_cores(), halt, notify }
    }

    /// Uses this many threads, from 1 to 1,024.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: threads.clamp(1, THREAD_LIMIT), ..self }
    }

    pub(crate) fn note(&self, text: &str) {
        (self.notify)(Notice::Note(text));
    }

    fn warn(&self, text: &str) {
        (self.notify)(Notice::Warning(text));
    }
}

impl crate::disk::Warn for Context<'_> {
    fn warn(&self, text: &str) {
        Context::warn(self, text);
    }
}
