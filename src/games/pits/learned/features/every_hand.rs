//! The features of every hand, which only the critic sees.

use super::{PLAIN_RANKS, above, from, grade, in_runs, position};
use crate::{
    cards::CardSet,
    games::pits::{
        counter::{Split, threats},
        rules::{JOKERS, SEATS, State, TWOS, WILD},
    },
    learn::Block,
};

const MELDS_BY_WILDS: Block<3> = Block::after(position::END, [SEATS, 8, 4]);
const TWOS_BY_JOKERS: Block<3> = MELDS_BY_WILDS.then([SEATS, 4, 3]);
const BEST_CARD_BY_MELDS: Block<3> = TWOS_BY_JOKERS.then([SEATS, 6, 4]);
const SET_BY_RANK: Block<3> = BEST_CARD_BY_MELDS.then([SEATS, 3, PLAIN_RANKS]);
const LOSERS_BY_WINNERS: Block<3> = SET_BY_RANK.then([SEATS, 6, 5]);
const RUN_CARDS_BY_TOP: Block<3> = LOSERS_BY_WINNERS.then([SEATS, 4, 4]);
const CAN_BEAT_BY_MELDS: Block<2> = RUN_CARDS_BY_TOP.then([SEATS, 4]);

pub(crate) const END: usize = CAN_BEAT_BY_MELDS.end();

/// The first axis of each block is the seat, counted from the mover.
#[inline(always)]
pub(crate) fn describe(state: &State, mut add: impl FnMut(usize)) {
    let in_play = state.hands.into_iter().fold(CardSet::EMPTY, |all, hand| all | hand);
    let sets_of = state.hands.map(|hand| [1, 2, 3].map(|width| (hand - WILD).ranks_with(width)));
    for (step, seat) in from(state.table.mover()).into_iter().enumerate() {
        let hand = state.hands[seat];
        if hand.is_empty() {
            continue;
        }
        let split = Split::fewest(hand);
        let wilds = (hand & WILD).len();
        let later_melds = split.melds().saturating_sub(1);
        add(MELDS_BY_WILDS.at([step, split.melds(), wilds]));
        if wilds > 0 {
            add(TWOS_BY_JOKERS.at([step, (hand & TWOS).len(), (hand & JOKERS).len()]));
        }
        add(BEST_CARD_BY_MELDS.at([
            step,
            grade(above(hand.highest().rank_index(), in_play - hand)),
            later_melds,
        ]));
        let mut winners = 0;
        let mut run_cards = hand.len() - wilds;
        for (rank, width) in split.sets() {
            add(SET_BY_RANK.at([step, width - 1, rank.into()]));
            let is_beaten_by =
                |other: usize| other != seat && above(rank, sets_of[other][width.min(3) - 1]) > 0;
            winners += usize::from(!(0..SEATS).any(is_beaten_by));
            run_cards -= width;
        }
        add(LOSERS_BY_WINNERS.at([step, split.melds() - split.runs() - winners, winners + wilds]));
        if run_cards > 0 {
            let top = in_runs(hand, split).highest().rank_index();
            add(RUN_CARDS_BY_TOP.at([step, run_cards - 3, usize::from(top) / 3]));
        }
        if state.table.beat.is_some_and(|beat| threats(beat, hand, state.table.rules) > 0) {
            add(CAN_BEAT_BY_MELDS.at([step, later_melds]));
        }
    }
}
