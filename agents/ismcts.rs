//! `ismcts`: one tree over all sampled worlds.

use super::search::{Finding, Search, Searcher, Searching, Tree, Worlds, inference_parameter};
use crate::{
    agent::Definition,
    error::Result,
    rng::Rng,
    rules::{Candidate, Goal, Position},
};

pub(super) fn definition<G: Searching>() -> Definition<G> {
    Definition::new("ismcts", 1, "single-observer information-set Monte Carlo tree search", |setup| {
        Ok(Searcher::new(Ismcts { tree: Tree::new(setup)?, inference: setup.switch("inference") }))
    })
    .parameters(Tree::<G>::parameters(1000, "iterations for a decision, each in a sampled world"))
    .parameters([inference_parameter()])
}

struct Ismcts<G: Searching> {
    tree: Tree<G>,
    inference: bool,
}

impl<G: Searching> Search<G> for Ismcts<G> {
    fn search(
        &mut self,
        position: &Position<'_, G>,
        candidates: &[Candidate<G::Move>],
        goal: &Goal,
        rng: &mut Rng,
    ) -> Result<Vec<Finding>> {
        let mut worlds = Worlds::new(position, self.inference, rng);
        self.tree.grow(position, &mut worlds, candidates, goal, rng).map(Finding::by_visits)
    }
}
