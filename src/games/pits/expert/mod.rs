//! `expert` for Pits: `learned` proposes moves, and rollouts in the worlds that explain the others'
//! play decide between them.

mod beliefs;
mod race;
mod rollout;
mod styles;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use self::{
    beliefs::{Beliefs, Reading},
    race::Race,
    rollout::PolicyRollouts,
};
use super::{
    learned::MoveSummary,
    rules::{Move, Pits},
};
use crate::{
    agent::{Agent, Assessment, Definition, Rated},
    agents::search,
    error::Result,
    game::{Goal, Position},
    halt::Halt,
    learn::{ActionFeatures, Model, Standard},
    rng::Rng,
    settings::Setting,
};

const ROLLOUTS_PER_EFFORT: usize = 30;
/// An assessment plays every move in this many worlds for each unit of effort.
const WORLDS_PER_EFFORT: usize = 6;

pub(crate) fn definition() -> Definition<Pits> {
    let parameters = vec![
        Setting::count("effort", 20, 5000, "the most rollouts for a decision, in thirties"),
        Setting::switch("search", true, "test the moves of `learned` by rollouts"),
        Setting::switch("inference", true, "favour the worlds that explain the others' play"),
        Setting::switch("styles", true, "play each other seat in the style that its moves suggest"),
    ];
    Definition::new(
        "expert",
        3,
        "`learned`, with search that reads the others' cards and styles",
        |given| {
            Ok(Expert {
                model: Model::load(None)?,
                effort: given.count("effort") as usize,
                search: given.switch("search"),
                reading: Reading {
                    cards: given.switch("inference"),
                    styles: given.switch("styles"),
                },
                halt: given.halt().clone(),
                action_features: ActionFeatures::default(),
            })
        },
    )
    .parameters(parameters)
}

struct Expert {
    model: Arc<Model<Standard<Pits>>>,
    effort: usize,
    search: bool,
    reading: Reading,
    halt: Halt,
    action_features: ActionFeatures<Move>,
}

impl Expert {
    fn race(&self, position: &Position<'_, Pits>, goal: Goal, rng: &mut Rng) -> Race<'_> {
        let model = &*self.model;
        let stakes = position.stakes;
        let critic = model.value_function.as_ref().expect("the built-in weights have a critic");
        Race {
            rollouts: PolicyRollouts {
                model,
                critic,
                history: MoveSummary::of(position),
                stakes,
                goal,
                action_features: ActionFeatures::default(),
            },
            beliefs: Beliefs::new(position, self.reading, rng),
            halt: &self.halt,
        }
    }
}

impl Agent<Pits> for Expert {
    fn choose(&mut self, position: &Position<'_, Pits>, rng: &mut Rng) -> Move {
        self.model.score(position, &mut self.action_features);
        let goal = Goal::new::<Pits>(position.stakes);
        let points_are_gone = !goal.is_whole_game() && position.view.table.out >= 2;
        if self.action_features.moves.len() == 1 || points_are_gone || !self.search {
            return self.action_features.moves[self.action_features.best()];
        }
        self.race(position, goal, rng).winner(
            &self.action_features,
            self.effort * ROLLOUTS_PER_EFFORT,
            rng,
        )
    }

    /// Its choice comes first, and the rest by their values.
    fn rate(
        &mut self,
        position: &Position<'_, Pits>,
        rng: &mut Rng,
    ) -> Result<Option<Assessment<Move>>> {
        let best = self.choose(position, rng);
        let mut moves = position.short_list();
        if !moves.contains(&best) {
            moves.push(best);
        }
        let goal = Goal::new::<Pits>(position.stakes);
        let goal = goal.for_report::<Pits>().unwrap_or(goal);
        let values =
            self.race(position, goal, rng).values(&moves, self.effort * WORLDS_PER_EFFORT, rng);
        let mut moves: Vec<_> =
            moves.into_iter().zip(&values).map(|(mv, sum)| search::rated(mv, sum, &goal)).collect();
        let value = |rated: &Rated<Move>| rated.value.unwrap_or(f64::MIN);
        moves.sort_by(|a, b| {
            (b.mv == best).cmp(&(a.mv == best)).then(value(b).total_cmp(&value(a)))
        });
        Ok(Some(Assessment::new(goal.scale(), moves)))
    }
}
