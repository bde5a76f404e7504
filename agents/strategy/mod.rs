//! Each game's quick policies, which serve both as agents and in the rollouts of search.

mod pishti;
mod pits;

pub(super) use pishti::PishtiPolicy;
pub(super) use pits::PitsPolicy;

use super::inference::Inference;
use crate::{
    rng::Rng,
    rules::{Goal, MAX_SEATS, Presented, Searchable, View},
};

pub(crate) trait Strategy: Searchable + Presented + Inference {
    /// A way to move that needs only the view. It is an enum, so that hot loops can inline it.
    type Policy: Copy + PartialEq + Send + Sync;
    const RANDOM: Self::Policy;
    const GREEDY: Self::Policy;
    /// The policies that rollouts may use, the default first.
    const ROLLOUTS: &'static [(&'static str, Self::Policy)];
    /// The default exploration constant of tree search, in points.
    const EXPLORATION: f64;
    /// How often a move is rolled out before the tree grows below it; at least 1. Untried moves are
    /// picked at random, so where most moves are bad, a young subtree plays worse than a rollout.
    const VISITS_TO_EXPAND: u32;

    fn follow(policy: Self::Policy, view: View<'_, Self>, rng: &mut Rng) -> Self::Move;

    /// Plays the move that [`Self::follow`] gives, with the same draws.
    #[inline(always)]
    fn advance(policy: Self::Policy, state: &mut Self::State, rng: &mut Rng) {
        let mv = Self::follow(policy, Self::view(state), rng);
        Self::play(state, mv);
    }

    /// Plays a whole hand, each seat by its own policy and stream. Returns the number of moves.
    #[inline(always)]
    fn play_by_policies(
        state: &mut Self::State,
        policies: &[Self::Policy; MAX_SEATS],
        rngs: &mut [Rng; MAX_SEATS],
    ) -> u64 {
        let mut moves = 0;
        while let Some(seat) = Self::to_move(state) {
            Self::advance(policies[seat], state, &mut rngs[seat]);
            moves += 1;
        }
        moves
    }

    /// Plays on by `policy` until the rewards are known, in a search for the seat `_searcher`.
    #[inline(always)]
    fn roll_out(policy: Self::Policy, _searcher: usize, state: &mut Self::State, goal: &Goal, rng: &mut Rng) {
        move_by_move::<Self>(policy, state, goal, rng);
    }
}

#[inline(always)]
fn move_by_move<G: Strategy>(policy: G::Policy, state: &mut G::State, goal: &Goal, rng: &mut Rng) {
    while !G::is_settled(state, goal) {
        G::advance(policy, state, rng);
    }
}
