//! `cardlab train`.

use super::console::{note, print};
use crate::{agents::expert, error::Result, rules::GameKind, text::parse_count};

const EXAMPLES: &str = "\
Example, which makes the weights that are compiled in:
  cardlab train pishti > weights.txt";

/// Fit expert's weights from seeded self-play, and print them
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub(super) struct Args {
    /// pishti or pits
    game: String,
    /// The seed of the self-play
    #[arg(long, value_name = "S", default_value = "1")]
    seed: String,
    /// How much to play, where 100 takes a few minutes
    #[arg(long, value_name = "P", default_value = "100")]
    percent: String,
}

impl Args {
    pub(super) fn execute(self) -> Result<()> {
        let train = match GameKind::parse(&self.game)? {
            GameKind::Pishti => expert::pishti::train,
            GameKind::Pits => expert::pits::train,
        };
        let seed = parse_count("--seed", &self.seed, 0..=u64::MAX)?;
        print(&train(seed, parse_count("--percent", &self.percent, 1..=1000)?, &mut note))
    }
}
