//! The kinds of card. Cards of one kind have the same rank and points, so play cannot tell them
//! apart.

use super::scoring::{TEN_OF_DIAMONDS, TWO_OF_CLUBS};
use crate::cards::{Card, CardSet};

/// The thirteen ranks, and then the two cards that are worth more than the rest of theirs.
pub(crate) const KINDS: usize = 15;
pub(crate) const SPECIAL: CardSet =
    CardSet(CardSet::of(TWO_OF_CLUBS).0 | CardSet::of(TEN_OF_DIAMONDS).0);

#[inline(always)]
pub(crate) const fn kind(card: Card) -> u8 {
    const BY_CARD: [u8; 64] = {
        let mut kinds = [0; 64];
        let mut index = 0;
        while index < 52 {
            kinds[index] = Card::from_index(index).rank_index();
            index += 1;
        }
        kinds[TWO_OF_CLUBS.index()] = 13;
        kinds[TEN_OF_DIAMONDS.index()] = 14;
        kinds
    };
    BY_CARD[card.index() % 64]
}

/// Every card of the same kind as `card`.
#[inline(always)]
pub(crate) fn kind_of(card: Card) -> CardSet {
    if SPECIAL.contains(card) {
        CardSet::of(card)
    } else {
        CardSet::of_rank(card.rank_index()) - SPECIAL
    }
}

#[inline(always)]
pub(crate) fn one_of_each_kind(hand: CardSet) -> CardSet {
    (hand - SPECIAL).one_of_each_rank() | (hand & SPECIAL)
}
