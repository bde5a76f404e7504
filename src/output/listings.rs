//! The tables that the terminal, the report and LaTeX share.

use super::{
    numbers::{Printed, p_value},
    table::Listing,
};
use crate::results::{Basis, DetailRow, Metric, Results, Score, SummaryRow, is_ablation};

impl Results {
    /// The tables that have any rows.
    pub(super) fn listings(&self) -> Vec<Listing> {
        let all = match self.experiment.self_play {
            true => vec![self.detail_listing(), self.seat_listing()],
            false => vec![self.rating_listing(), self.meeting_listing(), self.lead_listing()],
        };
        all.into_iter().filter(|listing| !listing.rows.is_empty()).collect()
    }

    /// The one table that answers the experiment's question, with only the figure that the verdict
    /// goes by.
    pub(super) fn main_listing(&self) -> Listing {
        let experiment = &self.experiment;
        let is_league =
            self.ratings.len() > 2 && !experiment.mixed && experiment.against.is_empty();
        let mut listing = match experiment.self_play {
            true if !self.details.is_empty() => return self.detail_listing(),
            true => self.seat_listing(),
            false if self.compares_candidates() && is_ablation(experiment) => {
                return self.lead_listing();
            }
            false if is_league => return self.rating_listing(),
            false => self.meeting_listing(),
        };
        let kept = |column: &usize| *column < 2 || listing.header[*column] == self.metric().name();
        let kept: Vec<usize> = (0..listing.header.len()).filter(kept).collect();
        for row in &mut listing.rows {
            *row = kept.iter().map(|&column| row[column].clone()).collect();
        }
        Listing { header: kept.iter().map(|&column| listing.header[column]).collect(), ..listing }
    }

    /// The tests behind the verdict, with their p-values. It may have no rows.
    pub(super) fn test_listing(&self) -> Listing {
        if self.compares_candidates() || self.experiment.self_play {
            // Every row has the same first agent, and a page has no room for it.
            let mut leads = self.lead_listing();
            leads.rows.iter_mut().for_each(|row| drop(row.remove(0)));
            leads.header.remove(0);
            let title = format!("The paired lead of {}", self.shown(self.reference()));
            return Listing { title, text_columns: 2, ..leads };
        }
        let tests = self.table_evidence(&self.distinct_meetings());
        let rows = tests.into_iter().filter_map(|test| {
            let Basis::Seating { p_holm } = test.basis else { return None };
            Some([
                self.shown(test.agent).into(),
                self.shown(test.opponent).into(),
                test.metric.show(Some(test.estimate), test.metric.par(&self.experiment)),
                p_holm.map_or("-".to_owned(), p_value).into(),
            ])
        });
        let header = ["agent", "against", self.metric().name(), "p (Holm)"];
        Listing::new("Each table against par", header, 2, rows)
    }

    /// A row for each agent and place, with what follows it.
    fn detail_listing(&self) -> Listing {
        let groups = || {
            self.details.chunk_by(|a, b| (a.meeting, a.detail.after) == (b.meeting, b.detail.after))
        };
        let cell = |row: &DetailRow| match row.detail.place {
            Some(_) => Printed::of(row.value, |chance| format!("{:.1}%", 100.0 * chance)).bare(),
            None => Printed::of(row.value, |points| format!("{points:.3}")),
        };
        let row = |rows: &[DetailRow]| -> Vec<Printed> {
            let labels = [self.table_name(rows[0].meeting), rows[0].detail.after.to_owned()];
            labels.map(Printed::from).into_iter().chain(rows.iter().map(cell)).collect()
        };
        let outcomes = groups().take(1).flatten().map(|row| row.detail.outcome());
        let header = ["agent", "after"].into_iter().chain(outcomes);
        Listing::new("From one hand to the next", header, 2, groups().map(row))
    }

    fn rating_listing(&self) -> Listing {
        let rows = self.ranking().into_iter().zip(1..).filter_map(|(agent, rank): (_, usize)| {
            let rank = if self.cheats(agent) { "-".to_owned() } else { rank.to_string() };
            let elo = self.ratings[agent]?;
            // A long run may pin a rating down to less than one point.
            let decimals = usize::from(elo.range().is_some_and(|[low, high]| high - low < 4.0));
            let elo = Printed::of(Some(elo), |elo| format!("{elo:+.decimals$}"));
            Some([rank.into(), self.shown(agent).into(), elo])
        });
        Listing::new("Ratings", ["rank", "agent", "Elo (95% interval)"], 2, rows)
    }

    /// A table of scores, each with its agent and a second column.
    fn scores<'a>(
        &self,
        title: &'static str,
        second: &'static str,
        scores: impl Iterator<Item = (usize, String, &'a Score)>,
    ) -> Listing {
        let mut margins = vec![Metric::Margin];
        margins.extend(self.experiment.aivat.then_some(Metric::AivatMargin));
        let rows = scores.map(|(agent, second, score)| {
            let show =
                |metric: Metric| metric.show(metric.read(score), metric.par(&self.experiment));
            let points = Printed::of(score.points, |points| format!("{points:.2}")).bare();
            let first = [self.shown(agent).into(), second.into(), show(Metric::WinRate), points];
            first.into_iter().chain(margins.iter().copied().map(show)).collect::<Vec<_>>()
        });
        let mut header = vec!["agent", second, Metric::WinRate.name(), "points"];
        header.extend(margins.iter().map(|metric| metric.name()));
        Listing::new(title, header, 2, rows)
    }

    fn seat_listing(&self) -> Listing {
        let scores =
            self.seats.iter().map(|row| (row.meeting.agent, row.side.to_string(), &row.score));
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
        rows.sort_by_key(|row| ranks(row));
        rows
    }

    fn meeting_listing(&self) -> Listing {
        let rows = self.distinct_meetings().into_iter();
        let scores =
            rows.map(|row| (row.meeting.agent, self.shown(row.meeting.opponent), &row.score));
        self.scores("Table by table", "against", scores)
    }

    /// How far one candidate is ahead of each other.
    fn lead_listing(&self) -> Listing {
        let best = self.reference();
        let rows = self.leads(best).filter_map(|lead| {
            let Basis::Lead { over, p_holm } = lead.basis else { return None };
            Some([
                self.shown(best).into(),
                self.shown(over).into(),
                self.shown(lead.opponent).into(),
                lead.metric.show(Some(lead.estimate), 0.0),
                p_holm.map_or("-".to_owned(), p_value).into(),
            ])
        });
        let header = ["agent", "over", "against", "paired lead", "p (Holm)"];
        Listing::new("Paired differences", header, 3, rows)
    }
}
