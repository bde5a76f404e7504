//! `expert` for Pishti.
//!
//! It keeps a [`belief`] about the opponent's hand and [`style`] of play, and [`search`]es to the end of
//! the round for the best reply to it. There the [`payoff`] is exact after the last round, and rests on
//! a fitted [`outlook`] after the others.

mod belief;
mod holdings;
mod outlook;
mod payoff;
mod per_style;
mod scene;
mod search;
mod style;
#[cfg(test)]
mod tests;
mod training;
mod weights;

use std::sync::Arc;

pub(crate) use training::train;

use self::{belief::Belief, payoff::Payoff, per_style::PerStyle, search::Search, weights::Model};
use crate::{
    agent::{Agent, Assessment, Definition, Rated},
    cards::Card,
    error::Result,
    rng::Rng,
    rules::{
        Goal, Position,
        pishti::{Pishti, kind_of, one_of_each_kind},
    },
    settings::Setting,
};

const DEFAULT_EFFORT: u64 = 1000;

pub(in crate::agents) fn definition() -> Definition<Pishti> {
    let parameters = vec![
        Setting::count(
            "effort",
            DEFAULT_EFFORT,
            1_000_000,
            "follow up lines of play down to a chance of one in this many",
        ),
        Setting::switch("inference", true, "read the opponent's hand from their play in this round"),
        Setting::switch("adapt", true, "learn the opponent's style from the earlier rounds of the hand"),
        Setting::switch("outlook", true, "value the pile and the majority at the end of a round"),
    ];
    let summary = "infers the opponent's hand and style, and searches the round for the best reply";
    Definition::new("expert", 1, summary, |given| {
        let ingredients = Ingredients {
            inference: given.switch("inference"),
            adapt: given.switch("adapt"),
            outlook: given.switch("outlook"),
        };
        Ok(Expert { model: Model::built_in(), effort: given.count("effort"), ingredients })
    })
    .parameters(parameters)
}

#[derive(Debug, Clone, Copy)]
struct Ingredients {
    inference: bool,
    adapt: bool,
    outlook: bool,
}

impl Ingredients {
    const ALL: Self = Self { inference: true, adapt: true, outlook: true };
}

struct Expert {
    model: Arc<Model>,
    effort: u64,
    ingredients: Ingredients,
}

impl Expert {
    /// Each kind of card with its value, in the order of the hand.
    fn values(&self, position: &Position<'_, Pishti>, belief: &Belief) -> Vec<(Card, f32)> {
        let goal = Goal::new::<Pishti>(position.stakes);
        let payoff = Payoff::new(position, goal, self.ingredients.outlook.then_some(&self.model.outlook));
        Search::new(&self.model.styles, belief, &payoff, self.effort).values(position.hand())
    }

    fn best(&self, position: &Position<'_, Pishti>) -> (Card, f32) {
        let values = self.values(position, &Belief::new(position, &self.model.styles, self.ingredients));
        values.into_iter().min_by(|(_, a), (_, b)| b.total_cmp(a)).expect("a seat to move holds a card")
    }

    /// The search samples nothing, so what is left uncertain is the opponent's style. This is how far
    /// each value would move, as a root mean square, if that were known.
    fn errors(&self, position: &Position<'_, Pishti>, mut belief: Belief, values: &[(Card, f32)]) -> Vec<f32> {
        let chances = belief.chances.clone();
        let styles = chances.iter().fold(PerStyle::ZERO, |total, &chance| total + chance);
        let mut squares = vec![0.0; values.len()];
        for (style, &weight) in styles.0.iter().enumerate().filter(|&(_, &weight)| weight > 1e-4) {
            let only = PerStyle(std::array::from_fn(|other| f32::from(other == style) / weight));
            belief.chances = chances.iter().map(|&chance| chance * only).collect();
            for ((square, (_, value)), (_, if_known)) in
                squares.iter_mut().zip(values).zip(self.values(position, &belief))
            {
                *square += weight * (if_known - value) * (if_known - value);
            }
        }
        squares.into_iter().map(f32::sqrt).collect()
    }
}

impl Agent<Pishti> for Expert {
    fn rate(&mut self, position: &Position<'_, Pishti>, _: &mut Rng) -> Result<Option<Assessment<Card>>> {
        let goal = Goal::new::<Pishti>(position.stakes);
        let belief = Belief::new(position, &self.model.styles, self.ingredients);
        let values = self.values(position, &belief);
        let mut moves: Vec<_> = values.iter().zip(self.errors(position, belief, &values)).collect();
        moves.sort_by(|((_, a), _), ((_, b), _)| b.total_cmp(a));
        let on_scale = |reward: f32| Some(goal.on_scale(reward.into()));
        let rate =
            |(&(mv, value), error): (&(Card, f32), f32)| Rated { mv, value: on_scale(value), error: on_scale(error) };
        Ok(Some(Assessment { scale: goal.scale(), moves: moves.into_iter().map(rate).collect() }))
    }

    fn choose(&mut self, position: &Position<'_, Pishti>, _: &mut Rng) -> Card {
        let choices = one_of_each_kind(position.hand());
        if choices.len() == 1 {
            return choices.lowest();
        }
        self.best(position).0
    }
}
