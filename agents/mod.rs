//! The built-in agents, and the one list of them.

mod cheat;
mod counter;
mod exec;
pub(crate) mod expert;
mod greedy;
mod ismcts;
pub(crate) mod learned;
mod mc;
pub(crate) mod network;
mod pimc;
mod policy;
mod random;
mod safest;
mod search;
#[cfg(test)]
mod tests;

#[cfg(test)]
pub(crate) use policy::Dealt;
pub(crate) use policy::{Policies, policy_of};

use self::search::Searching;
use crate::{
    agent::{Definition, Registry},
    rules::{pishti::Pishti, pishti_teams::PishtiTeams, pits::Pits},
};

impl Registry {
    /// The built-in agents.
    pub fn new() -> Self {
        let mut registry = Self::empty();
        registry.define_built_in(common::<Pishti>().chain([learned::definition(), expert::pishti::definition()]));
        registry.define_built_in(
            common::<PishtiTeams>().chain([learned::definition(), expert::pishti_teams::definition()]),
        );
        registry.define_built_in(common::<Pits>().chain([learned::definition(), expert::pits::definition()]));
        registry
    }
}

impl Default for Registry {
    fn default() -> Self {
        Self::new()
    }
}

/// The agents that are one code for every game.
fn common<G: Searching>() -> impl Iterator<Item = Definition<G>> {
    let others = [mc::definition(), ismcts::definition(), pimc::definition(), cheat::definition(), exec::definition()];
    G::definitions().into_iter().chain(others)
}
