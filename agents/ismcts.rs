//! `ismcts`: one tree over all sampled worlds.

use super::search::{MoveStatistics, Search, Searcher, Tree, Worlds, inference_parameter};
use crate::{
    agent::Definition,
    error::Result,
    game::{Candidate, Game, Goal, Position},
    rng::Rng,
};

pub(super) fn definition<G: Game>() -> Definition<G> {
    Definition::new(
        "ismcts",
        1,
        "single-observer information-set Monte Carlo tree search",
        |setup| {
            Ok(Searcher::new(Ismcts {
                tree: Tree::new(setup)?,
                inference: setup.switch("inference"),
            }))
        },
    )
    .parameters(Tree::<G>::parameters(1000, "iterations for a decision, each in a sampled world"))
    .parameters([inference_parameter()])
}

struct Ismcts<G: Game> {
    tree: Tree<G>,
    inference: bool,
}

impl<G: Game> Search<G> for Ismcts<G> {
    const IS_INDEPENDENT: bool = false;

    fn search(
        &mut self,
        position: &Position<'_, G>,
        candidates: &[Candidate<G::Move>],
        goal: &Goal,
        rng: &mut Rng,
    ) -> Result<Vec<MoveStatistics>> {
        let mut worlds = Worlds::new(position, self.inference, rng);
        self.tree.grow(position, &mut worlds, candidates, goal, rng).map(MoveStatistics::by_visits)
    }
}
