//! A CSV file in memory, read by the names of its columns.

use std::path::Path;

use crate::{
    error::{Error, Result},
    stats::Estimate,
    text::read_text,
};

const SHEET_LIMIT: u64 = 256 << 20;

#[derive(Debug, Clone, Default)]
pub(crate) struct Sheet {
    header: Vec<String>,
    rows: Vec<Vec<String>>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Row<'a> {
    header: &'a [String],
    cells: &'a [String],
}

/// A row being written. Each cell comes with its column's name, so the two cannot drift apart.
#[derive(Debug, Default)]
pub(super) struct Record(Vec<(String, String)>);

impl Record {
    pub(super) fn cell(mut self, column: &str, value: impl ToString) -> Self {
        self.0.push((column.to_owned(), value.to_string()));
        self
    }

    /// Six decimals, or an empty cell for a figure that is undefined.
    pub(super) fn real(self, column: &str, value: Option<f64>) -> Self {
        let text = value.filter(|value| value.is_finite()).map_or(String::new(), |value| format!("{value:.6}"));
        self.cell(column, if text == "-0.000000" { &text[1..] } else { &text })
    }

    /// The columns `NAME`, `NAME_low` and `NAME_high`.
    pub(super) fn estimate(self, name: &str, estimate: Option<Estimate>) -> Self {
        self.estimate_as([name, &format!("{name}_low"), &format!("{name}_high")], estimate)
    }

    pub(super) fn estimate_as(self, [value, low, high]: [&str; 3], estimate: Option<Estimate>) -> Self {
        let end = |end: usize| estimate.and_then(|estimate| Some(estimate.interval?[end]));
        self.real(value, estimate.map(|estimate| estimate.value)).real(low, end(0)).real(high, end(1))
    }
}

impl FromIterator<Record> for Sheet {
    fn from_iter<I: IntoIterator<Item = Record>>(records: I) -> Self {
        let mut sheet = Self::default();
        for Record(cells) in records {
            let row;
            (sheet.header, row) = cells.into_iter().unzip();
            sheet.rows.push(row);
        }
        sheet
    }
}

impl Sheet {
    /// A sheet that has its header even if it has no rows.
    pub(super) fn or_header(self, header: &[&str]) -> Self {
        if self.rows.is_empty() {
            Self { header: header.iter().map(ToString::to_string).collect(), rows: Vec::new() }
        } else {
            self
        }
    }

    pub(super) fn read(path: &Path) -> Result<Self> {
        let text = read_text(path, SHEET_LIMIT)?;
        let mut reader = csv::Reader::from_reader(text.as_bytes());
        let damaged = |cause: csv::Error| Error::bad_input(format!("{} is damaged: {cause}", path.display()));
        let header = reader.headers().map_err(damaged)?.iter().map(String::from).collect();
        Ok(Self { header, rows: reader.deserialize().collect::<Result<_, _>>().map_err(damaged)? })
    }

    pub(crate) fn to_csv(&self) -> String {
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in [&self.header].into_iter().chain(&self.rows) {
            writer.write_record(row).expect("all rows have the same columns");
        }
        String::from_utf8(writer.into_inner().expect("writing to memory cannot fail")).expect("the cells are text")
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.rows.iter().map(|cells| Row { header: &self.header, cells })
    }
}

impl<'a> Row<'a> {
    /// The cell of a column, or nothing if there is no such column.
    pub(super) fn text(self, column: &str) -> &'a str {
        self.header.iter().zip(self.cells).find(|(name, _)| *name == column).map_or("", |(_, cell)| cell)
    }

    pub(super) fn number(self, column: &str) -> Option<f64> {
        self.text(column).parse().ok().filter(|number: &f64| number.abs() < 1e18)
    }

    pub(super) fn estimate(self, name: &str) -> Option<Estimate> {
        self.estimate_as([name, &format!("{name}_low"), &format!("{name}_high")])
    }

    pub(super) fn estimate_as(self, [value, low, high]: [&str; 3]) -> Option<Estimate> {
        Some(Estimate { value: self.number(value)?, interval: self.number(low).zip(self.number(high)).map(Into::into) })
    }
}
