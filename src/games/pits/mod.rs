//! Pits: its rules, and all that only it has.

mod counter;
mod encoding;
mod expert;
mod greedy;
mod learned;
mod policies;
mod reasons;
mod rollout;
pub(crate) mod rules;
mod words;

pub use rules::{Meld, Move, Pits, Rules};

use crate::agent::Definition;

/// For `--help`.
pub(crate) const EXAMPLES: &str = include_str!("examples.txt");
/// The settings that the name of a run's folder holds even at their defaults. Never add to these.
pub(crate) const FIRST_SETTINGS: &[(&str, &str)] = &[
    ("pits", "target pass_locks"),
    ("counter", "split count save_wilds block exchange"),
    ("expert", "effort search inference styles"),
];

/// The agents that only Pits has.
pub(crate) fn agents() -> Vec<Definition<Pits>> {
    policies::definitions().into_iter().chain([expert::definition()]).collect()
}
