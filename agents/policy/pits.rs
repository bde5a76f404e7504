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
    cpu::{apply, multiversioned_in_release},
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

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn follow(policy: PitsPolicy, view: View<'_, Self>, rng: &mut Rng) -> Move {
        match policy {
            PitsPolicy::Random => pits::random_move(view, rng),
            PitsPolicy::Greedy | PitsPolicy::Mixed => greedy::pits(view, rng),
            PitsPolicy::Counter(ideas) => counter::pits::choose(ideas, view),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn play_by_policies(dealt: &mut [Dealt<'_, Self>], policies: &[PitsPolicy; MAX_SEATS]) -> u64 {
        let mut moves = 0;
        for (state, rngs) in dealt {
            let seats = Seats { policy_of: |seat: usize| policies[seat], rngs, searcher: None };
            moves += seats.play(state, pits::SEATS as u8 - 1, true);
        }
        moves
    }

    #[inline(always)]
    fn roll_out(policy: PitsPolicy, searcher: (usize, &mut Memo), state: &mut State, goal: &Goal, rng: &mut Rng) {
        match policy {
            PitsPolicy::Mixed => roll_out_mixed(searcher, state, goal, rng),
            _ => roll_out_alike(policy, searcher, state, goal, rng),
        }
    }
}

#[apply(multiversioned_in_release)]
fn roll_out_mixed(searcher: (usize, &mut Memo), state: &mut State, goal: &Goal, rng: &mut Rng) {
    let seats = Seats { policy_of: |_| PitsPolicy::Greedy, rngs: std::array::from_mut(rng), searcher: Some(searcher) };
    seats.play(state, Pits::places_that_count(goal), false);
}

#[apply(multiversioned_in_release)]
fn roll_out_alike(policy: PitsPolicy, searcher: (usize, &mut Memo), state: &mut State, goal: &Goal, rng: &mut Rng) {
    let searcher = matches!(policy, PitsPolicy::Counter(_)).then_some(searcher);
    let seats = Seats { policy_of: |_| policy, rngs: std::array::from_mut(rng), searcher };
    seats.play(state, Pits::places_that_count(goal), false);
}

/// Who plays a hand, with a stream for each seat or one for all.
struct Seats<'a, P, const STREAMS: usize> {
    policy_of: P,
    rngs: &'a mut [Rng; STREAMS],
    /// A seat that plays as `counter` whatever its policy, and starts every rollout with the same hand.
    searcher: Option<(usize, &'a mut Memo)>,
}

impl<P: Fn(usize) -> PitsPolicy, const STREAMS: usize> Seats<'_, P, STREAMS> {
    /// Plays until `last_out` seats are out, with the moves and draws of [`Policies::follow`].
    /// If it `counts_all`, returns their number.
    #[inline(always)]
    fn play(mut self, state: &mut State, last_out: u8, counts_all: bool) -> u64 {
        // `random` draws even for a forced pass.
        let skips = (0..pits::SEATS).all(|seat| (self.policy_of)(seat) != PitsPolicy::Random);
        let (shortcuts, mut moves) = (Shortcuts { last_out, skips, counts_all }, 0);
        while state.table.exchange.step().is_some() {
            let seat = state.table.mover();
            let policy =
                if self.memo(seat).is_some() { PitsPolicy::Counter(Ideas::ALL) } else { (self.policy_of)(seat) };
            exchange(policy, state, &mut self.rngs[seat % STREAMS]);
            moves += 1;
        }
        while state.table.out < last_out {
            let beat = match state.table.beat {
                Some(beat) => beat,
                None => self.lead(Pits::view(state)).expect("a leader has a meld"),
            };
            // Singles have a loop of their own, in which the compiler knows the shape.
            moves += if state.table.rules.is_plain_single(beat) {
                state.play_trick(
                    Meld::single(beat.cards.lowest()),
                    shortcuts,
                    #[inline(always)]
                    |seat, view, beat| self.over_single(seat, view, beat).map(Meld::single),
                )
            } else {
                state.play_trick(
                    beat,
                    shortcuts,
                    #[inline(always)]
                    |seat, view, beat| self.answer(seat, view, beat),
                )
            };
        }
        moves
    }

    #[inline(always)]
    fn memo(&mut self, seat: usize) -> Option<&mut Memo> {
        self.searcher.as_mut().filter(|(searcher, _)| *searcher == seat).map(|(_, memo)| &mut **memo)
    }

    #[inline(always)]
    fn lead(&mut self, view: View<'_, Pits>) -> Option<Meld> {
        let seat = view.table.mover();
        if let Some(memo) = self.memo(seat) {
            return memo.lead(view);
        }
        let rng = &mut self.rngs[seat % STREAMS];
        match (self.policy_of)(seat) {
            PitsPolicy::Greedy | PitsPolicy::Mixed => Some(greedy::lead(view.hand, view.table.rules.wilds(), rng)),
            PitsPolicy::Random => Some(pits::random_lead(view, rng)),
            PitsPolicy::Counter(ideas) => counter::pits::choose(ideas, view).meld(),
        }
    }

    #[inline(always)]
    fn answer(&mut self, seat: usize, view: View<'_, Pits>, beat: Meld) -> Option<Meld> {
        if let Some(memo) = self.memo(seat) {
            return memo.answer(view, beat);
        }
        let rng = &mut self.rngs[seat % STREAMS];
        match (self.policy_of)(seat) {
            PitsPolicy::Greedy | PitsPolicy::Mixed => greedy::answer(view, beat, rng),
            PitsPolicy::Random => pits::random_answer(view, beat, rng),
            PitsPolicy::Counter(ideas) => counter::pits::choose(ideas, view).meld(),
        }
    }

    #[inline(always)]
    fn over_single(&mut self, seat: usize, view: View<'_, Pits>, beat: Meld) -> Option<Card> {
        if let Some(memo) = self.memo(seat) {
            return memo.over_single(view, beat);
        }
        let rng = &mut self.rngs[seat % STREAMS];
        match (self.policy_of)(seat) {
            PitsPolicy::Greedy | PitsPolicy::Mixed => greedy::over_single(view.hand, beat, rng),
            PitsPolicy::Random => pits::random_over_single(view.hand, beat, rng),
            PitsPolicy::Counter(ideas) => counter::pits::choose(ideas, view).meld().map(|meld| meld.cards.lowest()),
        }
    }
}

/// A move of the exchange, which most hands and rollouts do without.
#[inline(never)]
fn exchange(policy: PitsPolicy, state: &mut State, rng: &mut Rng) {
    let mv = Pits::follow(policy, Pits::view(state), rng);
    Pits::play(state, mv);
}
