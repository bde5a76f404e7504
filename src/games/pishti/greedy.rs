//! `greedy`: a fixed baseline.

use super::rules::{
    JACKS, Pishti,
    lanes::{self, Hands, Lanes},
};
use crate::{
    cards::{Card, CardSet, rank},
    game::View,
    rng::Rng,
};

pub(super) const SUMMARY: &str = "takes what it can at once, with no thought for later";

#[inline(always)]
pub(super) fn choose(view: View<'_, Pishti>, rng: &mut Rng) -> Card {
    choices(view).any_of_four(rng)
}

#[inline(always)]
pub(super) fn choices(view: View<'_, Pishti>) -> CardSet {
    takers(view).or(view.hand - JACKS).or(view.hand)
}

/// The cards of the top rank; else the jacks, if there is a pile.
#[inline(always)]
pub(super) fn takers(view: View<'_, Pishti>) -> CardSet {
    let jacks = std::hint::select_unpredictable(view.table.pile.cards() > 0, JACKS, CardSet::EMPTY);
    (view.hand & view.table.matching()).or(view.hand & jacks)
}

/// [`choices`], in every lane.
#[inline(always)]
pub(super) fn choices_in_lanes(hands: &Hands) -> [Lanes; 4] {
    let plain = lanes::only(hands.held(), |_, card| lanes::rank_of(card) != rank::JACK);
    lanes::or(&lanes::or(&takers_in_lanes(hands), &plain), hands.held())
}

#[inline(always)]
pub(super) fn takers_in_lanes(hands: &Hands) -> [Lanes; 4] {
    let held = hands.held();
    let tables = hands.tables();
    let matches = lanes::only(held, |lane, card| lanes::rank_of(card) == tables.top[lane]);
    let jacks = lanes::only(held, |lane, card| {
        (lanes::rank_of(card) == rank::JACK) & (tables.pile_cards[lane] > 0)
    });
    lanes::or(&matches, &jacks)
}
