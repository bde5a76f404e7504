//! Tables to fit the value to, from play that ranges from good to random. A solver weighs odd
//! tables too, so the value must know them.

use super::{
    kinds::{JACK, Kinds, POINTS, RANK},
    table::{ROUND, Table, Variant},
};
use crate::rng::Rng;

/// How often the moves of a hand are random.
const CARELESSNESS: [f64; 6] = [0.0, 0.0, 0.1, 0.2, 0.4, 1.0];

/// A table before `round`, which counts from 0.
pub(super) fn table(variant: Variant, round: usize, rng: &mut Rng) -> Table {
    let mut deck: Vec<usize> = Kinds::DECK.cards().collect();
    rng.shuffle(&mut deck);
    let face_down = if variant.open { &deck[..3] } else { &[] };
    let mut table = Table::new(variant, deck[3], face_down.iter().copied().collect());
    let carelessness = CARELESSNESS[rng.below(CARELESSNESS.len())];
    for cards in deck[4..].chunks(ROUND).take(round) {
        let mut hands = hands(cards);
        for turn in 0..ROUND {
            let hand = hands[turn % 2];
            let cards: Vec<usize> = hand.cards().collect();
            let mut kind = cards[rng.below(cards.len())];
            if rng.fraction() >= carelessness {
                for other in cards {
                    if appeal(&table, hand, other) > appeal(&table, hand, kind) {
                        kind = other;
                    }
                }
            }
            hands[turn % 2] = hand.without(kind);
            table = table.after(kind);
        }
    }
    table
}

/// The two hands that the first eight `cards` make.
pub(super) fn hands(cards: &[usize]) -> [Kinds; 2] {
    [0, 4].map(|start| cards[start..start + 4].iter().copied().collect())
}

/// A rule of thumb: match, spend a jack on a pile that is worth it, or else play what is safest.
fn appeal(table: &Table, hand: Kinds, kind: usize) -> i32 {
    let rank = usize::from(RANK[kind]);
    let threats = table.unseen.of_rank(rank) - hand.of_rank(rank);
    match table.top {
        Some(top) if top == RANK[kind] => 20 + i32::from(POINTS[kind]),
        Some(_) if kind == JACK && table.pile_cards + 3 * table.pile_points > 3 => 10,
        Some(_) if kind == JACK => -5,
        None if kind == JACK => -20,
        _ => -2 * i32::from(threats) - i32::from(POINTS[kind]),
    }
}
