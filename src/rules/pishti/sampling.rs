//! Drawing the cards that a seat cannot see.

use super::{Pishti, State};
use crate::{
    cards::{Card, CardSet},
    rng::Rng,
    rules::View,
};

/// Keeps the unseen cards at the end of a deck, as face-down cards, the other hand and the stock, so
/// that one shuffle in place draws a world.
#[derive(Clone)]
pub struct Sampler {
    world: State,
    unseen_start: usize,
    hand_start: usize,
    /// Whether the hand to draw is that of the seat to move.
    draws_for_mover: bool,
}

impl Sampler {
    pub(super) fn new(view: View<'_, Pishti>, seat: usize) -> Self {
        let unseen = view.unseen();
        let mut deck = [Card::from_index(0); 52];
        let unseen_start = deck.len() - unseen.len();
        for (place, card) in deck[unseen_start..].iter_mut().zip(unseen) {
            *place = card;
        }
        let world = State { table: *view.table, hands: [view.hand, CardSet::EMPTY], face_down: view.peeked, deck };
        Self {
            world,
            unseen_start,
            hand_start: unseen_start + 3 - view.peeked.len(),
            draws_for_mover: seat != view.table.mover(),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn sample(&mut self, rng: &mut Rng) -> State {
        rng.shuffle(&mut self.world.deck[self.unseen_start..]);
        let deck = &self.world.deck;
        let mut world = self.world;
        world.face_down |= deck[self.unseen_start..self.hand_start].iter().collect();
        world.hands[1] = deck[self.hand_start..world.table.stock_start()].iter().collect();
        if self.draws_for_mover {
            world.hands.reverse();
        }
        world
    }
}

/// The state with these hands, by seat, and with `undealt` as any unseen face-down cards and the stock.
pub(super) fn arrange(view: View<'_, Pishti>, hands: &[CardSet], undealt: &[Card]) -> State {
    let (table, (face_down, deck)) = (*view.table, lay_undealt(view.peeked, undealt));
    State { table, hands: [hands[table.mover()], hands[1 - table.mover()]], face_down, deck }
}

/// The face-down cards, and a deck that ends with the stock.
pub(crate) fn lay_undealt(peeked: CardSet, undealt: &[Card]) -> (CardSet, [Card; 52]) {
    let (face_down, stock) = undealt.split_at(3 - peeked.len());
    let mut deck = [Card::from_index(0); 52];
    deck[52 - stock.len()..].copy_from_slice(stock);
    (peeked | face_down.iter().collect(), deck)
}
