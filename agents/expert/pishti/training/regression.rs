//! Fits the outlook by least squares, from the last round back.
//!
//! A round's target is what the two seats' searches expected as it began, which is far less noisy than
//! how it turned out. The outlook for the next round that they relied on is swapped for the one just
//! fitted, so the hands of every generation stay of use.

use std::array;

use crate::{
    agents::expert::pishti::{
        outlook::{LATER_ROUNDS, Outlook, TERMS, Terms, copies_of_top, terms, weigh},
        payoff::{face_down_points, margin_so_far},
    },
    cards::CardSet,
    rules::pishti::{ROUND, Table},
    stats::Cholesky,
};

/// Pulls towards zero the weights that the hands say little about.
const RIDGE: f64 = 10.0;

/// The terms at the start of each later round of a hand, and the margin expected of that round alone.
pub(super) struct Record([(Terms, f32); LATER_ROUNDS]);

impl Record {
    /// `turns` has the table before each move, and the margin that the mover expected with `outlook`.
    pub(super) fn new(turns: &[(Table, f32)], outlook: &Outlook) -> Self {
        let mut rounds: [(Terms, f32); LATER_ROUNDS] = array::from_fn(|round| {
            let start = (round + 1) * usize::from(ROUND);
            let ((table, first), (_, second)) = (&turns[start], turns[start + 1]);
            let so_far = margin_so_far(table, face_down_points(CardSet::deck(52) - table.shown));
            (terms(table, copies_of_top(table)), (first - second) / 2.0 - so_far)
        });
        for next in 1..LATER_ROUNDS {
            rounds[next - 1].1 -= weigh(&outlook[next], &rounds[next].0);
        }
        Self(rounds)
    }
}

pub(super) fn fit(records: &[Record]) -> Outlook {
    let mut outlook = [[0.0; TERMS]; LATER_ROUNDS];
    for round in (0..LATER_ROUNDS).rev() {
        outlook[round] = least_squares(records.iter().map(|Record(rounds)| {
            let (terms, margin) = rounds[round];
            (terms, margin + rounds.get(round + 1).map_or(0.0, |(next, _)| weigh(&outlook[round + 1], next)))
        }));
    }
    outlook
}

fn least_squares(samples: impl Iterator<Item = (Terms, f32)>) -> Terms {
    let (mut products, mut right) = (vec![vec![0.0; TERMS]; TERMS], [0.0; TERMS]);
    for (terms, target) in samples {
        let terms = terms.map(f64::from);
        for ((row, right), term) in products.iter_mut().zip(&mut right).zip(terms) {
            row.iter_mut().zip(terms).for_each(|(sum, other)| *sum += term * other);
            *right += term * f64::from(target);
        }
    }
    for (index, row) in products.iter_mut().enumerate() {
        row[index] += RIDGE;
    }
    let weights = Cholesky::new(&products).expect("the ridge makes it positive definite").solve(&right);
    array::from_fn(|term| weights[term] as f32)
}
