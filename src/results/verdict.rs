//! The answer to the question that an experiment's design asks.

use std::cmp::Ordering;

use super::{
    Results,
    design::{Curve, budget_curves, is_ablation, is_budget_study},
    evidence::{Basis, Duel, Evidence, TableTests},
    rows::{DetailRow, SprtRow},
};
use crate::stats::{ALPHA, Estimate};

/// Fewer deals than this say too little about their own spread to support a verdict.
pub(crate) const FEWEST_DEALS: u64 = 5;

#[derive(Debug, Clone)]
pub(crate) enum Finding {
    TooFewDeals,
    Sequential(SprtRow),
    /// The best seat in self-play. It shows an edge only if that is beyond the luck of the best of
    /// `among`.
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
    /// Each curve, cut where it turns.
    Budgets(Vec<Stretch>),
    /// What one hand does to the next, for each agent in self-play.
    Carryover(Vec<Swing>),
}

/// A part of a curve along which a budget has one effect.
#[derive(Debug, Clone)]
pub(crate) struct Stretch {
    pub(crate) budget: &'static str,
    /// The budgets at which it starts and ends, unless the curve does so too.
    pub(crate) from: Option<f64>,
    pub(crate) to: Option<f64>,
    /// The agent with the most of the budget beside the one with the least.
    pub(crate) duel: Duel,
}

/// An agent's points in a hand after the best place in the one before, and after the worst.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Swing {
    pub(crate) agent: usize,
    pub(crate) ends: [(&'static str, Estimate); 2],
    pub(crate) is_clear: bool,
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
            let seat = self.best_seat().unwrap_or(Finding::TooFewDeals);
            return self.swings().into_iter().chain([seat]).collect();
        }
        let tests = &self.table_tests();
        let duel = |agent, other| match self.compares_candidates() {
            true => self.side_by_side(agent, other),
            false => self.head_to_head(tests, agent, other),
        };
        let study = if is_budget_study(experiment) {
            let curves = budget_curves(experiment);
            let stretches = curves.iter().flat_map(|curve| self.stretches(curve, &duel));
            Some(Finding::Budgets(stretches.collect()))
        } else {
            let duels = (1..experiment.agents.len()).map(|other| duel(0, other));
            is_ablation(experiment).then(|| Finding::Lone(duels.collect()))
        };
        study.into_iter().chain([self.strongest(tests)]).collect()
    }

    /// The candidate that the others are best measured from.
    pub(crate) fn reference(&self) -> usize {
        if is_ablation(&self.experiment) { 0 } else { self.contenders()[0] }
    }

    /// Cuts a curve at its best point and around each clear fall, wherever the effect changes
    /// there.
    fn stretches(
        &self,
        curve: &Curve<'static>,
        duel: &dyn Fn(usize, usize) -> Duel,
    ) -> Vec<Stretch> {
        let Curve { parameter, points } = curve;
        let last = points.len() - 1;
        let across = |from: usize, to: usize| duel(points[to].1, points[from].1);
        let is_on_curve = |&agent: &usize| points.iter().any(|point| point.1 == agent);
        let best = self.ranked_candidates().into_iter().find(is_on_curve);
        let falls = |from: usize| across(from, from + 1).order.is_lt();
        let is_cut = |&at: &usize| {
            at == 0 || at == last || Some(points[at].1) == best || falls(at - 1) || falls(at)
        };
        let mut cuts: Vec<usize> = (0..=last).filter(is_cut).collect();
        let is_needless =
            |cuts: &[usize]| across(cuts[0], cuts[1]).order == across(cuts[1], cuts[2]).order;
        while let Some(at) = cuts.windows(3).position(is_needless) {
            cuts.remove(at + 1);
        }
        let stretch = |ends: &[usize]| Stretch {
            budget: parameter,
            from: (ends[0] > 0).then_some(points[ends[0]].0),
            to: (ends[1] < last).then_some(points[ends[1]].0),
            duel: across(ends[0], ends[1]),
        };
        cuts.windows(2).map(stretch).collect()
    }

    fn strongest(&self, tests: &TableTests) -> Finding {
        let contenders = self.contenders();
        match contenders[..] {
            [lone] => {
                let opponents =
                    (0..self.ratings.len()).filter(|&other| self.row(lone, Some(other)).is_some());
                let duels = opponents.map(|other| self.head_to_head(tests, lone, other));
                Finding::Lone(duels.collect())
            }
            [best, ref rest @ ..] if self.compares_candidates() => Finding::Candidates(
                rest.iter().map(|&other| self.side_by_side(best, other)).collect(),
            ),
            _ => Finding::RoundRobin(self.round_robin(tests, &contenders)),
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

    fn round_robin(&self, tests: &TableTests, ranked: &[usize]) -> Vec<Duel> {
        let duels = |&agent: &usize| -> Vec<Duel> {
            let others = ranked.iter().filter(|&&other| other != agent);
            others.map(|&other| self.head_to_head(tests, agent, other)).collect()
        };
        // Ratings go by wins and a verdict on hands by margin, so the top of the one need not win
        // the other.
        let standing = |duels: &Vec<Duel>| duels.iter().map(|duel| duel.order).min();
        ranked.iter().map(duels).rev().max_by_key(standing).unwrap_or_default()
    }

    /// How many seats could have had the edge. Two sides mirror each other, and so count as one.
    fn seat_tests(&self) -> usize {
        self.seats.len() / if self.experiment.game.sides() == 2 { 2 } else { 1 }
    }

    /// Bonferroni's correction for all that self-play tests: each seat, and each agent's swing.
    fn stands_out(&self, p: Option<f64>) -> bool {
        let swings = if self.details.is_empty() { 0 } else { self.summary.len() };
        p.is_some_and(|p| p * ((self.seat_tests() + swings) as f64) < ALPHA)
    }

    fn swings(&self) -> Option<Finding> {
        let swing = |rows: &[DetailRow]| {
            let mut points = rows.iter().filter(|row| row.detail.place.is_none());
            let end = |row: &DetailRow| Some((row.detail.after, row.value?));
            let ends = [end(points.next()?)?, end(points.next_back()?)?];
            let p = ends[0].1.less(ends[1].1).p_value(0.0, self.deals());
            Some(Swing { agent: rows[0].meeting.agent, ends, is_clear: self.stands_out(p) })
        };
        let swings: Vec<Swing> =
            self.details.chunk_by(|a, b| a.meeting == b.meeting).filter_map(swing).collect();
        (!swings.is_empty()).then_some(Finding::Carryover(swings))
    }

    fn best_seat(&self) -> Option<Finding> {
        let seats = self.seats.iter().filter_map(|row| {
            let seat = self.evidence(row.meeting, Basis::Side(row.side), &row.score)?;
            let p = seat.estimate.p_value(seat.metric.par(&self.experiment), row.score.deals);
            let stands_out = seat.shows.is_gt() && self.stands_out(p);
            let shows = if stands_out { Ordering::Greater } else { Ordering::Equal };
            Some(Evidence { shows, ..seat })
        });
        let best = seats.max_by(|a, b| {
            a.shows.cmp(&b.shows).then(a.estimate.value.total_cmp(&b.estimate.value))
        })?;
        Some(Finding::Seat { best, among: self.seat_tests() })
    }
}
