//! Each game's quick policies, which serve both as agents and in the rollouts of search.

mod pishti;
mod pishti_teams;
mod pits;

use crate::{
    agent::{Agent, AgentSpec, Chances, Definition, Registry},
    error::Result,
    rng::Rng,
    rules::{Engine, Game, Goal, MAX_SEATS, Position, View},
    settings::Settings,
};

/// A hand that was just dealt, with each seat's stream.
pub(crate) type Dealt<'a, G> = (&'a mut <G as Engine>::State, &'a mut [Rng; MAX_SEATS]);

/// The fast path behind the simple agents: hot loops inline a policy where they would call an agent.
pub(crate) trait Policies: Game {
    /// A way to move that needs only the view.
    type Policy: Copy + PartialEq + Send + Sync;
    /// What rollouts keep for later ones, to save time. It never changes a move.
    type Memo: Default + Send;
    /// How many hands [`Self::play_by_policies`] plays side by side.
    const LANES: usize = 1;
    const RANDOM: Self::Policy;
    const GREEDY: Self::Policy;
    /// The policies that rollouts may use, the default first.
    const ROLLOUTS: &'static [(&'static str, Self::Policy)];

    /// The agents that follow a policy.
    fn definitions() -> Vec<Definition<Self>>;
    /// The policy of the built-in agent `name`, if it is one of those.
    fn policy(name: &str, parameters: &Settings) -> Option<Self::Policy>;
    /// The moves that the policy picks from, all equally likely.
    fn choices(policy: Self::Policy, position: &Position<'_, Self>) -> Vec<Self::Move>;

    fn follow(policy: Self::Policy, view: View<'_, Self>, rng: &mut Rng) -> Self::Move;

    /// Plays whole hands that have one dealer, each seat by its own policy. Returns the number of moves.
    #[inline(always)]
    fn play_by_policies(dealt: &mut [Dealt<'_, Self>], policies: &[Self::Policy; MAX_SEATS]) -> u64 {
        seat_by_seat::<Self>(dealt, policies)
    }

    /// Plays on by `policy` until the rewards are known, in a search by the seat `_searcher`.
    #[inline(always)]
    fn roll_out(
        policy: Self::Policy,
        _searcher: (usize, &mut Self::Memo),
        state: &mut Self::State,
        goal: &Goal,
        rng: &mut Rng,
    ) {
        move_by_move::<Self>(policy, state, goal, rng);
    }
}

#[inline(always)]
fn seat_by_seat<G: Policies>(dealt: &mut [Dealt<'_, G>], policies: &[G::Policy; MAX_SEATS]) -> u64 {
    let mut moves = 0;
    for (state, rngs) in dealt {
        while let Some(seat) = G::to_move(state) {
            let mv = G::follow(policies[seat], G::view(state), &mut rngs[seat]);
            G::play(state, mv);
            moves += 1;
        }
    }
    moves
}

#[inline(always)]
fn move_by_move<G: Policies>(policy: G::Policy, state: &mut G::State, goal: &Goal, rng: &mut Rng) {
    while !G::is_settled(state, goal) {
        let mv = G::follow(policy, G::view(state), rng);
        G::play(state, mv);
    }
}

/// The policy that an agent of a run follows, if it does.
pub(crate) fn policy_of<G: Policies>(agent: &AgentSpec, registry: &Registry) -> Option<G::Policy> {
    registry.find(G::KIND, &agent.name).ok().filter(|about| about.is_built_in)?;
    G::policy(&agent.name, &agent.parameters)
}

/// A policy as an agent like any other.
struct Follower<G: Policies>(G::Policy);

fn definition<G: Policies>(name: &'static str, revision: u32, summary: &str) -> Definition<G> {
    Definition::new(name, revision, summary, move |setup| {
        Ok(Follower(G::policy(name, setup).expect("the game has a policy for each of its definitions")))
    })
}

impl<G: Policies> Agent<G> for Follower<G> {
    fn choose(&mut self, position: &Position<'_, G>, rng: &mut Rng) -> G::Move {
        G::follow(self.0, position.view, rng)
    }

    fn chances(&mut self, position: &Position<'_, G>) -> Result<Option<Chances<G::Move>>> {
        let moves = G::choices(self.0, position);
        Ok(Some(moves.iter().map(|&mv| (mv, 1.0 / moves.len() as f64)).collect()))
    }
}
