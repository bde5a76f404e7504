//! Drawing the cards that a seat cannot see, its partner's among them.

use super::{PishtiTeams, SEATS, State};
use crate::{
    cards::{Card, CardSet},
    rng::Rng,
    rules::{Engine, View},
};

/// Keeps the unseen cards at the end of a deck, as the other hands, face-down cards and the stock, so
/// that one shuffle in place draws a world.
#[derive(Clone)]
pub struct Sampler {
    world: State,
    unseen_start: usize,
    /// How many cards each seat is to be given.
    sizes: [usize; SEATS],
}

impl Sampler {
    pub(super) fn new(view: View<'_, PishtiTeams>, seat: usize) -> Self {
        let (unseen, counts) = (view.for_two().unseen(), PishtiTeams::counts(view.table));
        let mut hands = [CardSet::EMPTY; SEATS];
        hands[seat] = view.hand;
        let mut world = State { table: *view.table, hands, face_down: view.peeked, deck: [Card::from_index(0); 52] };
        let unseen_start = world.deck.len() - unseen.len();
        world.deck[unseen_start..].iter_mut().zip(unseen).for_each(|(place, card)| *place = card);
        Self { world, unseen_start, sizes: std::array::from_fn(|seat| counts[seat] - hands[seat].len()) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn sample(&mut self, rng: &mut Rng) -> State {
        rng.shuffle(&mut self.world.deck[self.unseen_start..]);
        let mut world = self.world;
        let mut cards = self.world.deck[self.unseen_start..world.table.stock_start()].iter();
        for (hand, size) in world.hands.iter_mut().zip(self.sizes) {
            *hand |= cards.by_ref().take(size).collect();
        }
        world.face_down |= cards.collect();
        world
    }
}
