//! What Pishti gives to generic search.

use super::{Pishti, kernel, kind, one_of_each_kind};
use crate::{
    cards::Card,
    rng::Rng,
    rules::{Candidate, Goal, Pace, Paced, Searchable, ValueSum, View},
};

impl Paced for Pishti {
    const PACE: Pace = Pace { gain: 11.0, spread: 7.0 };
    /// The most likely, given the winners of games between two `counter`s.
    const FITTED_PACE: Pace = Pace { gain: 8.0, spread: 10.0 };
    const REACH: u32 = 40;
}

impl Searchable for Pishti {
    #[inline(always)]
    fn candidates(view: View<'_, Self>, list: &mut Vec<Candidate<Card>>) {
        list.clear();
        for card in one_of_each_kind(view.hand) {
            list.push(Candidate { key: kind(card).into(), mv: card });
        }
    }

    fn representative(view: View<'_, Self>, mv: Card) -> Option<Card> {
        one_of_each_kind(view.hand).into_iter().find(|&card| kind(card) == kind(mv))
    }

    fn random_rollouts(
        view: View<'_, Self>,
        candidates: &[Candidate<Card>],
        worlds: usize,
        goal: &Goal,
        rng: &mut Rng,
    ) -> Option<Vec<ValueSum>> {
        Some(kernel::rollouts(view, candidates, worlds, goal, rng))
    }
}
