//! What follows from the rules of any game.

use std::any::TypeId;

use super::{Game, MAX_SEATS, Options, Points};
use crate::{
    cards::Card,
    settings::{Setting, Settings},
};

pub(crate) trait GameExt: Game {
    #[inline(always)]
    fn mover(state: &Self::State) -> Option<usize> {
        Self::to_move(Self::mover_view(state).table)
    }

    #[inline(always)]
    fn all_points(state: &Self::State) -> Points {
        let mut points = [0; MAX_SEATS];
        for (seat, points) in points[..Self::SEATS].iter_mut().enumerate() {
            *points = Self::points(state, seat);
        }
        points
    }

    /// Every rule option with its default, `target` first.
    fn known_options() -> Vec<Setting> {
        let target =
            Setting::count("target", Self::TARGET.into(), 10_000, "the points that end a game");
        [vec![target], Options::list::<Self>(Self::Rules::default())].concat()
    }

    fn rules(options: &Settings) -> Self::Rules {
        Options::read::<Self>(options)
    }

    /// The options that give `rules`, but for `target`.
    fn options_of(rules: Self::Rules) -> Settings {
        Settings::defaults(&Options::list::<Self>(rules))
    }

    /// Whether every move is one card, so that a list of moves needs no commas.
    fn moves_are_cards() -> bool {
        TypeId::of::<Self::Move>() == TypeId::of::<Card>()
    }

    /// Cards in the order that a player would hold them.
    fn in_order(cards: impl IntoIterator<Item = Card>) -> Vec<Card> {
        sorted(cards.into_iter().collect(), &|card| Self::PRESENT.place_in_hand(card))
    }
}

impl<G: Game> GameExt for G {}

fn sorted(mut cards: Vec<Card>, place: &dyn Fn(Card) -> usize) -> Vec<Card> {
    cards.sort_unstable_by_key(|&card| (place(card), card));
    cards
}
