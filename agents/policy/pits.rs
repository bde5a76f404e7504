//! The quick policies of Pits.

use super::{Dealt, Policies, definition};
use crate::{
    agent::Definition,
    agents::{
        counter::{
            self,
            pits::{Ideas, Memo},
        },
        greedy, random,
    },
    cards::Card,
    cpu::{apply, multiversioned},
    rng::Rng,
    rules::{
        Engine, Goal, MAX_SEATS, Position, View,
        pits::{self, Meld, Move, Pits, Shortcuts, State},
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

    fn choices(policy: PitsPolicy, position: &Position<'_, Self>) -> Vec<Move> {
        match policy {
            PitsPolicy::Random => position.legal_moves(),
            PitsPolicy::Greedy | PitsPolicy::Mixed => greedy::pits_choices(position),
            PitsPolicy::Counter(ideas) => vec![counter::pits::choose(ideas, position.view)],
        }
    }

    #[inline(always)]
    fn follow(policy: PitsPolicy, view: View<'_, Self>, rng: &mut Rng) -> Move {
        match policy {
            PitsPolicy::Random => pits::random_move(view, rng),
            PitsPolicy::Greedy | PitsPolicy::Mixed => greedy::pits(view, rng),
            PitsPolicy::Counter(ideas) => counter::pits::choose(ideas, view),
        }
    }

    #[inline(always)]
    fn play_by_policies(dealt: &mut [Dealt<'_, Self>], policies: &[PitsPolicy; MAX_SEATS]) -> u64 {
        let mut moves = 0;
        for (state, rngs) in dealt {
            moves += Seats { policy_of: |seat: usize| policies[seat], rngs, searcher: None }
                .play(state, pits::SEATS as u8 - 1);
        }
        moves
    }

    #[inline(always)]
    fn roll_out(policy: PitsPolicy, searcher: (usize, &mut Memo), state: &mut State, goal: &Goal, rng: &mut Rng) {
        if policy != PitsPolicy::Mixed {
            return roll_out_alike(policy, searcher, state, goal, rng);
        }
        let seat = searcher.0;
        let policy_of = |other| if other == seat { PitsPolicy::Counter(Ideas::ALL) } else { PitsPolicy::Greedy };
        let rngs = std::array::from_mut(rng);
        Seats { policy_of, rngs, searcher: Some(searcher) }.play(state, Self::places_that_count(goal));
    }
}

#[apply(multiversioned)]
fn roll_out_alike(policy: PitsPolicy, searcher: (usize, &mut Memo), state: &mut State, goal: &Goal, rng: &mut Rng) {
    let rngs = std::array::from_mut(rng);
    Seats { policy_of: |_| policy, rngs, searcher: Some(searcher) }.play(state, Pits::places_that_count(goal));
}

/// Who plays a hand, with a stream for each seat or one for all.
struct Seats<'a, P, const STREAMS: usize> {
    policy_of: P,
    rngs: &'a mut [Rng; STREAMS],
    /// The one seat whose hand is the same in every rollout. If it is a `counter`, it has all its ideas.
    searcher: Option<(usize, &'a mut Memo)>,
}

impl<P: Fn(usize) -> PitsPolicy, const STREAMS: usize> Seats<'_, P, STREAMS> {
    /// Plays until `last_out` seats are out, with the moves and draws of [`Policies::follow`].
    /// Outside a search, returns their number.
    #[inline(always)]
    fn play(mut self, state: &mut State, last_out: u8) -> u64 {
        // `random` draws even for a forced pass.
        let skips = (0..pits::SEATS).all(|seat| (self.policy_of)(seat) != PitsPolicy::Random);
        let (shortcuts, mut moves) = (Shortcuts { last_out, skips, counts_all: self.searcher.is_none() }, 0);
        while state.table.out < last_out {
            // Singles have a loop of their own, in which the compiler knows the shape.
            moves += if let Some(beat) = state.table.plain_single() {
                state.play_trick(
                    Meld::single(beat.cards.lowest()),
                    shortcuts,
                    #[inline(always)]
                    |state, beat| self.over_single(Pits::view(state), beat).map(Meld::single),
                )
            } else if let Some(beat) = state.table.beat {
                state.play_trick(
                    beat,
                    shortcuts,
                    #[inline(always)]
                    |state, _| match self.choose(Pits::view(state)) {
                        Move::Play(meld) => Some(meld),
                        _ => None,
                    },
                )
            } else {
                let mv = self.choose(Pits::view(state));
                Pits::play(state, mv);
                1
            };
        }
        moves
    }

    #[inline(always)]
    fn over_single(&mut self, view: View<'_, Pits>, beat: Meld) -> Option<Card> {
        let seat = view.table.mover();
        match (self.policy_of)(seat) {
            PitsPolicy::Greedy | PitsPolicy::Mixed => {
                greedy::over_single(view.hand, beat, &mut self.rngs[seat % STREAMS])
            }
            PitsPolicy::Random => pits::random_over_single(view.hand, beat, &mut self.rngs[seat % STREAMS]),
            PitsPolicy::Counter(ideas) => self.counter(ideas, view).cards_spent().into_iter().next(),
        }
    }

    #[inline(always)]
    fn choose(&mut self, view: View<'_, Pits>) -> Move {
        let seat = view.table.mover();
        match (self.policy_of)(seat) {
            PitsPolicy::Greedy | PitsPolicy::Mixed => greedy::pits(view, &mut self.rngs[seat % STREAMS]),
            PitsPolicy::Random => pits::random_move(view, &mut self.rngs[seat % STREAMS]),
            PitsPolicy::Counter(ideas) => self.counter(ideas, view),
        }
    }

    #[inline(always)]
    fn counter(&mut self, ideas: Ideas, view: View<'_, Pits>) -> Move {
        match &mut self.searcher {
            Some((seat, memo)) if *seat == view.table.mover() => memo.choose(view),
            _ => counter::pits::choose(ideas, view),
        }
    }
}
