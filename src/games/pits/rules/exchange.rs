//! The six moves that start every hand but the first, and what they make public.

use super::SEATS;
use crate::cards::{Card, CardSet, rank};

/// What the exchange asks of the seat to move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ExchangeStep {
    GiveBest,
    GiveAny,
    Take,
}

/// Each step, with the last hand's place of the seat that makes it.
const STEPS: [(ExchangeStep, usize); 6] = [
    (ExchangeStep::GiveBest, 3),
    (ExchangeStep::GiveBest, 4),
    (ExchangeStep::Take, 0),
    (ExchangeStep::GiveAny, 0),
    (ExchangeStep::GiveAny, 1),
    (ExchangeStep::Take, 3),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Exchange {
    /// The seats in the order that they finished the last hand.
    pub(crate) places: Option<[u8; SEATS]>,
    done: u8,
    pub(crate) offered: CardSet,
    /// The cards that each seat received and did not give away. It may have played them since.
    pub(crate) received: [CardSet; SEATS],
    /// The highest rank that each seat can have been dealt.
    pub(crate) ceilings: [u8; SEATS],
}

impl Exchange {
    pub(super) fn new(places: Option<[u8; SEATS]>) -> Self {
        Self {
            places,
            done: if places.is_some() { 0 } else { STEPS.len() as u8 },
            offered: CardSet::EMPTY,
            received: [CardSet::EMPTY; SEATS],
            ceilings: [rank::JOKER; SEATS],
        }
    }

    /// The next step, or `None` once play has begun.
    #[inline(always)]
    pub(crate) fn step(&self) -> Option<ExchangeStep> {
        STEPS.get(usize::from(self.done)).map(|&(step, _)| step)
    }

    pub(super) fn mover(&self) -> Option<u8> {
        Some(self.places?[STEPS.get(usize::from(self.done))?.1])
    }

    pub(super) fn give(&mut self, seat: usize, card: Card) {
        if self.step() == Some(ExchangeStep::GiveBest) {
            self.ceilings[seat] = card.rank_index();
        }
        self.received[seat] -= CardSet::of(card);
        self.offered |= CardSet::of(card);
        self.done += 1;
    }

    /// Shares out the two cards on offer, and returns who gets which.
    pub(super) fn take(&mut self, card: Card) -> [(usize, CardSet); 2] {
        let places = self.places.expect("only a later hand has an exchange");
        let place = STEPS[usize::from(self.done)].1;
        let taken = CardSet::of(card);
        let shares =
            [(places[place].into(), taken), (places[place + 1].into(), self.offered - taken)];
        for (seat, share) in shares {
            self.received[seat] |= share;
        }
        self.offered = CardSet::EMPTY;
        self.done += 1;
        shares
    }

    /// The cards that the seat to move may give or take.
    pub(crate) fn choices(&self, hand: CardSet) -> CardSet {
        match self.step() {
            Some(ExchangeStep::GiveBest) => hand & CardSet::of_rank(hand.highest().rank_index()),
            Some(ExchangeStep::GiveAny) => hand,
            Some(ExchangeStep::Take) => self.offered,
            None => CardSet::EMPTY,
        }
    }
}
