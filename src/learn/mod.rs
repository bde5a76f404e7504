//! Networks, and the ways to train them that suit any game.

mod actor_critic;
mod block;
mod critic;
mod episode;
mod examples;
mod features;
mod graph;
mod imitation;
mod method;
mod model;
pub(crate) mod network;
mod policy;
mod standard;
mod trainer;

pub(crate) use block::Block;
pub(crate) use critic::{Critic, CriticActivations, CriticNetwork, banked, par};
pub(crate) use examples::{Example, Examples};
pub use features::{Learn, Recipe};
pub(crate) use graph::{Graph, Scratch};
pub(crate) use imitation::Imitation;
pub(crate) use method::{Method, ValueFunction};
pub(crate) use model::{Model, weights};
pub(crate) use network::LACKING;
pub use policy::ActionFeatures;
pub(crate) use policy::{Policy, draw, softmax};
pub(crate) use standard::Standard;
pub(crate) use trainer::{Opponent, Task, Trainer};
