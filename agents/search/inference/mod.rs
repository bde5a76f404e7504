//! Weighing a sampled world by how well it explains the other seats' play.

mod pishti;
mod pits;

use crate::rules::{Game, Position};

pub(crate) trait Inference: Game {
    /// What the moves so far suggest, worked out once for a decision.
    type Evidence;

    fn evidence(position: &Position<'_, Self>) -> Self::Evidence;

    /// How likely those moves are in `world`, up to a factor. It is above zero, since a player may do
    /// anything.
    fn likelihood(evidence: &Self::Evidence, world: &Self::State) -> f32;
}
