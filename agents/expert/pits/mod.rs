//! `expert` for Pits: a policy fitted by self-play proposes moves, and rollouts in the worlds that
//! explain the others' play decide between them.

mod beliefs;
mod features;
mod network;
mod policy;
mod race;
mod styles;
#[cfg(test)]
mod tests;

use self::{
    beliefs::Beliefs,
    features::Outlook,
    policy::{Menu, WEIGHTS},
    race::{Race, Runner},
};
use crate::{
    agent::{Agent, Assessment, Definition, Rated},
    agents::search,
    error::Result,
    halt::Halt,
    rng::Rng,
    rules::{
        Goal, Position, ValueSum,
        pits::{Move, Pits},
    },
    settings::Setting,
};

const ROLLOUTS_PER_EFFORT: usize = 50;
/// An assessment plays every move in at least this many worlds for each unit of effort.
const WORLDS_PER_EFFORT: usize = 8;

#[derive(Debug, Clone, Copy)]
struct Ingredients {
    search: bool,
    inference: bool,
    styles: bool,
}

pub(in crate::agents) fn definition() -> Definition<Pits> {
    let parameters = vec![
        Setting::count("effort", 20, 5000, "the most rollouts for a decision, in fifties"),
        Setting::switch("search", true, "test the fitted policy's moves by rollouts"),
        Setting::switch("inference", true, "favour the worlds that explain the others' play"),
        Setting::switch("styles", true, "play each other seat in the style that its moves suggest"),
    ];
    let summary = "a policy fitted by self-play, with search that reads the others' cards and styles";
    Definition::new("expert", 1, summary, |given| {
        Ok(Expert {
            effort: given.count("effort") as usize,
            ingredients: Ingredients {
                search: given.switch("search"),
                inference: given.switch("inference"),
                styles: given.switch("styles"),
            },
            halt: given.halt().clone(),
            menu: Menu::default(),
        })
    })
    .parameters(parameters)
}

struct Expert {
    effort: usize,
    ingredients: Ingredients,
    halt: Halt,
    menu: Menu,
}

impl Expert {
    /// Races the moves of the menu.
    fn race<'a>(&'a mut self, position: &Position<'_, Pits>, goal: &'a Goal, rng: &mut Rng) -> Race<'a> {
        let beliefs = Beliefs::new(position, self.ingredients, rng);
        let mut race = Race::new(position.view, &mut self.menu, beliefs, goal, &self.halt, rng);
        if self.ingredients.search {
            race.run(self.effort * ROLLOUTS_PER_EFFORT, rng);
        }
        race
    }

    /// The move to play, if it takes no race to find.
    fn plain_move(&mut self, position: &Position<'_, Pits>, goal: &Goal) -> Option<Move> {
        let view = position.view;
        let points_are_gone = !goal.is_whole_game() && view.table.out >= 2;
        if points_are_gone || !self.ingredients.search {
            let outlook = Outlook { whole_game: goal.is_whole_game(), greedy: 0 };
            Some(self.menu.favourite(&WEIGHTS, view, outlook))
        } else {
            self.menu.obvious(view)
        }
    }
}

impl Agent<Pits> for Expert {
    fn rate(&mut self, position: &Position<'_, Pits>, rng: &mut Rng) -> Result<Option<Assessment<Move>>> {
        let goal = Goal::new::<Pits>(position.stakes);
        let (plain, worlds) = (self.plain_move(position, &goal), self.effort * WORLDS_PER_EFFORT);
        let mut race = self.race(position, &goal, rng);
        race.advance(race.runners.len(), worlds, rng);
        let best = plain.unwrap_or(race.runners[0].mv);
        let mut moves: Vec<Rated<Move>> = race.runners.iter().map(|runner| rated(runner, &goal)).collect();
        let value = |rated: &Rated<Move>| rated.value.unwrap_or(f64::MIN);
        moves.sort_by(|a, b| (b.mv == best).cmp(&(a.mv == best)).then(value(b).total_cmp(&value(a))));
        Ok(Some(Assessment { scale: goal.scale(), moves }))
    }

    fn choose(&mut self, position: &Position<'_, Pits>, rng: &mut Rng) -> Move {
        let goal = Goal::new::<Pits>(position.stakes);
        self.plain_move(position, &goal).unwrap_or_else(|| self.race(position, &goal, rng).runners[0].mv)
    }
}

fn rated(runner: &Runner, goal: &Goal) -> Rated<Move> {
    let mut sum = ValueSum::default();
    runner.rewards.iter().for_each(|&reward| sum.add(reward));
    search::rated(runner.mv, &sum, goal)
}
