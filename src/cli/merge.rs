//! `cardlab merge`.

use std::path::PathBuf;

use super::{
    flags::{EffortFlags, UnchangedFlag},
    run::announce,
};
use crate::{agent::Registry, error::Result, run::merge};

/// Join the shards of a run into the files that one whole run would write
#[derive(clap::Args)]
pub(super) struct Args {
    /// Each is a shard's folder, or holds some
    #[arg(value_name = "DIR", required = true)]
    dirs: Vec<PathBuf>,
    /// The whole run's folder (default: the one that holds the shards)
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace the run that is in that folder
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    unchanged: UnchangedFlag,
    /// Show no notes
    #[arg(long, short)]
    quiet: bool,
}

impl Args {
    pub(super) fn execute(self, registry: &Registry) -> Result<()> {
        let effort = EffortFlags { quiet: self.quiet, ..EffortFlags::default() };
        let run = effort.with_context(registry, |context| {
            merge(&self.dirs, self.out.as_deref(), self.force, self.unchanged.assurance(), context)
        })?;
        announce(&run, self.quiet)
    }
}
