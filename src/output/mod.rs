//! A run's results as CSV files, in words, on the terminal and in a report. Each is written from
//! the typed rows, and none is read by another.

mod listings;
mod numbers;
mod report;
mod sheets;
mod terminal;
#[cfg(test)]
mod tests;
mod words;

pub(crate) use report::{REPORT, report_file_names, report_files};
pub(crate) use sheets::{TIMING, label_warning, sheet_names};
pub(crate) use terminal::columns;

use crate::results::Results;

/// The opponent of everyone at a mixed table.
const FIELD: &str = "field";

impl Results {
    /// An agent's label as people should see it; `None` is the field of a mixed table.
    fn shown(&self, agent: impl Into<Option<usize>>) -> String {
        agent.into().map_or(FIELD.to_owned(), |agent| self.experiment.agent(agent).shown())
    }

    /// What to call a party that scores.
    fn side_word(&self) -> &'static str {
        if self.experiment.game.sides() == self.experiment.game.seats() { "seat" } else { "side" }
    }
}
