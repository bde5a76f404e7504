//! Fits the outlook by least squares, from the last round back.
//!
//! The target of a round is the margin made in it plus the outlook just fitted for the next, which
//! is far less noisy than the margin of the rest of the hand.

use std::array;

use crate::{
    agents::expert::pishti::outlook::{LATER_ROUNDS, Outlook, TERMS, Terms, copies_of_top, terms, weigh},
    games::pishti::Table,
};

/// Pulls towards zero the weights that the hands say little about.
const RIDGE: f64 = 20.0;

/// A hand, as the seat that did not deal saw it.
pub(super) struct Record {
    /// The terms, and the margin so far, at the start of each later round.
    rounds: [(Terms, f32); LATER_ROUNDS],
    /// The margin at the end, without the face-down points.
    margin: f32,
}

impl Record {
    pub(super) fn new(round_starts: &[Table], end: &Table) -> Self {
        let rounds = array::from_fn(|round| {
            let table = &round_starts[round + 1];
            let [own, other] = table.taken.map(|haul| haul.points() as f32);
            (terms(table, copies_of_top(table)), own - other)
        });
        let scores = end.swept().map(|haul| haul.score() as f32);
        Self { rounds, margin: scores[end.mover()] - scores[1 - end.mover()] }
    }
}

pub(super) fn fit(records: &[Record]) -> Outlook {
    let mut outlook = [[0.0; TERMS]; LATER_ROUNDS];
    for round in (0..LATER_ROUNDS).rev() {
        outlook[round] = least_squares(records.iter().map(|record| {
            let expected = match record.rounds.get(round + 1) {
                Some((terms, margin)) => margin + weigh(&outlook[round + 1], terms),
                None => record.margin,
            };
            let (terms, margin) = record.rounds[round];
            (terms, expected - margin)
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
