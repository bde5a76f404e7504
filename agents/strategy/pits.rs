//! The quick policies of Pits.

use super::Strategy;
use crate::{
    agents::{counter, greedy},
    game::View,
    games::pits::{self, Pits},
    rng::Rng,
};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum PitsPolicy {
    Random,
    Greedy,
    Counter(counter::pits::Ideas),
}

impl Strategy for Pits {
    type Policy = PitsPolicy;
    const RANDOM: PitsPolicy = PitsPolicy::Random;
    const GREEDY: PitsPolicy = PitsPolicy::Greedy;
    const ROLLOUTS: &'static [(&'static str, PitsPolicy)] = &[
        ("greedy", PitsPolicy::Greedy),
        ("random", PitsPolicy::Random),
        ("counter", PitsPolicy::Counter(counter::pits::Ideas::ALL)),
    ];
    const EXPLORATION: f64 = 1.5;

    #[inline(always)]
    fn follow(policy: PitsPolicy, view: View<'_, Self>, rng: &mut Rng) -> pits::Move {
        match policy {
            PitsPolicy::Random => pits::random_move(view, rng),
            PitsPolicy::Greedy => greedy::pits(view, rng),
            PitsPolicy::Counter(ideas) => counter::pits::choose(ideas, view),
        }
    }
}
