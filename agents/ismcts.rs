//! `ismcts`: one tree over all sampled worlds.

use super::{
    Strategy,
    search::{
        Finding, Search, Searcher, Tree, Worlds, exploration_parameter, inference_parameter, iterations_parameter,
        rollout_parameter,
    },
};
use crate::{
    agent::Position,
    player::Player,
    registry::{About, Definition},
    rng::Rng,
    rules::{Candidate, Goal},
};

pub(super) fn definition<G: Strategy>() -> Definition<G> {
    let iterations = iterations_parameter(1000, "iterations for a decision, each in a sampled world");
    let parameters = vec![iterations, exploration_parameter::<G>(), rollout_parameter::<G>(), inference_parameter()];
    Definition {
        about: About {
            name: "ismcts",
            revision: 1,
            summary: "single-observer information-set Monte Carlo tree search",
            parameters,
        },
        build: |given, halt| {
            Player::thinker(Searcher::new(Ismcts {
                tree: Tree::new(given, halt),
                inference: given.switch("inference"),
            }))
        },
    }
}

struct Ismcts<G: Strategy> {
    tree: Tree<G>,
    inference: bool,
}

impl<G: Strategy> Search<G> for Ismcts<G> {
    fn search(
        &mut self,
        position: &Position<'_, G>,
        candidates: &[Candidate<G::Move>],
        goal: &Goal,
        rng: &mut Rng,
    ) -> Vec<Finding> {
        Finding::by_visits(self.tree.grow(&mut Worlds::new(position, self.inference, rng), candidates, goal, rng))
    }
}
