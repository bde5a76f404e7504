//! `counter`: each game's strategy notes, with a switch for every one.

pub(super) mod pishti;
pub(super) mod pits;
