//! `solver`: two-player Pishti, solved a round at a time.
//!
//! Both hands are empty between rounds, so a round is a small game of its own that ends in a public
//! [`table`], whose [`value`] a network gives. [`cfr`] solves the round's [`tree`] by passes that
//! [`walk`] it, and [`situation`] ties all that to real cards.

mod agent;
mod cfr;
mod exploit;
mod features;
mod fit;
mod kinds;
mod network;
mod policy;
mod round;
mod sampling;
mod shape;
mod situation;
mod table;
mod teacher;
#[cfg(test)]
mod tests;
mod tree;
mod twins;
mod value;
mod walk;

pub(super) use agent::definition;
pub use agent::solve;
pub(super) use teacher::Teacher;

use super::rules::Pishti;
use crate::solving::{Distiller, Solving};

/// What the commands do with it.
pub(super) const fn solving(distiller: Distiller) -> Solving {
    Solving {
        solve: |line, iterations| {
            let solution = solve(&line.check::<Pishti>()?.position(), iterations)?;
            Ok(solution.with_text())
        },
        covers: exploit::covers,
        exploit: exploit::exploit,
        weights: (value::NAME, features::VERSION),
        trainer: |percent| Box::new(fit::Fit::new(percent)),
        distiller,
    }
}
