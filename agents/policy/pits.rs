//! The quick policies of Pits.

use super::{Policies, definition, move_by_move};
use crate::{
    agent::Definition,
    agents::{
        counter::{
            self,
            pits::{Ideas, Memo},
        },
        greedy, random,
    },
    rng::Rng,
    rules::{
        Engine, Goal, Position, Searchable, View,
        pits::{self, Pits},
    },
    settings::Settings,
};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum PitsPolicy {
    Random,
    Greedy,
    Counter(Ideas),
    /// In a rollout, `counter` for the searching seat and `greedy` for the others.
    Mixed,
}

impl Policies for Pits {
    type Policy = PitsPolicy;
    type Memo = Memo;
    const RANDOM: PitsPolicy = PitsPolicy::Random;
    const GREEDY: PitsPolicy = PitsPolicy::Greedy;
    const ROLLOUTS: &'static [(&'static str, PitsPolicy)] = &[
        ("mixed", PitsPolicy::Mixed),
        ("greedy", PitsPolicy::Greedy),
        ("random", PitsPolicy::Random),
        ("counter", PitsPolicy::Counter(Ideas::ALL)),
    ];

    fn definitions() -> Vec<Definition<Self>> {
        vec![
            definition("random", 1, random::SUMMARY),
            definition("greedy", 1, greedy::SUMMARY),
            definition("counter", 1, counter::pits::SUMMARY).parameters(counter::pits::parameters()),
        ]
    }

    fn policy(name: &str, parameters: &Settings) -> Option<PitsPolicy> {
        match name {
            "random" => Some(PitsPolicy::Random),
            "greedy" => Some(PitsPolicy::Greedy),
            "counter" => Some(PitsPolicy::Counter(Ideas::new(parameters))),
            _ => None,
        }
    }

    fn choices(policy: PitsPolicy, position: &Position<'_, Self>) -> Vec<pits::Move> {
        match policy {
            PitsPolicy::Random => position.legal_moves(),
            PitsPolicy::Greedy | PitsPolicy::Mixed => greedy::pits_choices(position),
            PitsPolicy::Counter(ideas) => vec![counter::pits::choose(ideas, position.view)],
        }
    }

    #[inline(always)]
    fn follow(policy: PitsPolicy, view: View<'_, Self>, rng: &mut Rng) -> pits::Move {
        match policy {
            PitsPolicy::Random => pits::random_move(view, rng),
            PitsPolicy::Greedy | PitsPolicy::Mixed => greedy::pits(view, rng),
            PitsPolicy::Counter(ideas) => counter::pits::choose(ideas, view),
        }
    }

    #[inline(always)]
    fn roll_out(
        policy: PitsPolicy,
        (searcher, memo): (usize, &mut Memo),
        state: &mut pits::State,
        goal: &Goal,
        rng: &mut Rng,
    ) {
        let counting: u8 = match policy {
            PitsPolicy::Random => return move_by_move::<Self>(PitsPolicy::Random, state, goal, rng),
            PitsPolicy::Greedy => 0,
            PitsPolicy::Mixed => 1 << searcher,
            // A rollout's `counter` has all its ideas.
            PitsPolicy::Counter(_) => u8::MAX,
        };
        while !Self::is_settled(state, goal) {
            let view = Self::view(state);
            if counting >> view.table.mover() & 1 == 0 {
                Self::advance(PitsPolicy::Greedy, state, rng);
            } else {
                // The other seats' hands change from world to world, and so seldom come up again.
                let is_searcher = view.table.mover() == searcher;
                let mv = if is_searcher { memo.choose(view) } else { counter::pits::choose(Ideas::ALL, view) };
                Self::play(state, mv);
            }
        }
    }

    /// Most moves answer a single. Playing those apart from the rest keeps the move out of memory.
    #[inline(always)]
    fn advance(policy: PitsPolicy, state: &mut pits::State, rng: &mut Rng) {
        let view = Self::view(state);
        let card = match (view.table.plain_single(), policy) {
            (Some(beat), PitsPolicy::Greedy) => greedy::over_single(view.hand, beat, rng),
            (Some(beat), PitsPolicy::Random) => pits::random_over_single(view.hand, beat, rng),
            _ => {
                let mv = Self::follow(policy, view, rng);
                return Self::play(state, mv);
            }
        };
        match card {
            Some(card) => Self::play(state, pits::Move::Play(pits::Meld::single(card))),
            None => Self::play(state, pits::Move::Pass),
        }
    }
}
