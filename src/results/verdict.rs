//! The answer to the question that an experiment's design asks.

use std::cmp::Ordering;

use super::{
    Results,
    design::{Curve, budget_curves, is_ablation, is_budget_study},
    evidence::{Basis, Duel, Evidence},
    rows::{DetailRow, SprtRow},
};
use crate::stats::{ALPHA, Estimate};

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
    /// One agent against each of its opponents, or beside each of its variants.
    Lone(Vec<Duel>),
    /// For each curve, its budget's name, and the agent with the most of it beside the one with the least.
    Budgets(Vec<(&'static str, Duel)>),
    /// What one hand does to the next, for each agent in self-play.
    Carryover(Vec<Swing>),
}

/// An agent's points in a hand after the best place in the one before, and after the worst.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Swing {
    pub(crate) agent: usize,
    pub(crate) ends: [(&'static str, Estimate); 2],
}

impl Swing {
    /// Whether the intervals are apart, which is safe however the two figures depend on each other.
    pub(crate) fn is_clear(&self) -> bool {
        let [best, worst] = self.ends.map(|(_, points)| points.range());
        best.zip(worst).is_some_and(|(best, worst)| best[0] > worst[1] || best[1] < worst[0])
    }
}

impl Results {
    /// The first answers the experiment's own question.
    pub(crate) fn findings(&self) -> Vec<Finding> {
        let experiment = &self.experiment;
        if let Some(test) = self.sprt {
            return vec![Finding::Sequential(test)];
        }
        if self.deals() < FEWEST_DEALS {
            return vec![Finding::TooFewDeals];
        }
        if experiment.self_play {
            return self.swings().into_iter().chain([self.best_seat().unwrap_or(Finding::TooFewDeals)]).collect();
        }
        let duel = |agent, other| match self.compares_candidates() {
            true => self.side_by_side(agent, other),
            false => self.head_to_head(agent, other),
        };
        let study = if is_budget_study(experiment) {
            let ends = |curve: Curve<'static>| Some((curve.parameter, duel(curve.points.last()?.1, curve.points[0].1)));
            Some(Finding::Budgets(budget_curves(experiment).into_iter().filter_map(ends).collect()))
        } else {
            is_ablation(experiment)
                .then(|| Finding::Lone((1..experiment.agents.len()).map(|other| duel(0, other)).collect()))
        };
        study.into_iter().chain([self.strongest()]).collect()
    }

    /// The candidate that the others are best measured from.
    pub(crate) fn reference(&self) -> usize {
        if is_ablation(&self.experiment) { 0 } else { self.contenders()[0] }
    }

    fn strongest(&self) -> Finding {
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

    fn swings(&self) -> Option<Finding> {
        let swing = |rows: &[DetailRow]| {
            let mut points = rows.iter().filter(|row| row.detail.place.is_none());
            let end = |row: &DetailRow| Some((row.detail.after, row.value?));
            Some(Swing { agent: rows[0].meeting.agent, ends: [end(points.next()?)?, end(points.next_back()?)?] })
        };
        let swings: Vec<Swing> = self.details.chunk_by(|a, b| a.meeting == b.meeting).filter_map(swing).collect();
        (!swings.is_empty()).then_some(Finding::Carryover(swings))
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
