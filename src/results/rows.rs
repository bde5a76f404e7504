//! The rows of a run's results. A figure that is undefined is `None`.

use crate::{
    game::Detail,
    stats::{Decision, Estimate, Pentanomial},
};

/// A value to the six decimals of a CSV file. What people read starts from this, so that a run
/// looks the same when it is read back from its folder.
pub(crate) fn stored(value: f64) -> f64 {
    (value * 1e6).round_ties_even() / 1e6 + 0.0
}

pub(crate) fn stored_estimate(estimate: Estimate) -> Estimate {
    let interval = estimate.range().map(|ends| ends.map(stored));
    Estimate { value: stored(estimate.value), interval }
}

/// An agent at a table.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Meeting {
    pub(crate) table: usize,
    pub(crate) agent: usize,
    /// `None` at a mixed table.
    pub(crate) opponent: Option<usize>,
}

/// How an agent did at a table, from one side or from all.
#[derive(Debug, Clone)]
pub(crate) struct Score {
    pub(crate) played: u64,
    pub(crate) deals: u64,
    pub(crate) wins: u64,
    pub(crate) draws: u64,
    pub(crate) faults: u64,
    pub(crate) win_rate: Option<Estimate>,
    pub(crate) points: Option<Estimate>,
    pub(crate) margin: Option<Estimate>,
    /// The margin with the luck taken out.
    pub(crate) aivat_margin: Option<Estimate>,
    /// The game's own measures that are not details, by name.
    pub(crate) measures: Vec<(String, Option<f64>)>,
}

#[derive(Debug, Clone)]
pub(crate) struct SummaryRow {
    pub(crate) meeting: Meeting,
    pub(crate) score: Score,
    /// How many times as many games on fresh deals the same precision would take.
    pub(crate) pairing_gain: Option<f64>,
    pub(crate) opponent_faults: u64,
    /// How often the agent had to ask again for a move, and how often the table's others did.
    pub(crate) retries: u64,
    pub(crate) opponent_retries: u64,
}

#[derive(Debug, Clone)]
pub(crate) struct SeatRow {
    pub(crate) meeting: Meeting,
    pub(crate) side: usize,
    pub(crate) score: Score,
}

/// How often one margin came up.
#[derive(Debug, Clone, Copy)]
pub(crate) struct MarginRow {
    pub(crate) meeting: Meeting,
    pub(crate) margin: f64,
    pub(crate) count: u64,
}

/// One of the game's own measures that has an interval. Those after one place stand together.
#[derive(Debug, Clone, Copy)]
pub(crate) struct DetailRow {
    pub(crate) meeting: Meeting,
    pub(crate) detail: Detail,
    pub(crate) cases: u64,
    pub(crate) value: Option<Estimate>,
}

/// One candidate's result less another's, on the same deals against the same opponent.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct ComparisonRow {
    pub(crate) agent: usize,
    pub(crate) other: usize,
    pub(crate) opponent: Option<usize>,
    pub(crate) difference: Option<Estimate>,
    /// Corrected for all the comparisons of the run.
    pub(crate) p_holm: Option<f64>,
}

/// Where a sequential test stands.
#[derive(Debug, Clone, Copy)]
pub(crate) struct SprtRow {
    pub(crate) bounds: [f64; 2],
    pub(crate) counts: Pentanomial,
    pub(crate) log_likelihood_ratio: f64,
    pub(crate) decision: Option<Decision>,
}

impl SprtRow {
    pub(crate) fn deals(&self) -> u64 {
        self.counts.0.iter().fold(0, |all, &count| all.saturating_add(count))
    }
}

/// An agent's mean times in microseconds, and the whole run's work.
#[derive(Debug, Clone, Copy)]
pub(crate) struct TimingRow {
    pub(crate) decisions: u64,
    pub(crate) wall_per_decision: Option<f64>,
    /// For a decision with more than one move to choose from.
    pub(crate) wall_per_choice: Option<f64>,
    /// Unknown for an outside program, which does not work on our thread.
    pub(crate) cpu_per_decision: Option<f64>,
    pub(crate) run_seconds: f64,
    pub(crate) run_hands: u64,
    pub(crate) run_moves: u64,
}
