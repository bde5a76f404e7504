//! `cardlab compare`.

use std::path::PathBuf;

use super::{console::say, flags::EffortFlags};
use crate::{
    agent::Registry, error::Result, output::COMPARISONS, results::Comparison, run::write_derived,
};

/// Say whether each agent did better in later runs than in the first
#[derive(clap::Args)]
pub(super) struct Args {
    /// Finished runs, the earliest first. One alone is compared with the run that it replaced
    #[arg(value_name = "RUN", required = true)]
    runs: Vec<PathBuf>,
    /// A folder for comparisons.csv
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Args {
    pub(super) fn execute(self, registry: &Registry) -> Result<()> {
        let comparison = Comparison::open(&self.runs, registry)?;
        let Some(out) = self.out else { return say(comparison) };
        let files = [(COMPARISONS.to_owned(), comparison.csv())];
        EffortFlags::default()
            .with_context(registry, |context| write_derived(&out, &files, false, context))?;
        say(format_args!("{comparison}\n\nWrote {}", out.join(COMPARISONS).display()))
    }
}
