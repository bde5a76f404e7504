//! A run's results: as CSV sheets, in words, on the terminal and in a report.

mod report;
mod sheet;
mod sheets;
mod terminal;
mod verdict;

use std::{collections::BTreeMap, path::Path};

pub(crate) use report::{REPORT, report_file_names, report_files};
pub(crate) use sheet::{Row, Sheet};
pub(crate) use sheets::{TIMING, sheet_names};
pub(crate) use terminal::columns;

use crate::{
    arena::Progress,
    error::Result,
    experiment::{AgentSpec, Experiment, Schedule},
    rules::Unit,
    stats::Estimate,
    text::printable,
};

/// What a run found. It prints as the tables and verdict that the command line shows.
#[derive(Debug, Clone)]
pub struct Results {
    pub(crate) experiment: Experiment,
    pub(crate) sheets: BTreeMap<&'static str, Sheet>,
}

impl Results {
    pub(crate) fn new(experiment: &Experiment, progress: &Progress) -> Self {
        let schedule = Schedule::new(experiment);
        let sheet = |name| (name, sheets::make(name, experiment, &schedule, progress));
        Self { experiment: experiment.clone(), sheets: sheet_names(experiment).into_iter().map(sheet).collect() }
    }

    /// Reads the sheets of a finished run. Only the summary must be there.
    pub(crate) fn load(experiment: &Experiment, folder: &Path) -> Result<Self> {
        let present =
            sheet_names(experiment).into_iter().filter(|&name| name == sheets::SUMMARY || folder.join(name).exists());
        let sheets = present.map(|name| Ok((name, Sheet::read(&folder.join(name))?))).collect::<Result<_>>()?;
        Ok(Self { experiment: experiment.clone(), sheets })
    }

    /// Who is stronger, in a sentence or two.
    pub fn verdict(&self) -> String {
        verdict::verdict(self)
    }

    /// A number from `summary.csv`, such as the `win_rate` or `margin_low` of one agent against
    /// another, by their labels. It is `None` if there is no such row or column, or the cell is empty.
    pub fn figure(&self, agent: &str, opponent: &str, column: &str) -> Option<f64> {
        self.meeting(agent, opponent)?.number(column)
    }

    /// The text of a CSV file that the run would write, such as `ratings.csv`.
    pub fn csv(&self, file_name: &str) -> Option<String> {
        self.sheets.get(file_name).map(Sheet::to_csv)
    }

    fn rows(&self, sheet: &str) -> impl Iterator<Item = Row<'_>> {
        self.sheets.get(sheet).into_iter().flat_map(Sheet::rows)
    }

    fn meeting(&self, agent: &str, opponent: &str) -> Option<Row<'_>> {
        self.rows(sheets::SUMMARY).find(|row| row.text("agent") == agent && row.text("opponent") == opponent)
    }

    fn is_opponent(&self, label: &str) -> bool {
        self.experiment.against.iter().any(|opponent| opponent.label == label)
    }

    /// A label as people should see it.
    fn shown(&self, label: &str) -> String {
        let agent = self.experiment.everyone().find(|agent| agent.label == label);
        agent.map_or_else(|| printable(label), AgentSpec::shown)
    }

    /// The rows of the ratings, best first.
    fn ranking(&self) -> Vec<Row<'_>> {
        let mut rows: Vec<Row> = self.rows(sheets::RATINGS).collect();
        rows.sort_by(|a, b| b.number("elo").unwrap_or(0.0).total_cmp(&a.number("elo").unwrap_or(0.0)));
        rows
    }
}

/// The column that a verdict goes by.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Metric {
    WinRate,
    Margin,
}

impl Metric {
    fn of(experiment: &Experiment) -> Self {
        match experiment.size.unit() {
            Unit::Game => Self::WinRate,
            Unit::Hand => Self::Margin,
        }
    }

    fn column(self) -> &'static str {
        match self {
            Self::WinRate => "win_rate",
            Self::Margin => "margin",
        }
    }

    /// Its value between equal players.
    fn par(self, experiment: &Experiment) -> f64 {
        match self {
            Self::WinRate => 1.0 / experiment.game.seats() as f64,
            Self::Margin => 0.0,
        }
    }

    /// What a value is multiplied by for people to read.
    fn factor(self) -> f64 {
        if self == Self::WinRate { 100.0 } else { 1.0 }
    }

    /// Writes values with the decimals that the interval of `estimate` needs.
    fn writer(self, estimate: Estimate) -> impl Fn(f64) -> String {
        let factor = self.factor();
        let width = estimate.interval.map_or(0.0, |[low, high]| factor * (high - low));
        let decimals = 2 + [0.05, 0.005].into_iter().filter(|&narrow| 0.0 < width && width < narrow).count();
        move |value| match self {
            Self::WinRate => format!("{:.decimals$}%", factor * value),
            Self::Margin => format!("{value:+.decimals$}"),
        }
    }

    fn show_estimate(self, estimate: Estimate) -> String {
        with_interval(estimate, self.writer(estimate))
    }

    /// The value in `row`, with its interval in brackets.
    fn show_in(self, row: Row) -> String {
        row.estimate(self.column()).map_or("-".to_owned(), |estimate| self.show_estimate(estimate))
    }
}

fn with_interval(estimate: Estimate, show: impl Fn(f64) -> String) -> String {
    let interval = estimate.interval.map_or(String::new(), |[low, high]| format!(" ({} to {})", show(low), show(high)));
    show(estimate.value) + &interval
}
