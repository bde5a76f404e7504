//! Results as terminal text.

use std::fmt;

use comfy_table::{CellAlignment, Table, presets::NOTHING};

use crate::{results::Results, text::printable};

/// Lays out a table whose first `text_columns` columns are aligned left and the rest right.
pub(crate) fn columns(header: &[&str], text_columns: usize, rows: Vec<Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(NOTHING).add_rows((!header.is_empty()).then_some(header)).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        column.set_cell_alignment(if index < text_columns {
            CellAlignment::Left
        } else {
            CellAlignment::Right
        });
    }
    table.trim_fmt()
}

impl Results {
    fn tables(&self) -> String {
        let tables = self.listings().into_iter().map(|table| {
            let rows = table.rows.iter().map(|row| row.iter().map(ToString::to_string).collect());
            columns(&table.header, table.text_columns, rows.collect())
        });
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
        match self.confirmation() {
            Some(command) => {
                write!(
                    f,
                    "\nTo confirm the best on a fresh seed{}:\n    {command}",
                    self.experiment.command_place()
                )
            }
            None => Ok(()),
        }
    }
}
