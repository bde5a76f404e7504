//! `mc`: flat Monte Carlo, which tries every move in the same sampled worlds.

use super::{
    Strategy,
    search::{BUDGET_LIMIT, Finding, Search, Searcher, Worlds, inference_parameter, rollout_parameter, rollout_policy},
};
use crate::{
    agent::Position,
    cpu::{apply, multiversioned},
    halt::Halt,
    player::Player,
    registry::{About, Definition},
    rng::Rng,
    rules::{Candidate, Goal, ValueSum},
    settings::Setting,
};

pub(super) fn definition<G: Strategy>() -> Definition<G> {
    let rollouts = Setting::count("rollouts", 1000, BUDGET_LIMIT, "rollouts for a decision, over all moves together");
    let parameters = vec![rollouts, rollout_parameter::<G>(), inference_parameter()];
    Definition {
        about: About {
            name: "mc",
            revision: 1,
            summary: "flat Monte Carlo: tries every move in the same sampled worlds",
            parameters,
        },
        build: |given, halt| {
            Player::thinker(Searcher::new(MonteCarlo::<G> {
                rollouts: given.count("rollouts") as usize,
                policy: rollout_policy::<G>(given),
                inference: given.switch("inference"),
                halt: halt.clone(),
            }))
        },
    }
}

struct MonteCarlo<G: Strategy> {
    rollouts: usize,
    policy: G::Policy,
    inference: bool,
    halt: Halt,
}

impl<G: Strategy> Search<G> for MonteCarlo<G> {
    fn search(
        &mut self,
        position: &Position<'_, G>,
        candidates: &[Candidate<G::Move>],
        goal: &Goal,
        rng: &mut Rng,
    ) -> Vec<Finding> {
        let worlds = (self.rollouts / candidates.len()).max(1);
        let is_plain = self.policy == G::RANDOM && !self.inference;
        let quick = if is_plain { G::random_rollouts(position.view, candidates, worlds, goal, rng) } else { None };
        Finding::by_visits(quick.unwrap_or_else(|| move_by_move(self, position, candidates, worlds, goal, rng)))
    }
}

#[apply(multiversioned)]
fn move_by_move<G: Strategy>(
    agent: &MonteCarlo<G>,
    position: &Position<'_, G>,
    candidates: &[Candidate<G::Move>],
    count: usize,
    goal: &Goal,
    rng: &mut Rng,
) -> Vec<ValueSum> {
    let mut worlds = Worlds::new(position, agent.inference, rng);
    let mut values = vec![ValueSum::default(); candidates.len()];
    for _ in (0..count).take_while(|_| !agent.halt.is_raised()) {
        let world = worlds.draw(rng);
        // The moves share their luck in the rollout too, which sharpens the differences.
        let luck = Rng::new(rng.word());
        for (candidate, value) in candidates.iter().zip(&mut values) {
            let mut state = world;
            G::play(&mut state, candidate.mv);
            G::roll_out(agent.policy, position.seat, &mut state, goal, &mut luck.clone());
            value.add(goal.rewards::<G>(&state)[position.seat]);
        }
    }
    values
}
