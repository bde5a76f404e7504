//! `cheat`: tree search that sees every card, as a ceiling for the honest agents.

use super::{
    Strategy,
    search::{Finding, Tree, Worlds, exploration_parameter, iterations_parameter, ranked, rollout_parameter},
};
use crate::{
    agent::Cheater,
    player::Player,
    registry::{About, Definition},
    rng::Rng,
    rules::{Candidate, Goal, Stakes},
};

pub(super) fn definition<G: Strategy>() -> Definition<G> {
    let iterations = iterations_parameter(1000, "iterations for a decision");
    let parameters = vec![iterations, exploration_parameter::<G>(), rollout_parameter::<G>()];
    Definition {
        about: About { name: "cheat", revision: 1, summary: "CHEATS: tree search that sees every card", parameters },
        build: |given, halt| Player::Cheater(Box::new(Cheat { tree: Tree::new(given, halt), candidates: Vec::new() })),
    }
}

struct Cheat<G: Strategy> {
    tree: Tree<G>,
    candidates: Vec<Candidate<G::Move>>,
}

impl<G: Strategy> Cheater<G> for Cheat<G> {
    fn choose(&mut self, truth: &G::State, stakes: Stakes, rng: &mut Rng) -> G::Move {
        G::candidates(G::view(truth), &mut self.candidates);
        if let [only] = self.candidates[..] {
            return only.mv;
        }
        let goal = Goal::new::<G>(stakes);
        let values = self.tree.grow(&mut Worlds::Fixed(*truth), &self.candidates, &goal, rng);
        ranked(&self.candidates, &Finding::by_visits(values), &goal).moves[0].mv
    }
}
