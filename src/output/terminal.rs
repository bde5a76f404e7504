//! Results as terminal text.

use std::{collections::BTreeMap, fmt};

use comfy_table::{CellAlignment, Table, presets::NOTHING};

use super::{
    Metric, Results, Row,
    sheets::{DIFFERENCE, SEATS, SUMMARY},
    verdict, with_interval,
};
use crate::text::{counted, printable};

/// Lays out a table whose first `text_columns` columns are aligned left and the rest right.
pub(crate) fn columns(header: &[&str], text_columns: usize, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(NOTHING).add_rows((!header.is_empty()).then_some(header)).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        column.set_cell_alignment(if index < text_columns { CellAlignment::Left } else { CellAlignment::Right });
    }
    table.trim_fmt()
}

/// A table's header, how many of its columns are text, and its rows.
pub(super) type Listing = (Vec<&'static str>, usize, Vec<Vec<String>>);

impl Results {
    /// What was played, in a line.
    pub(super) fn heading(&self) -> String {
        let experiment = &self.experiment;
        let deals = self.rows(SUMMARY).filter_map(|row| row.number("deals")).reduce(f64::min).unwrap_or(0.0) as u64;
        let played = counted(deals.saturating_mul(experiment.game.seats() as u64), experiment.size.unit().name());
        let changed: String = experiment.changed_rules().map(|rule| format!(", {rule}")).collect();
        format!(
            "{}{changed}: {played} a table on {}, seed {}",
            experiment.game.name(),
            counted(deals, "deal"),
            experiment.seed
        )
    }

    pub(super) fn rating_listing(&self) -> Listing {
        let rated = self.ranking().into_iter().filter_map(|row| Some((row, row.estimate("elo")?)));
        let rows = rated.zip(1..).map(|((row, elo), rank): (_, usize)| {
            vec![rank.to_string(), self.shown(row.text("agent")), with_interval(elo, |elo| format!("{elo:+.0}"))]
        });
        (vec!["rank", "agent", "Elo (95% interval)"], 2, rows.collect())
    }

    fn figures(&self, row: Row, second: String) -> Vec<String> {
        let points = row.number("points").map_or("-".to_owned(), |points| format!("{points:.2}"));
        vec![self.shown(row.text("agent")), second, Metric::WinRate.show_in(row), points, Metric::Margin.show_in(row)]
    }

    pub(super) fn seat_listing(&self) -> Listing {
        let rows = self.rows(SEATS).map(|row| self.figures(row, printable(row.text("seat"))));
        (vec!["agent", "seat", "win rate", "points", "margin"], 2, rows.collect())
    }

    /// A row for each table, in order of rank. Of two rows that mirror each other, one is enough.
    pub(super) fn distinct_meetings(&self) -> Vec<Row<'_>> {
        let ranked: Vec<&str> = self.ranking().into_iter().map(|row| row.text("agent")).collect();
        let rank = |row: &Row, column| ranked.iter().position(|&label| label == row.text(column));
        let is_mirror = |row: &Row| match &self.experiment.against[..] {
            [] => self.experiment.game.seats() == 2 && rank(row, "agent") > rank(row, "opponent"),
            _ => self.is_opponent(row.text("agent")),
        };
        let mut rows: Vec<Row> = self.rows(SUMMARY).filter(|row| !is_mirror(row)).collect();
        rows.sort_by_cached_key(|row| (rank(row, "agent"), rank(row, "opponent")));
        rows
    }

    pub(super) fn meeting_listing(&self) -> Listing {
        let rows = self.distinct_meetings().into_iter().map(|row| self.figures(row, self.shown(row.text("opponent"))));
        (vec!["agent", "against", "win rate", "points", "margin"], 2, rows.collect())
    }

    /// How far the best candidate is ahead of each other one.
    pub(super) fn lead_listing(&self) -> Listing {
        let metric = Metric::of(&self.experiment);
        let leads = verdict::best_candidate_label(self).into_iter().flat_map(|best| {
            verdict::leads_of(self, best).filter_map(move |(other, sign, row)| {
                let lead = metric.show_estimate(row.estimate_as(DIFFERENCE)?.scaled(sign));
                let p = row
                    .number("p_holm")
                    .map_or("-".to_owned(), |p| if p < 0.001 { "<0.001".to_owned() } else { format!("{p:.3}") });
                Some(vec![self.shown(best), self.shown(other), self.shown(row.text("opponent")), lead, p])
            })
        });
        (vec!["best", "over", "against", "paired lead", "p (Holm)"], 3, leads.collect())
    }

    pub(super) fn fault_warning(&self) -> Option<String> {
        let at_table =
            |row: Row<'_>| ["faults", "opponent_faults"].iter().filter_map(|column| row.number(column)).sum();
        let tables: BTreeMap<&str, f64> = self.rows(SUMMARY).map(|row| (row.text("table"), at_table(row))).collect();
        let faults = tables.values().sum::<f64>() as u64;
        (faults > 0).then(|| {
            format!(
                "Random moves made up for {}; see `faults` and `opponent_faults` in the summary.",
                counted(faults, "fault")
            )
        })
    }

    /// The heading and tables, with no verdict.
    pub(crate) fn standings(&self) -> String {
        let listings = match self.experiment.self_play {
            true => vec![self.seat_listing()],
            false => vec![self.rating_listing(), self.meeting_listing(), self.lead_listing()],
        };
        let tables = listings
            .into_iter()
            .filter(|(.., rows)| !rows.is_empty())
            .map(|(header, text, rows)| columns(&header, text, rows));
        [self.heading()].into_iter().chain(tables).chain(self.fault_warning()).collect::<Vec<_>>().join("\n\n")
    }
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.experiment.description.is_empty() {
            writeln!(f, "{}", printable(self.experiment.description.trim()))?;
        }
        write!(f, "{}\n\n{}", self.standings(), self.verdict())?;
        match verdict::confirmation(self) {
            Some(command) => {
                write!(f, "\nTo confirm that on a fresh seed{}:\n    {command}", self.experiment.command_place())
            }
            None => Ok(()),
        }
    }
}
