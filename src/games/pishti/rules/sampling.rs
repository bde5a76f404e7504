//! Drawing the cards that a seat cannot see, its partner's among them.

use std::ops::Range;

use super::{PishtiFor, State};
use crate::{
    cards::{Card, CardSet},
    game::View,
    rng::Rng,
};

/// Keeps the unseen cards at the end of a deck, as the other hands, face-down cards and the stock,
/// so that one shuffle in place draws a world.
#[derive(Clone)]
pub(crate) struct Shuffler<const SEATS: usize> {
    world: State<SEATS>,
    unseen_start: usize,
    /// The parts of the deck that go face down, and to each of the world's hands.
    face_down: Range<usize>,
    hands: [Range<usize>; SEATS],
}

impl<const SEATS: usize> Shuffler<SEATS> {
    pub(crate) fn new(view: View<'_, PishtiFor<SEATS>>, seat: usize) -> Self {
        let mut deck = [Card::from_index(0); 52];
        let unseen_start = deck.len() - view.unseen().len();
        for (place, card) in deck[unseen_start..].iter_mut().zip(view.unseen()) {
            *place = card;
        }
        let mut end = unseen_start;
        let mut next_part = |size: usize| {
            end += size;
            end - size..end
        };
        // Each form of the game has its own order, which its seeds' games rest on.
        let unseen_face_down = 3 - view.peeked.len();
        let early = (SEATS == 2).then(|| next_part(unseen_face_down));
        let counts = view.table.counts::<SEATS>();
        let mut parts: [_; SEATS] =
            std::array::from_fn(|other| next_part(if other == seat { 0 } else { counts[other] }));
        let face_down = early.unwrap_or_else(|| next_part(unseen_face_down));

        let mut hands = [CardSet::EMPTY; SEATS];
        hands[seat] = view.hand;
        hands.rotate_left(view.table.seat_to_move::<SEATS>());
        parts.rotate_left(view.table.seat_to_move::<SEATS>());
        let world = State { table: *view.table, hands, face_down: view.peeked, deck };
        Self { world, unseen_start, face_down, hands: parts }
    }

    #[inline(always)]
    pub(crate) fn sample(&mut self, rng: &mut Rng) -> State<SEATS> {
        rng.shuffle(&mut self.world.deck[self.unseen_start..]);
        let cards = |part: &Range<usize>| self.world.deck[part.clone()].iter().collect();
        let mut world = self.world;
        world.face_down |= cards(&self.face_down);
        for (hand, part) in world.hands.iter_mut().zip(&self.hands) {
            *hand |= cards(part);
        }
        world
    }
}

/// The state with these hands, by seat, and with `undealt` as any unseen face-down cards and the
/// stock.
pub(super) fn arrange<const SEATS: usize>(
    view: View<'_, PishtiFor<SEATS>>,
    hands: &[CardSet],
    undealt: &[Card],
) -> State<SEATS> {
    let (face_down, stock) = undealt.split_at(3 - view.peeked.len());
    let mut deck = [Card::from_index(0); 52];
    deck[52 - stock.len()..].copy_from_slice(stock);
    State {
        table: *view.table,
        hands: std::array::from_fn(|after| {
            hands[(view.table.seat_to_move::<SEATS>() + after) % SEATS]
        }),
        face_down: view.peeked | face_down.iter().collect(),
        deck,
    }
}
