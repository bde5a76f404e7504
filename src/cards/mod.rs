//! Cards, and sets of them.

mod bag;
mod card;
mod set;

pub use bag::CardBag;
pub use card::{Card, Rank, Suit};
pub(crate) use card::{parse_cards, rank};
pub(crate) use set::EACH_RANK;
pub use set::{CardSet, Cards};
