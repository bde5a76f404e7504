//! Quick ways to the very moves that `random` makes.

use wide::{bytemuck::cast, u8x16, u32x4};

use super::rules::{ROUND, Sequence, State, TURNS};
use crate::{
    cards::Card,
    cpu::{apply, multiversioned},
    game::MAX_SEATS,
    rng::Rng,
};

/// The 24 orders in which four cards can be played, as the digits of draws from 4, 3 and 2 pick
/// them. Each card is given by its first bit in a word that holds the hand.
static ORDERS: [[u8; 4]; 24] = {
    let mut orders = [[0; 4]; 24];
    let mut found = 0;
    let mut code = 0u8;
    while found < orders.len() {
        let [a, b, c, d] = [code / 64, code / 16 % 4, code / 4 % 4, code % 4];
        if 1 << a | 1 << b | 1 << c | 1 << d == 0b1111 {
            orders[found] = [8 * a, 8 * b, 8 * c, 8 * d];
            found += 1;
        }
        code += 1;
    }
    orders
};

/// Writes `hand` into one seat's turns of a round, in a random order.
#[inline(always)]
fn lay_out<const SEATS: usize>(hand: &[Card], turns: &mut [Card], rng: &mut Rng) {
    let hand = u32::from_le_bytes([0, 1, 2, 3].map(|place| hand[place].index() as u8));
    for (turn, &bit) in ORDERS[rng.small_draws(3, ORDERS.len())].iter().enumerate() {
        turns[SEATS * turn] = Card::from_index((hand >> bit) as u8 as usize);
    }
}

/// Puts each four cards in rising order, by a sorting network that takes four hands at a time. With
/// one at a time, a tournament of `random` is a seventh slower.
#[inline(always)]
fn sorted_by_hand(dealt: &[Card]) -> Sequence {
    let mut sorted: Sequence = *dealt.first_chunk().expect("every turn has a card");
    for cards in sorted.as_chunks_mut::<16>().0 {
        let mut indices = [0; 16];
        for (index, card) in indices.iter_mut().zip(&*cards) {
            *index = card.index() as u8;
        }
        let even = u32x4::splat(0x00ff_00ff);
        let low_half = u32x4::splat(0x0000_ffff);
        let mut hands: u32x4 = cast(indices);
        // Each card meets its neighbour, then the card two places off, and then the middle two
        // meet.
        for (swaps_neighbours, swaps_halves) in [(true, false), (false, true), (true, true)] {
            let mut others =
                if swaps_neighbours { (hands & even) << 8 | hands >> 8 & even } else { hands };
            if swaps_halves {
                others = others << 16 | others >> 16;
            }
            let (own, others, takes_lower): (u8x16, u8x16, _) =
                (cast(hands), cast(others), if swaps_halves { low_half } else { even });
            hands = cast::<_, u32x4>(own.min(others)) & takes_lower
                | cast::<_, u32x4>(own.max(others)) & !takes_lower;
        }
        for (card, index) in cards.iter_mut().zip(cast::<_, [u8; 16]>(hands)) {
            *card = Card::from_index(index.into());
        }
    }
    sorted
}

/// A hand of Pishti among `random`s, with the very moves that they make turn by turn. None looks at
/// the table, so all the cards can be put in order first. `rngs` is by seat.
#[inline(always)]
pub(super) fn play_hand<const SEATS: usize>(state: &mut State<SEATS>, rngs: &mut [Rng; MAX_SEATS]) {
    let table = state.table;
    let first = usize::from(table.dealer) + 1;
    let round_turns = 4 * SEATS;
    let mut cards: Sequence = [table.face_up; _];
    let rising = sorted_by_hand(state.dealt());
    for (turns, round) in cards.chunks_exact_mut(round_turns).zip(rising.chunks_exact(round_turns))
    {
        for place in 0..SEATS {
            lay_out::<SEATS>(
                &round[4 * place..][..4],
                &mut turns[place..],
                &mut rngs[(first + place) % SEATS],
            );
        }
    }
    state.play_out(&cards);
}

/// Random play to the end of a hand of two. Later rounds need no hands, only a random order for
/// each.
#[apply(multiversioned)]
pub(super) fn finish_for_two<const SEATS: usize>(state: &mut State<SEATS>, rng: &mut Rng) {
    if state.table.turn == TURNS {
        return;
    }
    // Drawn first and from the end, so that lines of play that share a stream share these orders.
    let mut cards: Sequence = [state.table.face_up; _];
    let rounds = cards.as_chunks_mut::<8>().0.iter_mut().zip(state.dealt().as_chunks::<8>().0);
    for (turns, round) in rounds.rev().take(usize::from((TURNS - 1 - state.table.turn) / ROUND)) {
        lay_out::<2>(&round[..4], turns, rng);
        lay_out::<2>(&round[4..], &mut turns[1..], rng);
    }
    let mut table = state.table;
    let mut hands = [state.hands[0], state.hands[1]];
    for _ in table.turn % ROUND..ROUND {
        let card = hands[0].any_of_four(rng);
        hands = [hands[1], hands[0].without(card)];
        table.play(card);
    }
    state.table = table;
    if table.turn < TURNS {
        state.play_out(&cards);
    }
}
