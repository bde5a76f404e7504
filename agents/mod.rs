//! The agents that play every game.

mod cheat;
mod exec;
mod ismcts;
pub(crate) mod learned;
mod mc;
pub(crate) mod network;
mod pimc;
pub(crate) mod random;
pub(crate) mod search;

use crate::{agent::Definition, game::Game};

/// All but `learned` and `network`, which need an encoding.
pub(crate) fn definitions<G: Game>() -> [Definition<G>; 6] {
    [
        random::definition(),
        mc::definition(),
        ismcts::definition(),
        pimc::definition(),
        cheat::definition(),
        exec::definition(),
    ]
}
