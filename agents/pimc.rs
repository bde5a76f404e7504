//! `pimc`: a separate tree search in each sampled world, with the visits added up.

use super::{
    Strategy,
    search::{
        Finding, Search, Searcher, Tree, Worlds, exploration_parameter, inference_parameter, iterations_parameter,
        rollout_parameter,
    },
};
use crate::{
    agent::Position,
    halt::Halt,
    player::Player,
    registry::{About, Definition},
    rng::Rng,
    rules::{Candidate, Goal, ValueSum},
    settings::Setting,
};

pub(super) fn definition<G: Strategy>() -> Definition<G> {
    let parameters = vec![
        Setting::count("worlds", 40, 10_000, "worlds sampled for a decision"),
        iterations_parameter(250, "iterations in each world"),
        exploration_parameter::<G>(),
        rollout_parameter::<G>(),
        inference_parameter(),
    ];
    Definition {
        about: About { name: "pimc", revision: 1, summary: "a separate tree search in each sampled world", parameters },
        build: |given, halt| {
            Player::thinker(Searcher::new(Pimc {
                tree: Tree::new(given, halt),
                worlds: given.count("worlds"),
                inference: given.switch("inference"),
                halt: halt.clone(),
            }))
        },
    }
}

struct Pimc<G: Strategy> {
    tree: Tree<G>,
    worlds: u64,
    inference: bool,
    halt: Halt,
}

impl<G: Strategy> Search<G> for Pimc<G> {
    fn search(
        &mut self,
        position: &Position<'_, G>,
        candidates: &[Candidate<G::Move>],
        goal: &Goal,
        rng: &mut Rng,
    ) -> Vec<Finding> {
        let mut worlds = Worlds::new(position, self.inference, rng);
        let mut visits = vec![0.0; candidates.len()];
        // A world is one sample, however many rollouts it had.
        let mut means = vec![ValueSum::default(); candidates.len()];
        for _ in (0..self.worlds).take_while(|_| !self.halt.is_raised()) {
            let values = self.tree.grow(&mut Worlds::Fixed(worlds.draw(rng)), candidates, goal, rng);
            for (place, value) in values.iter().enumerate() {
                visits[place] += value.count;
                if let Some(mean) = value.mean() {
                    means[place].add(mean as f32);
                }
            }
        }
        visits.into_iter().zip(means).map(|(support, value)| Finding { support, value }).collect()
    }
}
