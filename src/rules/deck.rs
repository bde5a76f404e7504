//! Decks, and the random streams of a run.

use super::Engine;
use crate::{
    cards::{Card, CardSet},
    error::{Result, refuse},
    rng::{Key, Rng},
};

const MAX_CARDS: usize = 54;

/// The cards of one hand, in the order that they are dealt.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Deck {
    cards: [Card; MAX_CARDS],
    len: u8,
}

impl Deck {
    /// Refuses anything but a whole deck that these rules could deal.
    pub(crate) fn checked<G: Engine>(rules: G::Rules, cards: &[Card]) -> Result<Self> {
        if CardSet::distinct(cards).map_err(|why| why.at("the deck"))? != CardSet::deck(G::CARDS) {
            refuse!("the deck must be the {} cards of {}, and this one of {} is not", G::CARDS, G::NAME, cards.len());
        }
        G::check_deck(rules, cards).and(Ok(Self::of(cards)))
    }

    pub(super) fn of(cards: &[Card]) -> Self {
        let mut deck = Self { cards: [Card::from_index(0); MAX_CARDS], len: cards.len() as u8 };
        deck.cards[..cards.len()].copy_from_slice(cards);
        deck
    }

    #[inline(always)]
    pub(crate) fn shuffled<G: Engine>(rules: G::Rules, rng: &mut Rng) -> Self {
        let mut cards = std::array::from_fn(Card::from_index);
        loop {
            rng.shuffle(&mut cards[..G::CARDS]);
            if G::check_deck(rules, &cards[..G::CARDS]).is_ok() {
                return Self { cards, len: G::CARDS as u8 };
            }
        }
    }

    #[inline(always)]
    pub(crate) fn cards(&self) -> &[Card] {
        &self.cards[..usize::from(self.len)]
    }
}

/// All the randomness of a run.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Streams {
    decks: Key,
    agents: Key,
}

impl Streams {
    pub(crate) fn new<G: Engine>(seed: u64) -> Self {
        Self { decks: Key::new(G::NAME, seed), agents: Key::new("agents", seed) }
    }

    #[inline(never)]
    pub(crate) fn deck<G: Engine>(&self, rules: G::Rules, deal: u64, hand: usize) -> Deck {
        Deck::shuffled::<G>(rules, &mut self.decks.with(deal).with(hand as u64).stream())
    }

    #[inline(always)]
    pub(crate) fn agent(&self, deal: u64, rotation: usize, seat: usize) -> Rng {
        self.agents.with(deal).with((rotation << 8 | seat) as u64).stream()
    }
}
