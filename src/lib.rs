//! Fast, reproducible tournaments between agents for Pishti and Pits.

mod agent;
#[path = "../agents/mod.rs"]
mod agents;
mod cards;
mod error;
mod game;
mod games;
mod halt;
mod hand;
mod player;
mod registry;
mod rng;
mod settings;
#[cfg(test)]
mod testing;
mod text;

pub use agent::{Agent, Position, World};
pub use cards::{Card, CardSet, Cards};
pub use error::Error;
pub use game::Game;
pub use games::{
    pishti::Pishti,
    pits::{Meld, Move as PitsMove, Pits},
};
pub use registry::Registry;
pub use rng::Rng;
