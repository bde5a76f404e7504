//! `safest`: a fixed baseline for Pishti.

use std::hint::select_unpredictable as select;

use super::{
    greedy::{takers, takers_in_lanes},
    rules::{
        Haul, JACKS, Pishti,
        lanes::{GONE, Hands, LANES, Lanes, points_of, rank_of, ranks_of},
    },
};
use crate::{
    cards::{Card, CardSet, rank},
    game::View,
};

pub(super) const SUMMARY: &str =
    "takes when it can, else plays the rank with the fewest copies unseen";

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

/// [`choose`], in every lane.
#[inline(always)]
pub(super) fn choose_in_lanes(hands: &Hands) -> Lanes {
    let mut least = Least::NONE;
    for (cards, takers) in
        hands.held().iter().zip(takers_in_lanes(hands)).take(hands.clock().hand_sizes()[0])
    {
        let ranks = ranks_of(cards);
        let points = points_of(cards);
        let mut costs = [0; LANES];
        let copies = hands.unseen(&ranks, true);
        for lane in 0..LANES {
            // Takers cost less than any plain card, and jacks more.
            let kept = select(ranks[lane] == rank::JACK, 32, 4 + 4 * copies[lane]);
            costs[lane] =
                select(takers[lane] == GONE, kept + points[lane], 3 - points[lane]).into();
        }
        least.offer(cards, &costs);
    }
    least.cards()
}

/// The card that costs least.
#[inline(always)]
pub(super) fn least(cards: CardSet, cost: impl Fn(Card) -> u32) -> Card {
    let mut best = u32::MAX;
    for card in cards {
        best = best.min(order(cost(card), card.index() as u8));
    }
    Card::from_index(best as usize % 64)
}

/// [`least`], in every lane.
pub(super) struct Least([u32; LANES]);

impl Least {
    pub(super) const NONE: Self = Self([u32::MAX; LANES]);

    #[inline(always)]
    pub(super) fn offer(&mut self, cards: &Lanes, costs: &[u32; LANES]) {
        for (best, (&card, &cost)) in self.0.iter_mut().zip(cards.iter().zip(costs)) {
            *best = order(cost, card).min(*best);
        }
    }

    #[inline(always)]
    pub(super) fn cards(&self) -> Lanes {
        let mut cards = [0; LANES];
        for (card, best) in cards.iter_mut().zip(&self.0) {
            *card = *best as u8 % 64;
        }
        cards
    }
}

/// Sorts cards by cost, then from ace to king, then by suit. The low six bits are the card.
#[inline(always)]
fn order(cost: u32, card: u8) -> u32 {
    cost << 7 | u32::from(rank_of(card) < rank::ACE) << 6 | u32::from(card)
}
