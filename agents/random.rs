//! `random`: a fixed baseline.

use crate::{
    cards::{Card, CardSet},
    cpu::{apply, multiversioned},
    rng::Rng,
    rules::{
        Engine, MAX_SEATS,
        pishti::{Fishing, Pishti, ROUND, Sequence, State, TURNS},
    },
};

pub(super) const SUMMARY: &str = "any legal move, uniformly";

/// The 24 orders in which four cards can be played, as the digits of draws from 4, 3 and 2 pick them.
const ORDERS: [[u8; 4]; 24] = {
    let mut orders = [[0; 4]; 24];
    let (mut found, mut code) = (0, 0u32);
    while code < 256 {
        let order = [code as u8 / 64, code as u8 / 16 % 4, code as u8 / 4 % 4, code as u8 % 4];
        if 1 << order[0] | 1 << order[1] | 1 << order[2] | 1 << order[3] == 0b1111 {
            orders[found] = order;
            found += 1;
        }
        code += 1;
    }
    orders
};

/// Writes `hand` into one seat's turns of a round, in a random order.
#[inline(always)]
fn lay_out<G: Fishing>(hand: &[Card], turns: &mut [Card], rng: &mut Rng) {
    for (turn, place) in ORDERS[rng.small_draws(3, ORDERS.len())].into_iter().enumerate() {
        turns[G::SEATS * turn] = hand[usize::from(place % 4)];
    }
}

/// A hand of Pishti among `random`s, with the very moves that they make turn by turn. None looks at the
/// table, so all the cards can be put in order first. `rngs` is by seat.
#[apply(multiversioned)]
pub(super) fn play_pishti<G: Fishing>(state: &mut G::State, rngs: &mut [Rng; MAX_SEATS]) {
    let table = G::pile_table(G::view(state).table);
    let (first, round_turns) = (usize::from(table.dealer) + 1, 4 * G::SEATS);
    let mut cards: Sequence = [table.face_up; _];
    for (turns, round) in cards.chunks_exact_mut(round_turns).zip(G::dealt(state).chunks_exact(round_turns)) {
        for place in 0..G::SEATS {
            let mut rest: CardSet = round[4 * place..][..4].iter().collect();
            let mut rising = [round[0]; 4];
            for card in &mut rising {
                (*card, rest) = (rest.lowest(), rest.without_lowest());
            }
            lay_out::<G>(&rising, &mut turns[place..], &mut rngs[(first + place) % G::SEATS]);
        }
    }
    G::play_out(state, &cards);
}

/// Random play to the end of a Pishti hand. Later rounds need no hands, only a random order for each.
#[inline(always)]
pub(super) fn finish_pishti(state: &mut State, rng: &mut Rng) {
    if Pishti::to_move(state).is_none() {
        return;
    }
    // Drawn first and from the end, so that lines of play that share a stream share these orders.
    let mut cards: Sequence = [state.table.face_up; _];
    let rounds = cards.as_chunks_mut::<8>().0.iter_mut().zip(state.rounds());
    for (turns, round) in rounds.rev().take(usize::from((TURNS - 1 - state.table.turn) / ROUND)) {
        lay_out::<Pishti>(&round[..4], turns, rng);
        lay_out::<Pishti>(&round[4..], &mut turns[1..], rng);
    }
    let (mut table, mut hands) = (state.table, state.hands);
    for _ in table.turn % ROUND..ROUND {
        let card = hands[0].any_of_four(rng);
        hands = [hands[1], hands[0].without(card)];
        table.play(card);
    }
    state.table = table;
    if table.turn < TURNS {
        Pishti::play_out(state, &cards);
    }
}
