//! `cardlab reproduce`.

use std::path::PathBuf;

use super::{console::say, flags::EffortFlags};
use crate::{
    agent::Registry, error::Result, experiment::BLOCKS, run::reproduce, text::parse_count,
};

/// Play a finished run again from its manifest, and compare
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Args {
    /// The run's folder, which is left as it is
    dir: PathBuf,
    /// Play only K of the 256 blocks of deals, and check them against the manifest's hashes
    #[arg(long, value_name = "K")]
    sample: Option<String>,
    /// Let the manifest run the programs of its exec: agents
    #[arg(long)]
    allow_exec: bool,
    #[command(flatten)]
    effort: EffortFlags,
}

impl Args {
    pub(super) fn execute(self, registry: &Registry) -> Result<()> {
        let sample = self.sample.map(|text| parse_count("--sample", &text, 1..=BLOCKS as u64));
        let sample = sample.transpose()?;
        let finding = self.effort.with_context(registry, |context| {
            reproduce(&self.dir, sample, self.allow_exec, context)
        })?;
        say(format_args!("{} is {finding}", self.dir.display()))
    }
}
