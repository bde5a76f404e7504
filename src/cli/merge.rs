//! `cardlab merge`.

use std::path::PathBuf;

use super::run::announce;
use crate::{error::Result, halt::Halt, run::merge};

/// Join the shards of a run into the files that one whole run would write
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cardlab merge runs/big\n  cardlab merge a/shard-0-of-2 b/shard-1-of-2 --out runs/big"
)]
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
    /// Show no notes
    #[arg(long, short)]
    quiet: bool,
}

impl Args {
    pub(super) fn execute(self) -> Result<()> {
        let (folder, ending) = merge(&self.dirs, self.out.as_deref(), self.force, &Halt::on_signals())?;
        announce(ending, &folder, self.quiet)
    }
}
