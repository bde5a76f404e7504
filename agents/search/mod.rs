//! What the search agents share.

mod rollouts;
mod tree;
mod worlds;

pub(super) use rollouts::Rollouts;
pub(super) use tree::Tree;
pub(super) use worlds::Worlds;

use crate::{
    agent::{Agent, Assessment, Rated, or_panic},
    error::Result,
    game::{Candidate, Game, Goal, Position, ValueSum},
    rng::Rng,
    settings::Setting,
};

/// The most rollouts or iterations in one search. A tree that large takes about 50 MB.
pub(super) const BUDGET_LIMIT: u64 = 1_000_000;

pub(super) fn inference_parameter() -> Setting {
    Setting::switch("inference", false, "favour the worlds that explain the others' play")
}

/// What a search learned of one move. Moves rank by support, then by mean reward.
#[derive(Debug, Clone, Copy)]
pub(super) struct MoveStatistics {
    pub(super) support: f64,
    pub(super) value: ValueSum,
}

impl MoveStatistics {
    /// Supports each move by how often it was tried.
    pub(super) fn by_visits(values: Vec<ValueSum>) -> Vec<Self> {
        values.into_iter().map(|value| Self { support: value.count, value }).collect()
    }
}

/// The part of a search agent that is its own.
pub(super) trait Search<G: Game>: Send {
    /// Whether each reward of a move is a fresh sample, so that their spread gives a standard
    /// error.
    const IS_INDEPENDENT: bool = true;

    /// A finding for each candidate.
    fn search(
        &mut self,
        position: &Position<'_, G>,
        candidates: &[Candidate<G::Move>],
        goal: &Goal,
        rng: &mut Rng,
    ) -> Result<Vec<MoveStatistics>>;
}

/// Makes an agent of a search, which is skipped when there is no choice.
pub(super) struct Searcher<G: Game, S> {
    pub(super) search: S,
    candidates: Vec<Candidate<G::Move>>,
}

impl<G: Game, S> Searcher<G, S> {
    pub(super) fn new(search: S) -> Self {
        Self { search, candidates: Vec::new() }
    }
}

impl<G: Game, S: Search<G>> Agent<G> for Searcher<G, S> {
    fn choose(&mut self, position: &Position<'_, G>, rng: &mut Rng) -> G::Move {
        or_panic(self.try_choose(position, rng))
    }

    fn try_choose(&mut self, position: &Position<'_, G>, rng: &mut Rng) -> Result<G::Move> {
        G::short_list(position.view, &mut self.candidates);
        if let [only] = self.candidates[..] {
            return Ok(only.mv);
        }
        let findings = self.search.search(
            position,
            &self.candidates,
            &Goal::new::<G>(position.stakes),
            rng,
        )?;
        Ok(self.candidates[ranking(&findings)[0]].mv)
    }

    /// The order is that of play. Where play is not by the true chance of winning, a second search
    /// gives that.
    fn rate(
        &mut self,
        position: &Position<'_, G>,
        rng: &mut Rng,
    ) -> Result<Option<Assessment<G::Move>>> {
        G::short_list(position.view, &mut self.candidates);
        let goal = Goal::new::<G>(position.stakes);
        let mut findings = self.search.search(position, &self.candidates, &goal, rng)?;
        let order = ranking(&findings);
        if let Some(goal) = goal.for_report::<G>() {
            findings = self.search.search(position, &self.candidates, &goal, rng)?;
        }
        let rate = |place: usize| {
            let rated = rated(self.candidates[place].mv, &findings[place].value, &goal);
            Rated { error: rated.error.filter(|_| S::IS_INDEPENDENT), ..rated }
        };
        Ok(Some(Assessment::new(goal.scale(), order.into_iter().map(rate).collect())))
    }
}

pub(crate) fn rated<M>(mv: M, rewards: &ValueSum, goal: &Goal) -> Rated<M> {
    let on_scale = |reward| goal.on_scale(reward);
    Rated { mv, value: rewards.mean().map(on_scale), error: rewards.error().map(on_scale) }
}

/// The places of the findings, best first.
fn ranking(findings: &[MoveStatistics]) -> Vec<usize> {
    let key =
        |place: usize| (findings[place].support, findings[place].value.mean().unwrap_or(f64::MIN));
    let mut order: Vec<usize> = (0..findings.len()).collect();
    order.sort_by(|&a, &b| key(b).0.total_cmp(&key(a).0).then(key(b).1.total_cmp(&key(a).1)));
    order
}
