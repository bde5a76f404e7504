//! `expert`: the strongest player of each game.

pub(crate) mod pishti;
pub(crate) mod pishti_teams;
pub(crate) mod pits;
