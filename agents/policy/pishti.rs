//! The quick policies of Pishti.

use super::{Dealt, Policies, definition, move_by_move, seat_by_seat};
use crate::{
    agent::Definition,
    agents::{counter, greedy, random, safest},
    cards::Card,
    cpu::{apply, multiversioned},
    rng::Rng,
    rules::{
        Goal, MAX_SEATS, Position, View,
        pishti::{
            Pishti, State, TURNS,
            lanes::{self, Hands, LANES},
        },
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

/// For fewer hands than this, lanes are slower than one hand at a time.
const FEWEST_IN_LANES: usize = 8;

/// Plays up to [`LANES`] hands, with the very moves and draws of [`Policies::follow`].
#[apply(multiversioned)]
fn play_in_lanes(dealt: &mut [Dealt<'_, Pishti>], policies: &[PishtiPolicy; MAX_SEATS]) {
    let mut hands = Hands::new(dealt.iter().map(|(state, _)| &**state));
    while hands.clock().turn < TURNS {
        let seat = hands.clock().mover();
        let streams = dealt.iter_mut().map(|(_, rngs)| &mut rngs[seat]);
        let cards = match policies[seat] {
            _ if hands.clock().hand_sizes()[0] == 1 => lanes::lowest(hands.held()),
            PishtiPolicy::Random => lanes::any(hands.held(), streams),
            PishtiPolicy::Greedy => lanes::any(&greedy::pishti_choices_in_lanes(&hands), streams),
            PishtiPolicy::Safest => safest::choose_in_lanes(&hands),
            PishtiPolicy::Counter(notes) => counter::pishti::choose_in_lanes(notes, &hands),
        };
        hands.play(&cards);
    }
    hands.finish(dealt.iter_mut().map(|(state, _)| &mut **state));
}

impl Policies for Pishti {
    type Policy = PishtiPolicy;
    type Memo = ();
    const LANES: usize = LANES;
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

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn follow(policy: PishtiPolicy, view: View<'_, Self>, rng: &mut Rng) -> Card {
        if view.hand.without_lowest().is_empty() {
            return view.hand.lowest();
        }
        match policy {
            PishtiPolicy::Random => view.hand.any_of_four(rng),
            PishtiPolicy::Greedy => greedy::pishti(view, rng),
            PishtiPolicy::Safest => safest::choose(view),
            PishtiPolicy::Counter(notes) => counter::pishti::choose(notes, view),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn play_by_policies(dealt: &mut [Dealt<'_, Self>], policies: &[PishtiPolicy; MAX_SEATS]) -> u64 {
        for some in dealt.chunks_mut(LANES) {
            if policies[..2] == [PishtiPolicy::Random; 2] {
                some.iter_mut().for_each(|(state, rngs)| random::play_pishti::<Self>(state, rngs));
            } else if some.len() < FEWEST_IN_LANES {
                seat_by_seat::<Self>(some, policies);
            } else {
                play_in_lanes(some, policies);
            }
        }
        u64::from(TURNS) * dealt.len() as u64
    }

    #[inline(always)]
    fn roll_out(policy: PishtiPolicy, _searcher: (usize, &mut ()), state: &mut State, goal: &Goal, rng: &mut Rng) {
        match policy {
            PishtiPolicy::Random => random::finish_pishti(state, rng),
            _ => move_by_move::<Self>(policy, state, goal, rng),
        }
    }
}
