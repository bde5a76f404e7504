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

use self::{belief::Belief, payoff::Payoff, search::Search, weights::Model};
use crate::{
    agent::{Assessment, Position, Rated, Thinker},
    cards::{Card, CardSet, rank},
    game::Goal,
    games::pishti::Pishti,
    player::Player,
    registry::{About, Definition},
    rng::Rng,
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
    Definition {
        about: About {
            name: "expert",
            revision: 1,
            summary: "infers the opponent's hand and style, and searches the round for the best reply",
            parameters,
        },
        build: |given, _| {
            let ingredients = Ingredients {
                inference: given.switch("inference"),
                adapt: given.switch("adapt"),
                outlook: given.switch("outlook"),
            };
            Player::thinker(Expert { model: Model::built_in(), effort: given.count("effort"), ingredients })
        },
    }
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

impl Thinker<Pishti> for Expert {
    fn assess(&mut self, position: &Position<'_, Pishti>, _: &mut Rng) -> Assessment<Card> {
        let goal = Goal::new::<Pishti>(position.stakes);
        let belief = Belief::new(position, &self.model.styles, self.ingredients);
        let payoff = Payoff::new(position, goal, self.ingredients.outlook.then_some(&self.model.outlook));
        let mut values = Search::new(&self.model.styles, &belief, &payoff, self.effort).values(position.hand());
        values.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        let rate = |(mv, value): (Card, f32)| Rated { mv, value: Some(goal.on_scale(value.into())), error: None };
        Assessment { scale: goal.scale(), moves: values.into_iter().map(rate).collect() }
    }

    fn choose(&mut self, position: &Position<'_, Pishti>, rng: &mut Rng) -> Card {
        match one_of_each_kind(position.hand()) {
            choices if choices.len() == 1 => choices.lowest(),
            _ => self.assess(position, rng).moves[0].mv,
        }
    }
}

/// `Td` and `2c`, which are worth more than the rest of their ranks.
const SPECIAL: CardSet = CardSet(CardSet::of(Card::new(rank::TEN, 1)).0 | CardSet::of(Card::new(rank::TWO, 0)).0);

/// Cards are of one kind if they have the same rank and points, so that play cannot tell them apart.
#[inline(always)]
fn kind_of(card: Card) -> CardSet {
    if SPECIAL.contains(card) { CardSet::of(card) } else { CardSet::of_rank(card.rank()) - SPECIAL }
}

#[inline(always)]
fn one_of_each_kind(cards: CardSet) -> CardSet {
    (cards - SPECIAL).one_of_each_rank() | (cards & SPECIAL)
}
