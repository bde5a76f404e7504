//! Results as terminal text.

use std::fmt;

use crate::{results::Results, text::printable};

impl Results {
    fn tables(&self) -> String {
        let tables = self.listings().into_iter().map(|table| table.text());
        [self.heading()].into_iter().chain(tables).collect::<Vec<_>>().join("\n\n")
    }

    /// The tables of an unfinished run, with no verdict.
    pub(crate) fn standings(&self) -> String {
        // A checkpoint of version 0.1.0 may count a deal at some tables only.
        if self.deals() == 0 || self.summary.iter().any(|row| row.score.deals != self.deals()) {
            return "There are none until every table has played the present deal.".to_owned();
        }
        self.tables()
            + &self.faults().map_or(String::new(), |faults| format!("\n\n{}", self.caveat(&faults)))
    }
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.experiment.description.is_empty() {
            writeln!(f, "{}", printable(self.experiment.description.trim()))?;
        }
        write!(f, "{}\n\n{}", self.tables(), self.verdict())?;
        let Some(command) = self.confirmation() else { return Ok(()) };
        let place = self.experiment.command_place();
        write!(f, "\nTo confirm the best on a fresh seed{place}:\n    {command}")
    }
}
