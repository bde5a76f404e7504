//! What every way of training has in common.

use std::sync::Arc;

use super::network::Weights;
use crate::{agent::Quick, error::Result, game::Game, settings::Settings};

/// A training that goes by updates, and can be stopped between any two.
pub(crate) trait Trainer: Send {
    fn updates(&self) -> u64;
    /// Learns from one batch, on the current thread pool. Its random streams hang on `index` alone.
    fn update(&mut self, index: u64);
    /// Stores all that [`Self::update`] changes.
    fn save(&self, checkpoint: &mut Weights);
    fn restore(&mut self, checkpoint: &Weights) -> Result<()>;
    /// Stores what `learned` needs.
    fn finish(&self, weights: &mut Weights);

    /// What to tell the user at the end.
    fn remark(&self) -> Option<String> {
        None
    }
}

/// What to learn by playing.
pub(crate) struct Task<G: Game> {
    /// The rule options.
    pub(crate) options: Settings,
    pub(crate) seed: u64,
    /// The amount of play, where 100 is the game's usual amount for self-play, or for a best
    /// response.
    pub(crate) percent: u64,
    pub(crate) start: Option<Weights>,
    /// Who fills the other sides, or `None` for self-play.
    pub(crate) opponent: Option<Opponent<G>>,
}

/// An opponent that is quick enough to train against.
pub(crate) enum Opponent<G: Game> {
    /// A network's own weights, or those that imitate an agent.
    Model(Weights),
    Policy(Arc<dyn Quick<G>>),
}
