//! The quick policies of Pishti. In partnerships, the baselines ignore their partner.

use super::{
    counter, greedy, random,
    rules::{
        FaceDown, PishtiFor, TURNS,
        lanes::{self, Hands, LANES},
    },
    safest,
};
use crate::{
    agent::{Dealt, Definition, Policies, play_seat_by_seat},
    cards::Card,
    cpu::{apply, multiversioned},
    game::{Game, Position, View},
    rng::{Rng, SmallDraws},
};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum PishtiPolicy {
    Random,
    Greedy,
    Safest,
    Counter(counter::Notes),
}

pub(super) fn definitions<const SEATS: usize>() -> [Definition<PishtiFor<SEATS>>; 4] {
    let counter = Definition::following("counter", 1, counter::SUMMARY, |given| {
        PishtiPolicy::Counter(counter::Notes::new(given))
    });
    [
        Definition::following("random", 1, crate::agents::random::SUMMARY, |_| {
            PishtiPolicy::Random
        }),
        Definition::following("greedy", 1, greedy::SUMMARY, |_| PishtiPolicy::Greedy),
        Definition::following("safest", 1, safest::SUMMARY, |_| PishtiPolicy::Safest),
        counter.parameters(counter::parameters()),
    ]
}

/// For fewer hands than this, lanes are slower than one hand at a time.
const FEWEST_IN_LANES: usize = 6;

/// Plays up to [`LANES`] hands of two, with the very moves and draws of [`Policies::follow`].
#[apply(multiversioned)]
fn play_in_lanes<const SEATS: usize>(
    dealt: &mut [Dealt<'_, PishtiFor<SEATS>>],
    policies: &[PishtiPolicy],
) {
    portably_in_lanes(dealt, policies);
}

#[inline(always)]
fn portably_in_lanes<const SEATS: usize>(
    dealt: &mut [Dealt<'_, PishtiFor<SEATS>>],
    policies: &[PishtiPolicy],
) {
    let mut hands = Hands::new(dealt[0].0.table);
    hands.deal(dealt.iter().map(|(state, _)| &**state));
    let mut draws: [Option<SmallDraws<LANES>>; 2] = [None, None];
    while hands.clock().turn < TURNS {
        let seat = hands.clock().mover();
        let cards = match policies[seat] {
            _ if hands.clock().hand_sizes()[0] == 1 => lanes::lowest(hands.held()),
            PishtiPolicy::Safest => safest::choose_in_lanes(&hands),
            PishtiPolicy::Counter(notes) => counter::choose_in_lanes(notes, &hands),
            policy => {
                let is_greedy = policy == PishtiPolicy::Greedy;
                let choices =
                    if is_greedy { &greedy::choices_in_lanes(&hands) } else { hands.held() };
                let draws = draws[seat].get_or_insert_with(|| SmallDraws::of(streams(dealt, seat)));
                lanes::any(
                    choices,
                    #[inline(always)]
                    |bounds| draws.below(bounds, streams(dealt, seat)),
                )
            }
        };
        hands.play(&cards);
    }
    for (seat, draws) in draws.iter().enumerate() {
        draws.iter().for_each(|draws| draws.put_back(streams(dealt, seat)));
    }
    hands.finish(dealt.iter_mut().map(|(state, _)| &mut **state));
}

#[inline(always)]
fn streams<'a, const SEATS: usize>(
    dealt: &'a mut [Dealt<'_, PishtiFor<SEATS>>],
    seat: usize,
) -> impl Iterator<Item = &'a mut Rng> {
    dealt.iter_mut().map(move |(_, rngs)| &mut rngs[seat])
}

impl<const SEATS: usize> Policies for PishtiFor<SEATS> {
    type Policy = PishtiPolicy;
    const LANES: usize = LANES;

    #[inline(always)]
    fn follow(policy: PishtiPolicy, view: View<'_, Self>, rng: &mut Rng) -> Card {
        match policy {
            _ if view.hand.without_lowest().is_empty() => view.hand.lowest(),
            PishtiPolicy::Random => Self::random_move(view, rng),
            PishtiPolicy::Greedy => greedy::choose(view.for_two(), rng),
            PishtiPolicy::Safest => safest::choose(view.for_two()),
            PishtiPolicy::Counter(notes) => counter::choose(notes, view),
        }
    }

    fn choices(policy: PishtiPolicy, position: &Position<'_, Self>) -> Vec<Card> {
        match policy {
            PishtiPolicy::Random => position.legal_moves(),
            PishtiPolicy::Greedy => greedy::choices(position.view.for_two()).into_iter().collect(),
            PishtiPolicy::Safest | PishtiPolicy::Counter(_) => {
                vec![Self::follow(policy, position.view, &mut Rng::new(0))]
            }
        }
    }

    #[inline(always)]
    fn play_hands(dealt: &mut [Dealt<'_, Self>], policies: &[PishtiPolicy]) -> u64 {
        let is_random = policies.iter().all(|&policy| policy == PishtiPolicy::Random);
        for some in dealt.chunks_mut(LANES) {
            if is_random && (SEATS == 2 || some[0].0.table.rules.face_down != FaceDown::Taker) {
                for (state, rngs) in some {
                    random::play_hand(state, rngs);
                }
            } else if const { SEATS == 2 } && some.len() >= FEWEST_IN_LANES {
                play_in_lanes::<SEATS>(some, policies);
            } else {
                play_seat_by_seat::<Self>(some, policies);
            }
        }
        u64::from(TURNS) * dealt.len() as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{game::Match, games::pishti::Pishti};

    #[test]
    fn the_portable_lanes_play_as_the_vector_ones() {
        let counter = PishtiPolicy::Counter(counter::Notes::ALL);
        for policies in
            [[PishtiPolicy::Random, counter], [PishtiPolicy::Safest, PishtiPolicy::Greedy]]
        {
            let ends = [play_in_lanes::<2>, portably_in_lanes::<2>].map(|play| {
                let deal = |deal| {
                    (
                        Match::<Pishti>::hand(1, deal).world().state,
                        std::array::from_fn(|_| Rng::new(deal)),
                    )
                };
                let mut hands: Vec<_> = (0..LANES as u64).map(deal).collect();
                play(
                    &mut Vec::from_iter(hands.iter_mut().map(|(state, rngs)| (state, rngs))),
                    &policies,
                );
                Vec::from_iter(hands.into_iter().map(|(state, _)| state.table))
            });
            assert!(ends[0] == ends[1] && ends[0].iter().all(|table| table.turn == TURNS));
        }
    }
}
