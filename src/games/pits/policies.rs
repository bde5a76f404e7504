//! The quick policies of Pits.

use super::{
    counter::{self, Ideas, Memo},
    greedy,
    rules::{self, Meld, Move, Pits, Shortcuts, State},
};
use crate::{
    agent::{Dealt, Definition, Policies},
    agents::random,
    cards::Card,
    cpu::{apply, multiversioned},
    game::{Game, Goal, Position, View},
    rng::Rng,
};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum PitsPolicy {
    Random,
    Greedy,
    Counter(Ideas),
}

pub(super) fn definitions() -> [Definition<Pits>; 3] {
    let counter = Definition::following("counter", 1, counter::SUMMARY, |given| {
        PitsPolicy::Counter(Ideas::new(given))
    });
    [
        Definition::following("random", 1, random::SUMMARY, |_| PitsPolicy::Random),
        Definition::following("greedy", 1, greedy::SUMMARY, |_| PitsPolicy::Greedy),
        counter.parameters(counter::parameters()),
    ]
}

impl Policies for Pits {
    type Policy = PitsPolicy;

    fn choices(policy: PitsPolicy, position: &Position<'_, Self>) -> Vec<Move> {
        match policy {
            PitsPolicy::Random => position.legal_moves(),
            PitsPolicy::Greedy => greedy::choices(position),
            PitsPolicy::Counter(ideas) => vec![counter::choose(ideas, position.view)],
        }
    }

    #[inline(always)]
    fn follow(policy: PitsPolicy, view: View<'_, Self>, rng: &mut Rng) -> Move {
        match policy {
            PitsPolicy::Random => Self::random_move(view, rng),
            PitsPolicy::Greedy => greedy::choose(view, rng),
            PitsPolicy::Counter(ideas) => counter::choose(ideas, view),
        }
    }

    #[inline(always)]
    fn play_hands(dealt: &mut [Dealt<'_, Self>], policies: &[PitsPolicy]) -> u64 {
        let policies = &policies[..rules::SEATS];
        let mut moves = 0;
        for (state, rngs) in dealt {
            let seats =
                SeatPolicies { policy_of: |seat: usize| policies[seat], rngs, searcher: None };
            moves += seats.play(state, rules::SEATS as u8 - 1, true);
        }
        moves
    }
}

/// `counter` for the searching seat, and `greedy` for the others.
#[apply(multiversioned)]
pub(super) fn roll_out_mixed(
    searcher: (usize, &mut Memo),
    state: &mut State,
    goal: &Goal,
    rng: &mut Rng,
) {
    let seats = SeatPolicies {
        policy_of: |_| PitsPolicy::Greedy,
        rngs: std::array::from_mut(rng),
        searcher: Some(searcher),
    };
    seats.play(state, Pits::places_that_count(goal), false);
}

#[apply(multiversioned)]
pub(super) fn roll_out_alike(
    policy: PitsPolicy,
    searcher: (usize, &mut Memo),
    state: &mut State,
    goal: &Goal,
    rng: &mut Rng,
) {
    let searcher = matches!(policy, PitsPolicy::Counter(_)).then_some(searcher);
    let seats = SeatPolicies { policy_of: |_| policy, rngs: std::array::from_mut(rng), searcher };
    seats.play(state, Pits::places_that_count(goal), false);
}

/// Who plays a hand, with a stream for each seat or one for all.
struct SeatPolicies<'a, P, const STREAMS: usize> {
    policy_of: P,
    rngs: &'a mut [Rng; STREAMS],
    /// A seat that plays as `counter` whatever its policy, and starts every rollout with the same
    /// hand.
    searcher: Option<(usize, &'a mut Memo)>,
}

impl<P: Fn(usize) -> PitsPolicy, const STREAMS: usize> SeatPolicies<'_, P, STREAMS> {
    /// Plays until `last_out` seats are out, with the moves and draws of [`Policies::follow`].
    /// If it `counts_all`, returns their number.
    #[inline(always)]
    fn play(mut self, state: &mut State, last_out: u8, counts_all: bool) -> u64 {
        // `random` draws even for a forced pass.
        let skips = (0..rules::SEATS).all(|seat| (self.policy_of)(seat) != PitsPolicy::Random);
        let shortcuts = Shortcuts { last_out, skips, counts_all };
        let mut moves = 0;
        while state.table.exchange.step().is_some() {
            let seat = state.table.mover();
            let policy = if self.memo(seat).is_some() {
                PitsPolicy::Counter(Ideas::ALL)
            } else {
                (self.policy_of)(seat)
            };
            exchange(policy, state, &mut self.rngs[seat % STREAMS]);
            moves += 1;
        }
        while state.table.out < last_out {
            let beat = match state.table.beat {
                Some(beat) => beat,
                None => self.lead(Pits::mover_view(state)).expect("a leader has a meld"),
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
        self.searcher
            .as_mut()
            .filter(|(searcher, _)| *searcher == seat)
            .map(|(_, memo)| &mut **memo)
    }

    #[inline(always)]
    fn lead(&mut self, view: View<'_, Pits>) -> Option<Meld> {
        let seat = view.table.mover();
        if let Some(memo) = self.memo(seat) {
            return memo.lead(view);
        }
        let rng = &mut self.rngs[seat % STREAMS];
        match (self.policy_of)(seat) {
            PitsPolicy::Greedy => Some(greedy::lead(view.hand, view.table.rules.wilds(), rng)),
            PitsPolicy::Random => Some(rules::random_lead(view, rng)),
            PitsPolicy::Counter(ideas) => counter::choose(ideas, view).meld(),
        }
    }

    #[inline(always)]
    fn answer(&mut self, seat: usize, view: View<'_, Pits>, beat: Meld) -> Option<Meld> {
        if let Some(memo) = self.memo(seat) {
            return memo.answer(view, beat);
        }
        let rng = &mut self.rngs[seat % STREAMS];
        match (self.policy_of)(seat) {
            PitsPolicy::Greedy => greedy::answer(view, beat, rng),
            PitsPolicy::Random => rules::random_answer(view, beat, rng),
            PitsPolicy::Counter(ideas) => counter::choose(ideas, view).meld(),
        }
    }

    #[inline(always)]
    fn over_single(&mut self, seat: usize, view: View<'_, Pits>, beat: Meld) -> Option<Card> {
        if let Some(memo) = self.memo(seat) {
            return memo.over_single(view, beat);
        }
        let rng = &mut self.rngs[seat % STREAMS];
        match (self.policy_of)(seat) {
            PitsPolicy::Greedy => greedy::over_single(view.hand, beat, rng),
            PitsPolicy::Random => rules::random_over_single(view.hand, beat, rng),
            PitsPolicy::Counter(ideas) => {
                counter::choose(ideas, view).meld().map(|meld| meld.cards.lowest())
            }
        }
    }
}

/// A move of the exchange, which most hands and rollouts do without.
#[inline(never)]
fn exchange(policy: PitsPolicy, state: &mut State, rng: &mut Rng) {
    let mv = Pits::follow(policy, Pits::mover_view(state), rng);
    Pits::play(state, mv);
}
