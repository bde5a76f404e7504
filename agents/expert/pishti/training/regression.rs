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
    games::pishti::{ROUND, Table},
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
    // The normal equations, with their right-hand side as the last column.
    let mut rows = [[0.0; TERMS + 1]; TERMS];
    for (terms, target) in samples {
        for (row, term) in rows.iter_mut().zip(terms) {
            for (sum, other) in row.iter_mut().zip(terms.into_iter().chain([target])) {
                *sum += f64::from(term) * f64::from(other);
            }
        }
    }
    for (index, row) in rows.iter_mut().enumerate() {
        row[index] += RIDGE;
    }
    // The ridge makes the matrix positive definite, so elimination needs no pivoting.
    for index in 0..TERMS {
        let pivot = rows[index].map(|entry| entry / rows[index][index]);
        rows = rows.map(|row| array::from_fn(|column| row[column] - row[index] * pivot[column]));
        rows[index] = pivot;
    }
    rows.map(|row| row[TERMS] as f32)
}
