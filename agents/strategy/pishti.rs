//! The quick policies of Pishti.

use super::{Strategy, move_by_move};
use crate::{
    agents::{counter, greedy, random, safest},
    cards::Card,
    game::{Goal, View},
    games::pishti::{Pishti, State},
    rng::Rng,
};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum PishtiPolicy {
    Random,
    Greedy,
    Safest,
    Counter(counter::pishti::Notes),
}

impl Strategy for Pishti {
    type Policy = PishtiPolicy;
    const RANDOM: PishtiPolicy = PishtiPolicy::Random;
    const GREEDY: PishtiPolicy = PishtiPolicy::Greedy;
    const ROLLOUTS: &'static [(&'static str, PishtiPolicy)] = &[
        ("random", PishtiPolicy::Random),
        ("greedy", PishtiPolicy::Greedy),
        ("safest", PishtiPolicy::Safest),
        ("counter", PishtiPolicy::Counter(counter::pishti::Notes::ALL)),
    ];
    const EXPLORATION: f64 = 20.0;

    #[inline(always)]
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

    #[inline(always)]
    fn roll_out(policy: PishtiPolicy, state: &mut State, goal: &Goal, rng: &mut Rng) {
        match policy {
            PishtiPolicy::Random => random::finish_pishti(state, rng),
            _ => move_by_move::<Self>(policy, state, goal, rng),
        }
    }
}
