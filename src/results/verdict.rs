//! The answer to the question that an experiment's design asks.

use std::cmp::Ordering;

use super::{
    Results,
    evidence::{Basis, Duel, Evidence},
    rows::SprtRow,
};
use crate::stats::ALPHA;

/// Fewer deals than this say too little about their own spread to support a verdict.
pub(crate) const FEWEST_DEALS: u64 = 5;

#[derive(Debug, Clone)]
pub(crate) enum Finding {
    TooFewDeals,
    Sequential(SprtRow),
    /// The best seat in self-play. It shows an edge only if that is beyond the luck of the best of `among`.
    Seat {
        best: Evidence,
        among: usize,
    },
    /// The best agent of a round robin, against each other one, in order of rank.
    RoundRobin(Vec<Duel>),
    /// The best candidate, beside each other one, in order of rank.
    Candidates(Vec<Duel>),
    /// One agent against each of its opponents.
    Lone(Vec<Duel>),
}

impl Results {
    pub(crate) fn finding(&self) -> Finding {
        let experiment = &self.experiment;
        if let Some(test) = self.sprt {
            return Finding::Sequential(test);
        }
        if self.deals() < FEWEST_DEALS {
            return Finding::TooFewDeals;
        }
        if experiment.self_play {
            return self.best_seat().unwrap_or(Finding::TooFewDeals);
        }
        let contenders = self.contenders();
        match contenders[..] {
            [lone] => {
                let opponents = (0..self.ratings.len()).filter(|&other| self.row(lone, Some(other)).is_some());
                Finding::Lone(opponents.map(|other| self.head_to_head(lone, other)).collect())
            }
            [best, ref rest @ ..] if self.compares_candidates() => {
                Finding::Candidates(rest.iter().map(|&other| self.side_by_side(best, other)).collect())
            }
            _ => Finding::RoundRobin(self.round_robin(&contenders)),
        }
    }

    /// Those among whom the verdict chooses, best first. An agent that cheats is only a yardstick,
    /// unless the run has nothing else to compare.
    pub(crate) fn contenders(&self) -> Vec<usize> {
        let is_pair = self.ratings.len() == 2;
        let by_rating = !self.experiment.mixed && (is_pair || self.experiment.against.is_empty());
        let all = if by_rating { self.ranking() } else { self.ranked_candidates() };
        let honest: Vec<usize> = all.iter().copied().filter(|&agent| !self.cheats(agent)).collect();
        let needed = if is_pair || self.experiment.mixed { 2 } else { 1 };
        if honest.len() >= needed { honest } else { all }
    }

    fn round_robin(&self, ranked: &[usize]) -> Vec<Duel> {
        let duels = |agent: usize| -> Vec<Duel> {
            ranked.iter().filter(|&&other| other != agent).map(|&other| self.head_to_head(agent, other)).collect()
        };
        let all: Vec<Vec<Duel>> = ranked.iter().map(|&agent| duels(agent)).collect();
        // Ratings go by wins and a verdict on hands by margin, so the top of the one need not win the other.
        let standing = |duels: &Vec<Duel>| duels.iter().map(|duel| duel.order).min();
        all.into_iter().rev().max_by_key(standing).unwrap_or_default()
    }

    fn best_seat(&self) -> Option<Finding> {
        // Two sides mirror each other, and so make one test.
        let among = self.seats.len() / if self.experiment.game.sides() == 2 { 2 } else { 1 };
        let seats = self.seats.iter().filter_map(|row| {
            let seat = self.evidence(row.meeting, Basis::Side(row.side), &row.score)?;
            let p = seat.estimate.p_value(seat.metric.par(&self.experiment), row.score.deals);
            let stands_out = seat.shows.is_gt() && p.is_some_and(|p| p * (among as f64) < ALPHA);
            Some(Evidence { shows: if stands_out { Ordering::Greater } else { Ordering::Equal }, ..seat })
        });
        let best = seats.max_by(|a, b| a.shows.cmp(&b.shows).then(a.estimate.value.total_cmp(&b.estimate.value)))?;
        Some(Finding::Seat { best, among })
    }
}
