//! `cardlab review`.

use std::path::PathBuf;

use super::{
    adviser::{check_agent, resolve},
    console::{paint, say, wrap},
    flags::{EffortFlags, parse_game_number},
};
use crate::{
    agent::Registry,
    error::Result,
    protocol::LogReader,
    review::{PAGE, Review, SHEET, Summary},
};

/// Show what each choice in a log cost, by an adviser's values
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Args {
    /// A log, which may be gzipped; a run's folder; or - for standard input
    log: PathBuf,
    /// The folder for review.csv and review.html
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Only the choices of the agent with this label
    #[arg(long, value_name = "L")]
    label: Option<String>,
    /// Only the Nth game of the log
    #[arg(long, value_name = "N")]
    game: Option<String>,
    /// Who advises (default: expert, or ismcts in a game without one)
    #[arg(long)]
    agent: Option<String>,
    #[command(flatten)]
    effort: EffortFlags,
}

impl Args {
    pub(super) fn execute(self, registry: &Registry) -> Result<()> {
        check_agent(self.agent.as_deref(), registry)?;
        let only = parse_game_number(self.game.as_deref())?;
        let review = Review {
            log: LogReader::open(&self.log)?.only(only),
            label: self.label.as_deref(),
            resolve: &|game| resolve(self.agent.as_deref(), game, registry),
            out: Some(&self.out),
        };
        let (summary, stop) = self.effort.with_context(registry, |context| review.run(context))?;
        let shown = show_summary(&summary)
            .and_then(|()| say(format_args!("\n{SHEET} and {PAGE} are in {}", self.out.display())));
        stop.map_or(shown, Err)
    }
}

pub(super) fn show_summary(summary: &Summary) -> Result<()> {
    let reasons: String = summary.reasons().iter().map(|line| wrap(line) + "\n").collect();
    let parts = [paint(&summary.to_string()), paint(&reasons), wrap(&summary.notes().join("\n"))];
    say(parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n"))
}
