//! The server of the page on which a person plays, follows a real table, and reviews.

mod club;
mod door;
mod live;
mod play;
mod reviews;
mod routes;
mod shelf;
mod thinkers;

pub(crate) use club::{Club, Roster};
pub(crate) use door::Door;
pub(crate) use routes::equip;
