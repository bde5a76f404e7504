//! What the search agents share.

mod tree;
mod worlds;

pub(super) use tree::Tree;
pub(super) use worlds::Worlds;

use super::Strategy;
use crate::{
    agent::{Assessment, Position, Rated, Thinker},
    rng::Rng,
    rules::{Candidate, Goal, ValueSum},
    settings::{Setting, Settings},
};

/// The most rollouts or iterations in one search. A tree that large takes about 50 MB.
pub(super) const BUDGET_LIMIT: u64 = 1_000_000;
/// How many rollouts pass between two looks at the halt flag.
pub(super) const HALT_INTERVAL: usize = 256;

pub(super) fn iterations_parameter(default: u64, help: &'static str) -> Setting {
    Setting::count("iterations", default, BUDGET_LIMIT, help)
}

pub(super) fn exploration_parameter<G: Strategy>() -> Setting {
    Setting::real("exploration", G::EXPLORATION, 1000.0, "the UCB constant, in points")
}

pub(super) fn rollout_parameter<G: Strategy>() -> Setting {
    let names: Vec<&str> = G::ROLLOUTS.iter().map(|&(name, _)| name).collect();
    Setting::choice("rollout", &names, "how the seats play in a rollout")
}

pub(super) fn inference_parameter() -> Setting {
    Setting::switch("inference", false, "favour the worlds that explain the others' play")
}

pub(super) fn rollout_policy<G: Strategy>(given: &Settings) -> G::Policy {
    let named = G::ROLLOUTS.iter().find(|(name, _)| *name == given.choice("rollout"));
    named.expect("the parameter offers only these names").1
}

/// What a search learned of one move. Moves rank by support, then by mean reward.
#[derive(Debug, Clone, Copy)]
pub(super) struct Finding {
    pub(super) support: f64,
    pub(super) value: ValueSum,
}

impl Finding {
    /// Supports each move by how often it was tried.
    pub(super) fn by_visits(values: Vec<ValueSum>) -> Vec<Self> {
        values.into_iter().map(|value| Self { support: value.count, value }).collect()
    }
}

/// The part of a search agent that is its own.
pub(super) trait Search<G: Strategy>: Send {
    /// A finding for each candidate.
    fn search(
        &mut self,
        position: &Position<'_, G>,
        candidates: &[Candidate<G::Move>],
        goal: &Goal,
        rng: &mut Rng,
    ) -> Vec<Finding>;
}

/// Makes an agent of a search, which is skipped when there is no choice.
pub(super) struct Searcher<G: Strategy, S> {
    search: S,
    candidates: Vec<Candidate<G::Move>>,
}

impl<G: Strategy, S> Searcher<G, S> {
    pub(super) fn new(search: S) -> Self {
        Self { search, candidates: Vec::new() }
    }
}

impl<G: Strategy, S: Search<G>> Thinker<G> for Searcher<G, S> {
    fn assess(&mut self, position: &Position<'_, G>, rng: &mut Rng) -> Assessment<G::Move> {
        G::candidates(position.view, &mut self.candidates);
        let goal = Goal::new::<G>(position.stakes);
        let findings = self.search.search(position, &self.candidates, &goal, rng);
        ranked(&self.candidates, &findings, &goal)
    }

    fn choose(&mut self, position: &Position<'_, G>, rng: &mut Rng) -> G::Move {
        G::candidates(position.view, &mut self.candidates);
        match self.candidates[..] {
            [only] => only.mv,
            _ => self.assess(position, rng).moves[0].mv,
        }
    }
}

pub(super) fn rated<M>(mv: M, rewards: &ValueSum, goal: &Goal) -> Rated<M> {
    let on_scale = |reward| goal.on_scale(reward);
    Rated { mv, value: rewards.mean().map(on_scale), error: rewards.error().map(on_scale) }
}

pub(super) fn ranked<M: Copy>(candidates: &[Candidate<M>], findings: &[Finding], goal: &Goal) -> Assessment<M> {
    let mean = |finding: &Finding| finding.value.mean().unwrap_or(f64::MIN);
    let mut order: Vec<_> = candidates.iter().zip(findings).collect();
    order.sort_by(|(_, a), (_, b)| b.support.total_cmp(&a.support).then(mean(b).total_cmp(&mean(a))));
    let rate = |(candidate, finding): (&Candidate<M>, &Finding)| rated(candidate.mv, &finding.value, goal);
    Assessment { scale: goal.scale(), moves: order.into_iter().map(rate).collect() }
}
