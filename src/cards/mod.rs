//! Cards, and sets of them.

mod card;
mod set;

pub use card::{Card, Rank};
pub(crate) use card::{parse_cards, rank};
pub(crate) use set::EACH_RANK;
pub use set::{CardSet, Cards};
