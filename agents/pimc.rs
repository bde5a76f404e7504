//! `pimc`: a separate tree search in each sampled world, with the visits added up.

use super::search::{MoveStatistics, Search, Searcher, Tree, Worlds, inference_parameter};
use crate::{
    agent::Definition,
    error::Result,
    game::{Candidate, Game, Goal, Position, ValueSum},
    halt::Halt,
    rng::Rng,
    settings::Setting,
};

pub(super) fn definition<G: Game>() -> Definition<G> {
    Definition::new("pimc", 1, "a separate tree search in each sampled world", |setup| {
        Ok(Searcher::new(Pimc {
            tree: Tree::new(setup)?,
            worlds: setup.count("worlds"),
            inference: setup.switch("inference"),
            halt: setup.halt().clone(),
        }))
    })
    .parameters([Setting::count("worlds", 40, 10_000, "worlds sampled for a decision")])
    .parameters(Tree::<G>::parameters(250, "iterations in each world"))
    .parameters([inference_parameter()])
}

struct Pimc<G: Game> {
    tree: Tree<G>,
    worlds: u64,
    inference: bool,
    halt: Halt,
}

impl<G: Game> Search<G> for Pimc<G> {
    fn search(
        &mut self,
        position: &Position<'_, G>,
        candidates: &[Candidate<G::Move>],
        goal: &Goal,
        rng: &mut Rng,
    ) -> Result<Vec<MoveStatistics>> {
        let mut worlds = Worlds::new(position, self.inference, rng);
        let mut visits = vec![0.0; candidates.len()];
        // A world is one sample, however many rollouts it had.
        let mut means = vec![ValueSum::default(); candidates.len()];
        for _ in (0..self.worlds).take_while(|_| !self.halt.is_raised()) {
            let values = self.tree.grow(
                position,
                &mut Worlds::Fixed(worlds.draw(rng)),
                candidates,
                goal,
                rng,
            )?;
            for (place, value) in values.iter().enumerate() {
                visits[place] += value.count;
                if let Some(mean) = value.mean() {
                    means[place].add(mean as f32);
                }
            }
        }
        Ok(visits
            .into_iter()
            .zip(means)
            .map(|(support, value)| MoveStatistics { support, value })
            .collect())
    }
}
