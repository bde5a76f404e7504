//! The quick policies of Pishti.

use super::{Policies, definition, move_by_move};
use crate::{
    agent::Definition,
    agents::{counter, greedy, random, safest},
    cards::{Card, CardSet},
    cpu::{apply, multiversioned},
    rng::Rng,
    rules::{
        Goal, MAX_SEATS, Position, View,
        pishti::{Pishti, State, TURNS},
    },
    settings::Settings,
};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum PishtiPolicy {
    Random,
    Greedy,
    Safest,
    Counter(counter::pishti::Notes),
}

/// Evaluates `$body` with `$choose` as a closure of the policy's own type.
macro_rules! with_policy {
    ($policy:expr, $choose:ident => $body:expr) => {
        match $policy {
            PishtiPolicy::Random => with_policy!(@ $choose = |view, rng| view.hand.any_of_four(rng), $body),
            PishtiPolicy::Greedy => with_policy!(@ $choose = |view, rng| greedy::pishti(view, rng), $body),
            PishtiPolicy::Safest => with_policy!(@ $choose = |view, _rng| safest::choose(view), $body),
            PishtiPolicy::Counter(notes) => {
                with_policy!(@ $choose = |view, _rng| counter::pishti::choose(notes, view), $body)
            }
        }
    };
    (@ $choose:ident = |$view:ident, $rng:ident| $card:expr, $body:expr) => {{
        let $choose = chooser(#[inline(always)] |$view, $rng| $card);
        $body
    }};
}

/// Picks one of two or more cards.
trait Chooser: Fn(View<'_, Pishti>, &mut Rng) -> Card {}

impl<F: Fn(View<'_, Pishti>, &mut Rng) -> Card> Chooser for F {}

#[inline(always)]
fn chooser(choose: impl Fn(View<'_, Pishti>, &mut Rng) -> Card) -> impl Chooser {
    choose
}

/// Plays a hand that was just dealt.
#[apply(multiversioned)]
fn play_rounds<L: Chooser, D: Chooser>(state: &mut State, leader: L, dealer: D, streams: [&mut Rng; 2]) {
    // A local table, unlike one behind a reference, can live in registers.
    let mut table = state.table;
    let [leader_rng, dealer_rng] = streams;
    for round in state.rounds() {
        let mut hands: [CardSet; 2] = [round[..4].iter().collect(), round[4..].iter().collect()];
        for _ in 0..3 {
            let card = leader(table.view(hands[0], state.face_down), leader_rng);
            hands[0] = hands[0].without(card);
            table.play(card);
            let card = dealer(table.view(hands[1], state.face_down), dealer_rng);
            hands[1] = hands[1].without(card);
            table.play(card);
        }
        table.play(hands[0].lowest());
        table.play(hands[1].lowest());
    }
    state.table = table;
}

impl Policies for Pishti {
    type Policy = PishtiPolicy;
    const RANDOM: PishtiPolicy = PishtiPolicy::Random;
    const GREEDY: PishtiPolicy = PishtiPolicy::Greedy;
    const ROLLOUTS: &'static [(&'static str, PishtiPolicy)] = &[
        ("random", PishtiPolicy::Random),
        ("greedy", PishtiPolicy::Greedy),
        ("safest", PishtiPolicy::Safest),
        ("counter", PishtiPolicy::Counter(counter::pishti::Notes::ALL)),
    ];

    fn definitions() -> Vec<Definition<Self>> {
        vec![
            definition("random", 1, random::SUMMARY),
            definition("greedy", 1, greedy::SUMMARY),
            definition("safest", 1, safest::SUMMARY),
            definition("counter", 1, counter::pishti::SUMMARY).parameters(counter::pishti::parameters()),
        ]
    }

    fn policy(name: &str, parameters: &Settings) -> Option<PishtiPolicy> {
        match name {
            "random" => Some(PishtiPolicy::Random),
            "greedy" => Some(PishtiPolicy::Greedy),
            "safest" => Some(PishtiPolicy::Safest),
            "counter" => Some(PishtiPolicy::Counter(counter::pishti::Notes::new(parameters))),
            _ => None,
        }
    }

    fn choices(policy: PishtiPolicy, position: &Position<'_, Self>) -> Vec<Card> {
        match policy {
            PishtiPolicy::Random => position.legal_moves(),
            PishtiPolicy::Greedy => greedy::pishti_choices(position.view).into_iter().collect(),
            PishtiPolicy::Safest | PishtiPolicy::Counter(_) => {
                vec![Self::follow(policy, position.view, &mut Rng::new(0))]
            }
        }
    }

    #[inline(always)]
    fn follow(policy: PishtiPolicy, view: View<'_, Self>, rng: &mut Rng) -> Card {
        if view.hand.without_lowest().is_empty() {
            return view.hand.lowest();
        }
        with_policy!(policy, choose => choose(view, rng))
    }

    /// Settling the policies before the hand gives each pair a tight loop of its own.
    #[inline(always)]
    fn play_by_policies(state: &mut State, policies: &[PishtiPolicy; MAX_SEATS], rngs: &mut [Rng; MAX_SEATS]) -> u64 {
        if policies[..2] == [PishtiPolicy::Random; 2] {
            random::play_pishti::<Self>(state, rngs);
        } else {
            let (first, [seat_0, seat_1, ..]) = (state.table.mover(), rngs);
            let streams = if first == 0 { [seat_0, seat_1] } else { [seat_1, seat_0] };
            with_policy!(policies[first], leader => with_policy!(policies[1 - first], dealer => {
                play_rounds(state, leader, dealer, streams)
            }));
        }
        TURNS.into()
    }

    #[inline(always)]
    fn roll_out(policy: PishtiPolicy, _searcher: usize, state: &mut State, goal: &Goal, rng: &mut Rng) {
        match policy {
            PishtiPolicy::Random => random::finish_pishti(state, rng),
            _ => move_by_move::<Self>(policy, state, goal, rng),
        }
    }
}
