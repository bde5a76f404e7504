//! Agents that need only the view, and so can play whole hands at once.

use std::{any::Any, sync::Arc};

use super::{Agent, Chances};
use crate::{
    cpu::{apply, multiversioned},
    error::Result,
    game::{Game, GameExt, MAX_SEATS, Position, View},
    rng::Rng,
};

/// A hand that was just dealt, with each seat's stream.
pub type Dealt<'a, G> = (&'a mut <G as Game>::State, &'a mut [Rng; MAX_SEATS]);

/// A game's simple ways to move, which [`Definition::following`](crate::Definition::following)
/// makes agents of. Where every seat follows one, a tournament hands the game whole hands to play.
pub trait Policies: Game {
    /// A way to move that needs only the view.
    type Policy: Copy + Send + Sync;
    /// How many hands [`Self::play_hands`] would like at once.
    const LANES: usize = 1;

    /// The move of the seat to move.
    fn follow(policy: Self::Policy, view: View<'_, Self>, rng: &mut Rng) -> Self::Move;
    /// The moves that the policy picks from, all equally likely.
    fn choices(policy: Self::Policy, position: &Position<'_, Self>) -> Vec<Self::Move>;

    /// Plays whole hands that have one dealer, each seat by its own policy, with the very moves and
    /// draws of [`Self::follow`]. Returns the number of moves.
    #[inline(always)]
    fn play_hands(dealt: &mut [Dealt<'_, Self>], policies: &[Self::Policy]) -> u64 {
        play_seat_by_seat::<Self>(dealt, policies)
    }
}

#[inline(always)]
pub(crate) fn play_seat_by_seat<G: Policies>(
    dealt: &mut [Dealt<'_, G>],
    policies: &[G::Policy],
) -> u64 {
    let mut moves = 0;
    for (state, rngs) in dealt {
        while let Some(seat) = G::mover(state) {
            let mv = G::follow(policies[seat], G::mover_view(state), &mut rngs[seat]);
            G::play(state, mv);
            moves += 1;
        }
    }
    moves
}

/// A policy of any game.
pub(crate) trait Quick<G: Game>: Any + Send + Sync {
    fn follow(&self, view: View<'_, G>, rng: &mut Rng) -> G::Move;
    fn choices(&self, position: &Position<'_, G>) -> Vec<G::Move>;
    fn lanes(&self) -> usize;
    /// As [`Policies::play_hands`], for `seated` that are all of this one's type.
    fn play_hands(&self, dealt: &mut [Dealt<'_, G>], seated: &[&dyn Quick<G>]) -> u64;
}

/// One of a game's [`Policies`].
pub(super) struct Following<G: Policies>(pub(super) G::Policy);

impl<G: Policies> Quick<G> for Following<G> {
    fn follow(&self, view: View<'_, G>, rng: &mut Rng) -> G::Move {
        G::follow(self.0, view, rng)
    }

    fn choices(&self, position: &Position<'_, G>) -> Vec<G::Move> {
        G::choices(self.0, position)
    }

    fn lanes(&self) -> usize {
        G::LANES
    }

    fn play_hands(&self, dealt: &mut [Dealt<'_, G>], seated: &[&dyn Quick<G>]) -> u64 {
        let mut policies = [self.0; MAX_SEATS];
        for (policy, &other) in policies.iter_mut().zip(&seated[..G::SEATS]) {
            *policy =
                (other as &dyn Any).downcast_ref::<Self>().expect("the seats are of one type").0;
        }
        play_by_policies::<G>(dealt, &policies)
    }
}

#[apply(multiversioned)]
fn play_by_policies<G: Policies>(
    dealt: &mut [Dealt<'_, G>],
    policies: &[G::Policy; MAX_SEATS],
) -> u64 {
    G::play_hands(dealt, &policies[..G::SEATS])
}

/// Any legal move, uniformly.
pub(crate) struct Uniform;

impl<G: Game> Quick<G> for Uniform {
    fn follow(&self, view: View<'_, G>, rng: &mut Rng) -> G::Move {
        G::random_move(view, rng)
    }

    fn choices(&self, position: &Position<'_, G>) -> Vec<G::Move> {
        position.legal_moves()
    }

    fn lanes(&self) -> usize {
        1
    }

    fn play_hands(&self, dealt: &mut [Dealt<'_, G>], _: &[&dyn Quick<G>]) -> u64 {
        play_uniformly::<G>(dealt)
    }
}

#[apply(multiversioned)]
fn play_uniformly<G: Game>(dealt: &mut [Dealt<'_, G>]) -> u64 {
    // One move of each hand in turn lets the processor work on several at once.
    let mut moves = 0;
    loop {
        let before = moves;
        for (state, rngs) in dealt.iter_mut() {
            if let Some(seat) = G::mover(state) {
                let mv = G::random_move(G::mover_view(state), &mut rngs[seat]);
                G::play(state, mv);
                moves += 1;
            }
        }
        if moves == before {
            return moves;
        }
    }
}

/// A policy as an agent like any other.
pub(super) struct Follower<G: Game>(pub(super) Arc<dyn Quick<G>>);

impl<G: Game> Agent<G> for Follower<G> {
    fn choose(&mut self, position: &Position<'_, G>, rng: &mut Rng) -> G::Move {
        self.0.follow(position.view, rng)
    }

    fn chances(&mut self, position: &Position<'_, G>) -> Result<Option<Chances<G::Move>>> {
        let moves = self.0.choices(position);
        Ok(Some(moves.iter().map(|&mv| (mv, 1.0 / moves.len() as f64)).collect()))
    }
}
