//! `safest`: a fixed baseline for Pishti.

use super::greedy::takers;
use crate::{
    cards::{Card, CardSet, rank},
    rules::{
        View,
        pishti::{Haul, JACKS, Pishti},
    },
};

pub(super) const SUMMARY: &str = "takes when it can, else plays the rank with the fewest copies unseen";

#[inline(always)]
pub(super) fn choose(view: View<'_, Pishti>) -> Card {
    let takers = takers(view);
    if !takers.is_empty() {
        return least(takers, |card| 3 - Haul::of(card).points());
    }
    let unseen = view.unseen();
    least((view.hand - JACKS).or(view.hand), |card| {
        4 * unseen.count_of(card.rank_index()) as u32 + Haul::of(card).points()
    })
}

/// The card that costs least. Ties go to the first from ace to king, then by suit.
#[inline(always)]
pub(super) fn least(cards: CardSet, cost: impl Fn(Card) -> u32) -> Card {
    let mut best = u32::MAX;
    for card in cards {
        best = best.min(cost(card) << 7 | u32::from(card.rank_index() < rank::ACE) << 6 | card.index() as u32);
    }
    Card::from_index(best as usize % 64)
}
