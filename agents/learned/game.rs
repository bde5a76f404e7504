//! What a game must give for a network to learn it.

use super::menu::{Menu, Policy};
use crate::{
    agents::network::Weights,
    error::Result,
    rng::Rng,
    rules::{Game, Points, Position},
};

/// The features of a game. They are one-hot: a feature is a number, which is there or not.
pub(crate) trait Learnable: Game {
    /// Raised whenever a feature changes its meaning. Weights of another version are refused.
    const VERSION: u32;
    /// Every feature of [`Self::encode`] is below this.
    const INPUTS: usize;
    /// Every feature of [`Self::encode_hidden`] is below this.
    const CRITIC_INPUTS: usize = Self::INPUTS + Self::SEATS * Self::CARDS;
    /// The policy, with the widths of its layers.
    type Network: Policy;
    /// What turns scores into values. It is a [`Critic`](super::Critic) if the generic trainer made the weights.
    type Rater: Rater<Self>;
    /// The weights that `cardlab train` makes for the game.
    const BUILT_IN: &'static [u8];

    /// Describes the position in an empty menu, and then offers and describes each move of the short list.
    fn encode(position: &Position<'_, Self>, menu: &mut Menu<Self::Move>);

    /// The only move, where that is much quicker to see than to encode.
    #[inline(always)]
    fn forced(_position: &Position<'_, Self>) -> Option<Self::Move> {
        None
    }

    /// The points that each side has made sure of, if the game scores as it goes. The critic then has
    /// only what is still to come to learn.
    #[inline(always)]
    fn points_so_far(_state: &Self::State) -> Option<Points> {
        None
    }

    /// What the critic sees beside the position: features of the hidden cards too. It sees no move, so they
    /// may have a move's numbers. Unless a game knows better, they are the cards of each seat, counted from the mover.
    #[inline(always)]
    fn encode_hidden(state: &Self::State, mover: usize, mut add: impl FnMut(usize)) {
        for step in 0..Self::SEATS {
            for card in Self::view_of(state, (mover + step) % Self::SEATS).hand {
                add(Self::INPUTS + step * Self::CARDS + card.index());
            }
        }
    }
}

/// The part of a file of weights that says what moves are worth.
pub(crate) trait Rater<G: Game>: Sized + Send + Sync {
    /// Weights that were fitted by imitation have none.
    fn read(weights: &Weights) -> Result<Option<Self>>;
    /// The reward to expect from each move of a scored menu, as [`Goal`](crate::rules::Goal) measures it.
    fn rewards(&self, position: &Position<'_, G>, menu: &Menu<G::Move>, rng: &mut Rng) -> Vec<f32>;
}
