//! The least spread that an interval may assume.
//!
//! Two agents that are nearly alike, or that both nearly always win, differ on few deals. A small
//! sample may hold none of those, and its own spread would then claim a precision that it lacks.

use super::student::{Z, critical_value};

/// The floor is the spread of this many games going another way. An event that a sample has not
/// shown may be due 3.7 times in it, and one that it has shown twice 7.2 times; twice the root of 6
/// reaches both.
const RARE: f64 = 6.0;

/// A sum of squared residuals.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Floor(f64);

impl Floor {
    /// For a count of wins that would have this variance if its games were independent.
    pub(super) fn of_wins(independent: f64) -> Self {
        Self(independent.min(RARE))
    }

    /// For the difference between two agents' wins, each in `games` games.
    pub(crate) fn of_win_difference(wins: [f64; 2], games: f64) -> Self {
        // Two imagined wins and two losses give a clean sweep some variance.
        let variance = |wins: f64| {
            games * (wins + 2.0) * (games - wins + 2.0) / ((games + 4.0) * (games + 4.0))
        };
        Self::of_wins(wins.map(variance).iter().sum())
    }

    /// For a total of points that would have this variance if its `games` games were independent.
    pub(crate) fn of_points(independent: f64, games: f64) -> Self {
        Self(independent * (RARE / games).min(1.0))
    }

    /// The standard error of a total, raised to the floor. Student's t will widen it for the doubt
    /// in `samples` samples, of which the floor has none, so that is taken off first.
    pub(super) fn raise(self, error: f64, samples: u64) -> f64 {
        let least = self.0.sqrt();
        if samples < 2 || error >= least {
            error
        } else {
            error.max(least * Z / critical_value(samples - 1))
        }
    }
}
