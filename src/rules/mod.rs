//! The games and their rules. Nothing here knows of a file, a thread, a terminal or an agent.

#[cfg(test)]
mod conformance;
mod engine;
mod goal;
mod hand;
mod kind;
pub mod pishti;
pub mod pits;
mod presented;
mod search;

pub use engine::*;
pub(crate) use goal::{Goal, Pace, Scale};
pub(crate) use hand::Hand;
pub(crate) use kind::{GameKind, with_game};
pub(crate) use presented::{Claim, Observed, Presented};
pub(crate) use search::{Candidate, Searchable, ValueSum};
