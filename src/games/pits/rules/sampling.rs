//! Drawing the other seats' hands.

use super::{Pits, SEATS, State};
use crate::{
    cards::{Card, CardSet},
    error::{Result, refuse},
    game::View,
    rng::Rng,
};

/// Deals to the seat with the lowest ceiling first. Whatever it gets would also have fitted under
/// every later ceiling, so each later seat has as many choices as ever and the draw is uniform,
/// with no retries.
#[derive(Clone)]
pub(crate) struct Dealer {
    /// The state with only the cards whose holders are known.
    known: State,
    /// The other cards, in rising order.
    pool: [Card; 64],
    shares: [Allotment; SEATS],
}

#[derive(Clone, Copy)]
struct Allotment {
    seat: usize,
    cards: usize,
    /// How many cards of the pool are under this seat's ceiling.
    eligible: usize,
}

impl Dealer {
    pub(crate) fn new(view: View<'_, Pits>, seat: usize) -> Self {
        let table = view.table;
        let mut hands = table.exchange.received.map(|received| received - table.played);
        hands[seat] = view.hand;
        let unplaced = hands.iter().fold(view.unseen(), |rest, &hand| rest - hand);
        let mut pool = [Card::from_index(0); 64];
        for (place, card) in pool.iter_mut().zip(unplaced) {
            *place = card;
        }
        let mut shares: [Allotment; SEATS] = std::array::from_fn(|seat| Allotment {
            seat,
            cards: usize::from(table.counts[seat]) - hands[seat].len(),
            eligible: (unplaced & CardSet::below_rank(table.exchange.ceilings[seat] + 1)).len(),
        });
        shares.sort_by_key(|share| share.eligible);
        Self { known: State { table: *table, hands }, pool, shares }
    }

    #[inline(always)]
    pub(crate) fn sample(&self, rng: &mut Rng) -> State {
        let mut state = self.known;
        let mut pool = self.pool;
        let mut dealt = 0;
        for share in self.shares {
            let mut hand = state.hands[share.seat];
            for _ in 0..share.cards {
                let drawn = (dealt + rng.below(share.eligible - dealt)) % pool.len();
                hand |= CardSet::of(pool[drawn]);
                pool[drawn] = pool[dealt % pool.len()];
                dealt += 1;
            }
            state.hands[share.seat] = hand;
        }
        state
    }
}

/// The state with these hands, if they fit what the exchange showed.
pub(super) fn arrange(view: View<'_, Pits>, hands: &[CardSet]) -> Result<State> {
    let table = *view.table;
    for (seat, &hand) in hands.iter().enumerate() {
        let known = table.known(seat);
        let ceiling = table.exchange.ceilings[seat];
        match (known - hand, hand - known - CardSet::below_rank(ceiling + 1)) {
            (CardSet::EMPTY, CardSet::EMPTY) => {}
            (CardSet::EMPTY, high) => {
                refuse!("seat {seat} gave its best card from the pit, so was not dealt {high}")
            }
            (lacking, _) => refuse!("seat {seat} got {lacking} in the exchange"),
        }
    }
    Ok(State { table, hands: std::array::from_fn(|seat| hands[seat]) })
}
