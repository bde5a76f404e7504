//! Which networks a game's `learned` has, and how they are trained.

use super::{ActionFeatures, Examples, Learn, Policy, Task, Trainer, network::Weights};
use crate::{
    error::Result,
    game::{Game, Position},
    rng::Rng,
};

pub(crate) trait Method: 'static {
    type Game: Learn;
    /// The policy, with the widths of its layers.
    type Network: Policy;
    type Value: ValueFunction<Self::Game>;
    /// The hands for which an agent is watched, at 100 percent, to make a model of it.
    const WATCHED_HANDS: u64 = 10_000;
    /// Whether [`Self::trainer`] can respond to a quick policy itself, which then needs no model.
    const MEETS_POLICIES: bool = true;

    /// The built-in agents that self-play watches.
    fn teachers() -> Vec<&'static str> {
        Vec::new()
    }

    fn trainer(task: Task<Self::Game>) -> Result<Box<dyn Trainer>>;
    fn imitator(task: Task<Self::Game>, examples: Examples) -> Result<Box<dyn Trainer>>;

    /// The agent that `exploit` plays, given the path of the best response's weights.
    fn attacker(weights: &str) -> String {
        format!("learned:weights={weights}")
    }
}

/// The part of a file of weights that says what moves are worth.
pub(crate) trait ValueFunction<G: Game>: Sized + Send + Sync {
    /// Weights that were fitted by imitation have none.
    fn read(weights: &Weights) -> Result<Option<Self>>;
    /// The reward to expect from each move that has a score, as [`Goal`](crate::Goal) measures it.
    fn rewards(
        &self,
        position: &Position<'_, G>,
        action_features: &ActionFeatures<G::Move>,
        rng: &mut Rng,
    ) -> Vec<f32>;
}
