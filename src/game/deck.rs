//! Decks, and the random streams of a run.

use super::Game;
use crate::{
    cards::{Card, CardBag},
    error::{Result, refuse},
    rng::{Key, Rng},
    text::spaced,
};

/// Refuses anything but a whole deck that these rules could deal.
pub(crate) fn check_deck<G: Game>(rules: G::Rules, cards: &[Card]) -> Result<()> {
    check_cards(G::NAME, &G::deck(rules), cards)?;
    G::check_deck(rules, cards)
}

fn check_cards(game: &str, deck: &[Card], cards: &[Card]) -> Result<()> {
    let mut left: CardBag = deck.iter().copied().collect();
    let extra = cards.iter().find(|&&card| !left.remove(card));
    let wanted = format!(
        "the deck must be the {} cards of {game}, and this one of {} is not",
        deck.len(),
        cards.len()
    );
    match extra {
        Some(card) if deck.iter().filter(|&other| other == card).count() == 1 => {
            refuse!("the deck: {card} appears twice")
        }
        Some(card) => refuse!("{wanted}: it has no room for {card}"),
        None if left.is_empty() => Ok(()),
        None => refuse!("{wanted}: it lacks {}", spaced(left)),
    }
}

/// Shuffles until the rules would deal the deck.
#[inline(always)]
pub(crate) fn shuffle_deck<G: Game>(rules: G::Rules, deck: &mut [Card], rng: &mut Rng) {
    loop {
        rng.shuffle(deck);
        if G::check_deck(rules, deck).is_ok() {
            return;
        }
    }
}

pub(crate) fn shuffled_deck<G: Game>(rules: G::Rules, rng: &mut Rng) -> Vec<Card> {
    let mut deck = G::deck(rules);
    shuffle_deck::<G>(rules, &mut deck, rng);
    deck
}

/// All the randomness of a run.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Streams {
    decks: Key,
    agents: Key,
}

impl Streams {
    pub(crate) fn new<G: Game>(seed: u64) -> Self {
        Self { decks: Key::new(G::NAME, seed), agents: Key::new("agents", seed) }
    }

    #[inline(never)]
    pub(crate) fn shuffle<G: Game>(
        &self,
        rules: G::Rules,
        deck: &mut [Card],
        deal: u64,
        hand: usize,
    ) {
        shuffle_deck::<G>(rules, deck, &mut self.decks.with(deal).with(hand as u64).stream());
    }

    #[inline(always)]
    pub(crate) fn agent(&self, deal: u64, rotation: usize, seat: usize) -> Rng {
        self.agents.with(deal).with((rotation << 8 | seat) as u64).stream()
    }
}
