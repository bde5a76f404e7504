//! `random`: a fixed baseline.

use super::Strategy;
use crate::{
    game::Engine,
    games::pishti::{Pishti, ROUND, State},
    player::Player,
    registry::{About, Definition},
    rng::Rng,
};

pub(super) fn definition<G: Strategy>() -> Definition<G> {
    Definition {
        about: About { name: "random", revision: 1, summary: "any legal move, uniformly", parameters: Vec::new() },
        build: |_, _| Player::Policy(G::RANDOM),
    }
}

/// The 24 orders in which four cards can be played.
const ORDERS: [[u8; 4]; 24] = {
    let mut orders = [[0; 4]; 24];
    let (mut found, mut code) = (0, 0u32);
    while code < 256 {
        let order = [code as u8 % 4, code as u8 / 4 % 4, code as u8 / 16 % 4, code as u8 / 64];
        if 1 << order[0] | 1 << order[1] | 1 << order[2] | 1 << order[3] == 0b1111 {
            orders[found] = order;
            found += 1;
        }
        code += 1;
    }
    orders
};

/// Random play to the end of a Pishti hand. Later rounds need no hands, only a random order for each.
#[inline(always)]
pub(super) fn finish_pishti(state: &mut State, rng: &mut Rng) {
    if Pishti::to_move(state).is_none() {
        return;
    }
    let (mut table, mut hands) = (state.table, state.hands);
    for _ in table.turn % ROUND..ROUND {
        let card = hands[0].any_of_four(rng);
        hands = [hands[1], hands[0].without(card)];
        table.play(card);
    }
    for round in state.stock().as_chunks::<8>().0 {
        let [first, second] = rng.dice([ORDERS.len(); 2]).map(|order| ORDERS[order]);
        for (first, second) in first.into_iter().zip(second) {
            table.play(round[usize::from(first % 4)]);
            table.play(round[4 + usize::from(second % 4)]);
        }
    }
    state.table = table;
}
