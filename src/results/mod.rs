//! What a run found, as typed rows, and the verdict with its evidence. Nothing here is text.
//!
//! An agent is its index in [`Experiment::everyone`]. A side is a party that scores: a seat, or a
//! partnership. A new figure is a field in `rows`, filled in by `tabulate`, and a column in
//! `output/sheets`.

#[cfg(test)]
mod calibration;
mod caveats;
mod comparison;
mod design;
mod evidence;
mod rows;
mod sampled;
mod tabulate;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
mod verdict;

use std::sync::Arc;

pub(crate) use caveats::Caveat;
pub use comparison::Comparison;
pub(crate) use comparison::{Shift, Unpaired};
pub(crate) use design::{Member, budget_curves, curves, is_ablation, is_budget_study};
pub(crate) use evidence::{Basis, Duel, Evidence};
pub(crate) use rows::{
    ComparisonRow, DetailRow, MarginRow, Meeting, Score, SeatRow, SprtRow, SummaryRow, TimingRow,
    stored, stored_estimate,
};
pub(crate) use verdict::{FEWEST_DEALS, Finding, Stretch, Swing};

use crate::{arena::Tally, experiment::Experiment, game::Unit, stats::Estimate};

/// What a run found. It prints as the tables and verdict that the command line shows.
///
/// ```
/// use cardlab::{Registry, Tournament};
///
/// let results = Tournament::new("pishti", ["greedy", "random"]).hands(400).run(&Registry::new())?;
/// assert!(results.verdict().starts_with("greedy is stronger than random"));
/// assert!(results.figure("greedy", "random", "margin_low") > Some(0.0));
/// # Ok::<(), cardlab::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Results {
    pub(crate) experiment: Experiment,
    pub(crate) summary: Vec<SummaryRow>,
    pub(crate) seats: Vec<SeatRow>,
    /// Each agent's Elo.
    pub(crate) ratings: Vec<Option<Estimate>>,
    pub(crate) comparisons: Vec<ComparisonRow>,
    pub(crate) margins: Vec<MarginRow>,
    pub(crate) details: Vec<DetailRow>,
    pub(crate) sprt: Option<SprtRow>,
    /// One for each agent, or none if a folder has lost its file.
    pub(crate) timing: Vec<TimingRow>,
    /// What pairs it with another run, unless a folder lacks that.
    pub(crate) tally: Option<Arc<Tally>>,
    /// Whether the games are a log's. The experiment's size is then their number.
    pub(crate) is_logged: bool,
}

/// The figure that a verdict goes by.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Metric {
    WinRate,
    Margin,
    AivatMargin,
}

impl Metric {
    pub(crate) fn of(experiment: &Experiment) -> Self {
        match experiment.size.unit() {
            Unit::Game => Self::WinRate,
            Unit::Hand if experiment.aivat => Self::AivatMargin,
            Unit::Hand => Self::Margin,
        }
    }

    /// Its value between equal players.
    pub(crate) fn par(self, experiment: &Experiment) -> f64 {
        match self {
            Self::WinRate => 1.0 / experiment.game.sides() as f64,
            Self::Margin | Self::AivatMargin => 0.0,
        }
    }

    pub(crate) fn read(self, score: &Score) -> Option<Estimate> {
        match self {
            Self::WinRate => score.win_rate,
            Self::Margin => score.margin,
            Self::AivatMargin => score.aivat_margin,
        }
    }
}

impl Results {
    pub(crate) fn metric(&self) -> Metric {
        Metric::of(&self.experiment)
    }

    /// An agent's row against an opponent, or against the field of a mixed table.
    pub(crate) fn row(&self, agent: usize, opponent: Option<usize>) -> Option<&SummaryRow> {
        self.summary
            .iter()
            .find(|row| (row.meeting.agent, row.meeting.opponent) == (agent, opponent))
    }

    /// How many deals every table has played.
    pub(crate) fn deals(&self) -> u64 {
        self.summary.iter().map(|row| row.score.deals).min().unwrap_or(0)
    }

    /// How many games, or single hands, the last table has played.
    pub(crate) fn games(&self) -> u64 {
        let Some(last) = self.summary.last() else { return 0 };
        if !self.experiment.mixed && !self.experiment.self_play {
            return last.score.played;
        }
        let rows = self.summary.iter().filter(|row| row.meeting.table == last.meeting.table);
        rows.fold(0, |all: u64, row| all.saturating_add(row.score.played))
            / self.experiment.game.sides() as u64
    }

    /// Whether an agent is on trial, and not a fixed opponent.
    pub(crate) fn is_candidate(&self, agent: usize) -> bool {
        agent < self.experiment.agents.len()
    }

    pub(crate) fn cheats(&self, agent: usize) -> bool {
        self.experiment.agent(agent).cheats()
    }

    /// Whether candidates are judged by their paired differences, and not by meeting each other.
    pub(crate) fn compares_candidates(&self) -> bool {
        self.experiment.mixed
            || (self.experiment.agents.len() > 1 && !self.experiment.against.is_empty())
    }

    /// `agents`, the highest value first, and those that cheat after all the others.
    fn best_first(&self, agents: usize, value: impl Fn(usize) -> f64) -> Vec<usize> {
        let mut ranked: Vec<_> =
            (0..agents).map(|agent| (self.cheats(agent), value(agent), agent)).collect();
        ranked.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        ranked.into_iter().map(|(.., agent)| agent).collect()
    }

    /// Every agent, by rating.
    pub(crate) fn ranking(&self) -> Vec<usize> {
        self.best_first(self.ratings.len(), |agent| {
            self.ratings[agent].map_or(0.0, |elo| tied(elo.value))
        })
    }

    /// The candidates, by their mean over all opponents.
    pub(crate) fn ranked_candidates(&self) -> Vec<usize> {
        self.best_first(self.experiment.agents.len(), |agent| {
            let rows = self.summary.iter().filter(|row| row.meeting.agent == agent);
            tied(rows.filter_map(|row| Some(self.metric().read(&row.score)?.value)).sum())
        })
    }
}

/// Makes figures equal that differ only by rounding error, so that such agents keep the order
/// given.
fn tied(value: f64) -> f64 {
    (value * 1e6).round() + 0.0
}
