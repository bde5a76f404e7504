//! Flags that several commands have.

use std::sync::OnceLock;

use super::{meter::Meter, prompt::confirm};
use crate::{
    agent::Registry,
    cpu::{THREAD_LIMIT, all_cores},
    error::Result,
    game::GameKind,
    halt::Halt,
    run::{Assurance, Context},
    settings::{Settings, split_pair},
    text::parse_count,
};

/// The flags of every command that plays many games.
#[derive(Default, clap::Args)]
pub(super) struct EffortFlags {
    /// How many threads play (default: one for each core)
    #[arg(long, value_name = "T")]
    pub(super) threads: Option<String>,
    /// Show no progress or notes
    #[arg(long, short)]
    pub(super) quiet: bool,
}

impl EffortFlags {
    pub(super) fn threads(&self) -> Result<usize> {
        let parse =
            |text: &String| Ok(parse_count("--threads", text, 1..=THREAD_LIMIT as u64)? as usize);
        self.threads.as_ref().map_or(Ok(all_cores()), parse)
    }

    /// Does work on a run's folder, with its notices shown and Ctrl-C caught.
    pub(super) fn with_context<T>(
        &self,
        registry: &Registry,
        work: impl FnOnce(&Context) -> Result<T>,
    ) -> Result<T> {
        let threads = self.threads()?;
        let meter = Meter::new(self.quiet);
        let halt = &Halt::on_signals();
        work(&Context { registry, threads, halt, notify: &|notice| meter.show(notice) })
    }
}

/// The flag of every command that may build on an outside agent's stored work.
#[derive(clap::Args)]
pub(super) struct UnchangedFlag {
    /// Take outside agents without a revision to be as they were, and build on their stored work
    #[arg(long)]
    unchanged: bool,
    #[arg(skip)]
    assurance: OnceLock<Assurance>,
}

impl UnchangedFlag {
    /// Without the flag, a terminal is asked, at most once.
    pub(super) fn assurance(&self) -> &Assurance {
        self.assurance.get_or_init(|| Assurance::new(self.unchanged, Some(confirm)))
    }
}

/// Every rule option, from the texts of `--rule`.
pub(super) fn parse_rules(game: GameKind, rules: &[String]) -> Result<Settings> {
    game.options(rules.iter().map(|rule| split_pair(rule)).collect::<Result<Vec<_>>>()?)
}

pub(super) fn parse_seed(text: &str) -> Result<u64> {
    parse_count("--seed", text, 0..=u64::MAX)
}

/// The one game of a log that `--game` picks, if it is given.
pub(super) fn parse_game_number(text: Option<&str>) -> Result<Option<u64>> {
    text.map(|text| parse_count("--game", text, 1..=u64::MAX)).transpose()
}
