//! `expert`: the strongest player of each game.

pub(crate) mod pishti;
pub(crate) mod pits;
