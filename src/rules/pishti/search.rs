//! What Pishti gives to generic search.

use super::{
    Pishti, kernel,
    table::{TEN_OF_DIAMONDS, TWO_OF_CLUBS},
};
use crate::{
    cards::{Card, CardSet},
    rng::Rng,
    rules::{Candidate, Goal, Pace, Searchable, ValueSum, View},
};

/// Fifteen kinds of card matter: the ranks, and the two cards worth more than the rest of theirs.
pub(super) const KINDS: usize = 15;
pub(crate) const SPECIAL: CardSet = CardSet(CardSet::of(TWO_OF_CLUBS).0 | CardSet::of(TEN_OF_DIAMONDS).0);

#[inline(always)]
pub(super) fn kind(card: Card) -> u8 {
    match card {
        TWO_OF_CLUBS => 13,
        TEN_OF_DIAMONDS => 14,
        _ => card.rank(),
    }
}

#[inline(always)]
pub(crate) fn one_of_each_kind(hand: CardSet) -> CardSet {
    (hand - SPECIAL).one_of_each_rank() | (hand & SPECIAL)
}

impl Searchable for Pishti {
    const PACE: Pace = Pace { gain: 11.0, spread: 7.0, reach: 40 };

    #[inline(always)]
    fn candidates(view: View<'_, Self>, list: &mut Vec<Candidate<Card>>) {
        list.clear();
        for card in one_of_each_kind(view.hand) {
            list.push(Candidate { key: kind(card).into(), mv: card });
        }
    }

    fn representative(view: View<'_, Self>, mv: Card) -> Option<Card> {
        one_of_each_kind(view.hand).into_iter().find(|&card| kind(card) == kind(mv))
    }

    fn random_rollouts(
        view: View<'_, Self>,
        candidates: &[Candidate<Card>],
        worlds: usize,
        goal: &Goal,
        rng: &mut Rng,
    ) -> Option<Vec<ValueSum>> {
        Some(kernel::rollouts(view, candidates, worlds, goal, rng))
    }
}
