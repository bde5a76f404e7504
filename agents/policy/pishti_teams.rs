//! The quick policies of Pishti in partnerships. The baselines ignore their partner.

use super::{Dealt, Policies, definition, pishti::PishtiPolicy, seat_by_seat};
use crate::{
    agent::Definition,
    agents::{counter, greedy, random, safest},
    cards::Card,
    rng::Rng,
    rules::{
        MAX_SEATS, Position, View,
        pishti::{FaceDown, Pishti, TURNS},
        pishti_teams::PishtiTeams,
    },
    settings::Settings,
};

impl Policies for PishtiTeams {
    type Policy = PishtiPolicy;
    type Memo = ();
    const RANDOM: PishtiPolicy = Pishti::RANDOM;
    const GREEDY: PishtiPolicy = Pishti::GREEDY;
    const ROLLOUTS: &'static [(&'static str, PishtiPolicy)] = Pishti::ROLLOUTS;

    fn definitions() -> Vec<Definition<Self>> {
        vec![
            definition("random", 1, random::SUMMARY),
            definition("greedy", 1, greedy::SUMMARY),
            definition("safest", 1, safest::SUMMARY),
            definition("counter", 1, counter::pishti::SUMMARY).parameters(counter::pishti::parameters()),
        ]
    }

    fn policy(name: &str, parameters: &Settings) -> Option<PishtiPolicy> {
        Pishti::policy(name, parameters)
    }

    fn choices(policy: PishtiPolicy, position: &Position<'_, Self>) -> Vec<Card> {
        match policy {
            PishtiPolicy::Random => position.legal_moves(),
            PishtiPolicy::Greedy => greedy::pishti_choices(position.view.for_two()).into_iter().collect(),
            PishtiPolicy::Safest | PishtiPolicy::Counter(_) => {
                vec![Self::follow(policy, position.view, &mut Rng::new(0))]
            }
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn follow(policy: PishtiPolicy, view: View<'_, Self>, rng: &mut Rng) -> Card {
        match policy {
            _ if view.hand.without_lowest().is_empty() => view.hand.lowest(),
            PishtiPolicy::Random => view.hand.any_of_four(rng),
            PishtiPolicy::Greedy => greedy::pishti(view.for_two(), rng),
            PishtiPolicy::Safest => safest::choose(view.for_two()),
            PishtiPolicy::Counter(notes) => counter::pishti::choose_in_teams(notes, view),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn play_by_policies(dealt: &mut [Dealt<'_, Self>], policies: &[PishtiPolicy; MAX_SEATS]) -> u64 {
        let tracks_taker = |(state, _): &Dealt<'_, Self>| state.table.sides.rules.face_down == FaceDown::Taker;
        if policies[..4] != [PishtiPolicy::Random; 4] || dealt.first().is_some_and(tracks_taker) {
            return seat_by_seat::<Self>(dealt, policies);
        }
        dealt.iter_mut().for_each(|(state, rngs)| random::play_pishti::<Self>(state, rngs));
        u64::from(TURNS) * dealt.len() as u64
    }
}
