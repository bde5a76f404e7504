//! Each game's quick policies, which serve both as agents and in the rollouts of search.

mod pishti;
mod pits;

pub(super) use pishti::PishtiPolicy;
pub(super) use pits::PitsPolicy;

use super::inference::Inference;
use crate::{
    game::{Goal, Searchable, View},
    rng::Rng,
};

pub(crate) trait Strategy: Searchable + Inference {
    /// A way to move that needs only the view. It is an enum, so that hot loops can inline it.
    type Policy: Copy + PartialEq + Send + Sync;
    const RANDOM: Self::Policy;
    const GREEDY: Self::Policy;
    /// The policies that rollouts may use, the default first.
    const ROLLOUTS: &'static [(&'static str, Self::Policy)];
    /// The default exploration constant of tree search, in points.
    const EXPLORATION: f64;

    fn follow(policy: Self::Policy, view: View<'_, Self>, rng: &mut Rng) -> Self::Move;

    /// Plays on, with every seat following `policy`, until the rewards are known.
    #[inline(always)]
    fn roll_out(policy: Self::Policy, state: &mut Self::State, goal: &Goal, rng: &mut Rng) {
        move_by_move::<Self>(policy, state, goal, rng);
    }
}

#[inline(always)]
fn move_by_move<G: Strategy>(policy: G::Policy, state: &mut G::State, goal: &Goal, rng: &mut Rng) {
    while !G::is_settled(state, goal) {
        let mv = G::follow(policy, G::view(state), rng);
        G::play(state, mv);
    }
}
