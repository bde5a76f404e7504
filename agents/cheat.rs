//! `cheat`: tree search that sees every card, as a ceiling for the honest agents.

use super::search::{MoveStatistics, Search, Searcher, Tree, Worlds};
use crate::{
    agent::{Agent, Definition, Truth, or_panic},
    error::{Result, refuse},
    game::{Candidate, Game, Goal, Position},
    rng::Rng,
};

pub(super) fn definition<G: Game>() -> Definition<G> {
    Definition::new("cheat", 1, "CHEATS: tree search that sees every card", |setup| {
        Ok(Cheat(Searcher::new(InTheTrueWorld { tree: Tree::new(setup)?, truth: None })))
    })
    .parameters(Tree::<G>::parameters(1000, "iterations for a decision"))
    .cheating()
}

struct Cheat<G: Game>(Searcher<G, InTheTrueWorld<G>>);

impl<G: Game> Agent<G> for Cheat<G> {
    fn choose(&mut self, position: &Position<'_, G>, rng: &mut Rng) -> G::Move {
        or_panic(self.try_choose(position, rng))
    }

    fn try_choose(&mut self, _: &Position<'_, G>, _: &mut Rng) -> Result<G::Move> {
        refuse!("`cheat` needs the hidden cards, which a position lacks")
    }

    fn cheat(
        &mut self,
        position: &Position<'_, G>,
        truth: Truth<'_, G>,
        rng: &mut Rng,
    ) -> Result<G::Move> {
        self.0.search.truth = Some(*truth.0);
        self.0.try_choose(position, rng)
    }
}

struct InTheTrueWorld<G: Game> {
    tree: Tree<G>,
    truth: Option<G::State>,
}

impl<G: Game> Search<G> for InTheTrueWorld<G> {
    const IS_INDEPENDENT: bool = false;

    fn search(
        &mut self,
        position: &Position<'_, G>,
        candidates: &[Candidate<G::Move>],
        goal: &Goal,
        rng: &mut Rng,
    ) -> Result<Vec<MoveStatistics>> {
        let mut world = Worlds::Fixed(self.truth.expect("it is set before each search"));
        self.tree.grow(position, &mut world, candidates, goal, rng).map(MoveStatistics::by_visits)
    }
}
