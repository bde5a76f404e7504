//! The built-in agents, and the one list of them.

mod cheat;
mod counter;
pub(crate) mod exec;
pub(crate) mod expert;
mod greedy;
mod inference;
mod ismcts;
mod mc;
#[allow(dead_code, unused_imports)]
pub(crate) mod network;
mod pimc;
mod random;
mod safest;
mod search;
mod strategy;
#[cfg(test)]
mod tests;

pub(crate) use strategy::Strategy;

use crate::{
    registry::{Definition, Registry},
    rules::{pishti::Pishti, pits::Pits},
};

pub(crate) fn register(registry: &mut Registry) {
    registry.define::<Pishti>([
        random::definition(),
        greedy::definition(),
        safest::definition(),
        counter::pishti::definition(),
    ]);
    registry.define(searchers::<Pishti>());
    registry.define([expert::pishti::definition()]);

    registry.define::<Pits>([random::definition(), greedy::definition(), counter::pits::definition()]);
    registry.define(searchers::<Pits>());
    registry.define([expert::pits::definition()]);
}

fn searchers<G: Strategy>() -> [Definition<G>; 4] {
    [mc::definition(), ismcts::definition(), pimc::definition(), cheat::definition()]
}
