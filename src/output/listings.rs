//! The tables that the terminal and the report share.

use super::numbers::{p_value, stored, with_interval};
use crate::results::{Basis, Metric, Results, Score, SummaryRow};

pub(super) struct Listing {
    pub(super) title: &'static str,
    pub(super) header: Vec<&'static str>,
    /// How many columns, from the first, are text and not numbers.
    pub(super) text_columns: usize,
    pub(super) rows: Vec<Vec<String>>,
}

impl Results {
    /// The tables that have any rows.
    pub(super) fn listings(&self) -> Vec<Listing> {
        let all = match self.experiment.self_play {
            true => vec![self.seat_listing()],
            false => vec![self.rating_listing(), self.meeting_listing(), self.lead_listing()],
        };
        all.into_iter().filter(|listing| !listing.rows.is_empty()).collect()
    }

    pub(super) fn rating_listing(&self) -> Listing {
        let rows = self.ranking().into_iter().zip(1..).filter_map(|(agent, rank): (_, usize)| {
            let rank = if self.cheats(agent) { "-".to_owned() } else { rank.to_string() };
            Some(vec![rank, self.shown(agent), with_interval(self.ratings[agent]?, |elo| format!("{elo:+.0}"))])
        });
        let header = vec!["rank", "agent", "Elo (95% interval)"];
        Listing { title: "Ratings", header, text_columns: 2, rows: rows.collect() }
    }

    /// A table of scores, each with its agent and a second column.
    fn scores<'a>(
        &self,
        title: &'static str,
        second: &'static str,
        scores: impl Iterator<Item = (usize, String, &'a Score)>,
    ) -> Listing {
        let rows = scores.map(|(agent, second, score)| {
            let show = |metric: Metric| metric.show(metric.read(score), metric.par(&self.experiment));
            let points = score.points.map_or("-".to_owned(), |points| format!("{:.2}", stored(points.value)));
            vec![self.shown(agent), second, show(Metric::WinRate), points, show(Metric::Margin)]
        });
        let header = vec!["agent", second, "win rate", "points", "margin"];
        Listing { title, header, text_columns: 2, rows: rows.collect() }
    }

    pub(super) fn seat_listing(&self) -> Listing {
        let scores = self.seats.iter().map(|row| (row.meeting.agent, row.side.to_string(), &row.score));
        self.scores("By starting place", self.side_word(), scores)
    }

    /// A row for each table, in order of rank. Of two rows that mirror each other, one is enough.
    pub(super) fn distinct_meetings(&self) -> Vec<&SummaryRow> {
        let ranked = self.ranking();
        let rank = |agent| ranked.iter().position(|&other| Some(other) == agent);
        let ranks = |row: &SummaryRow| (rank(Some(row.meeting.agent)), rank(row.meeting.opponent));
        let is_mirror = |row: &SummaryRow| match self.experiment.against[..] {
            [] => self.experiment.game.sides() == 2 && ranks(row).0 > ranks(row).1,
            _ => !self.is_candidate(row.meeting.agent),
        };
        let mut rows: Vec<_> = self.summary.iter().filter(|row| !is_mirror(row)).collect();
        rows.sort_by_cached_key(|row| ranks(row));
        rows
    }

    pub(super) fn meeting_listing(&self) -> Listing {
        let rows = self.distinct_meetings().into_iter();
        let scores = rows.map(|row| (row.meeting.agent, self.shown(row.meeting.opponent), &row.score));
        self.scores("Table by table", "against", scores)
    }

    /// How far the best candidate is ahead of each other one.
    pub(super) fn lead_listing(&self) -> Listing {
        let best = self.contenders()[0];
        let rows = self.leads(best).filter_map(|lead| {
            let Basis::Lead { over, p_holm } = lead.basis else { return None };
            let figures = [lead.metric.show(Some(lead.estimate), 0.0), p_holm.map_or("-".to_owned(), p_value)];
            Some([self.shown(best), self.shown(over), self.shown(lead.opponent)].into_iter().chain(figures).collect())
        });
        let header = vec!["best", "over", "against", "paired lead", "p (Holm)"];
        Listing { title: "Paired differences", header, text_columns: 3, rows: rows.collect() }
    }
}
