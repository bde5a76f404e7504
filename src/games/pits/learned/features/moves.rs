//! The features of a move.

use super::{
    GRADES, List, RANKS, RIVALS, SHAPES, above, grade,
    hand::{self, Left},
    rivals,
    sets::Sets,
    shape, still_to_answer,
};
use crate::{
    cards::CardSet,
    game::View,
    games::pits::{
        counter::{Split, threats},
        rules::{Meld, Move, Pits, SEATS, WILD},
    },
    learn::Block,
};

const GIVEN_BY_RANK: Block<1> = Block::after(hand::END, [RANKS]);
// A pass.
const TO_ANSWER_BY_THREATS: Block<2> = GIVEN_BY_RANK.then([RIVALS, GRADES]);
const OWNER_BY_CARDS: Block<2> = TO_ANSWER_BY_THREATS.then([RIVALS, 8]);
const PASSED_SIZE_BY_MELDS_BY_SHORTEST: Block<3> = OWNER_BY_CARDS.then([3, 6, 4]);
// A meld, and who could beat it.
const SHAPE_BY_TOP: Block<2> = PASSED_SIZE_BY_MELDS_BY_SHORTEST.then([SHAPES, RANKS]);
const SIZE_BY_NATURAL: Block<2> = SHAPE_BY_TOP.then([6, 2]);
const REPLY_BY_SHAPE_BY_THREATS: Block<3> = SIZE_BY_NATURAL.then([2, SHAPES, GRADES]);
const EXIT_BY_REPLY_BY_THREATS: Block<3> = REPLY_BY_SHAPE_BY_THREATS.then([RIVALS, 2, 4]);
const SIZE_BY_THREATS_BY_NEXT_CARDS: Block<3> = EXIT_BY_REPLY_BY_THREATS.then([3, 3, 6]);
const SHAPE_BY_THREATS_BY_LONGEST: Block<3> = SIZE_BY_THREATS_BY_NEXT_CARDS.then([3, 6, 5]);
// What it does to the hand.
const SHAPE_BY_FOLLOW_UP: Block<2> = SHAPE_BY_THREATS_BY_LONGEST.then([3, 6]);
const WILDS_SPENT_BY_KEPT_BY_MELDS: Block<3> = SHAPE_BY_FOLLOW_UP.then([2, 3, 6]);
const REPLY_BY_BROKEN_BY_MELDS: Block<3> = WILDS_SPENT_BY_KEPT_BY_MELDS.then([2, 4, 5]);
const REPLY_BY_WIDTH_BY_LOWER_BY_HIGHER: Block<4> = REPLY_BY_BROKEN_BY_MELDS.then([2, 3, 3, 4]);

pub(crate) const END: usize = REPLY_BY_WIDTH_BY_LOWER_BY_HIGHER.end();

/// What is the same for every move of a position.
pub(in super::super) struct Mover<'a> {
    view: View<'a, Pits>,
    split: Split,
    sets: Sets,
    /// The cards of each rival, in the order of their turns.
    counts: [u8; RIVALS],
    /// The fewest cards of a rival who has any, the most, and those of the next to move.
    shortest: usize,
    longest: usize,
    next: usize,
}

impl<'a> Mover<'a> {
    /// Lists the features of the whole hand's sets as `usual`, since a move changes few of them.
    #[inline(always)]
    pub(crate) fn new(view: View<'a, Pits>, split: Split, usual: &mut List) -> Self {
        let counts = rivals(view.table.mover()).map(|seat| view.table.counts[seat]);
        let shortest =
            counts.into_iter().fold(u8::MAX, |least, cards| least.min(cards.wrapping_sub(1)));
        let shortest = usize::from(shortest) + 1;
        let longest = counts.into_iter().fold(0, u8::max).into();
        let next = counts[first_seat(counts.map(|cards| cards > 0)) % RIVALS].into();
        Self {
            view,
            split,
            sets: Sets::new(split, view.unseen(), usual),
            counts,
            shortest,
            longest,
            next,
        }
    }

    /// Describes a move, and the hand that it leaves.
    #[inline(always)]
    pub(crate) fn describe(&self, mv: Move, list: &mut List) {
        let Self { view, shortest, .. } = *self;
        let hand = match mv {
            Move::Pass => view.hand,
            Move::Take(card) => view.hand | CardSet::of(card),
            Move::Give(card) => view.hand.without(card),
            Move::Play(meld) => view.hand - meld.cards,
        };
        let split = Split::fewest(hand);
        let tally = self.sets.describe_change(split, list);
        let mut left = Left { hand, split, tally, unseen: view.unseen(), shortest, threats: None };
        match (mv, view.table.beat) {
            (Move::Pass, Some(beat)) => self.describe_pass(beat, list),
            (Move::Give(card), _) => list.add(GIVEN_BY_RANK.at([card.rank_index().into()])),
            (Move::Play(meld), _) => {
                left.threats = Some(self.describe_meld(meld, list));
                self.describe_cost(meld, left, list);
            }
            _ => {}
        }
        left.describe(list);
    }

    #[inline(always)]
    fn describe_pass(&self, beat: Meld, list: &mut List) {
        let table = self.view.table;
        let later_melds = self.split.melds().saturating_sub(1);
        let owner = usize::from(table.owner);
        list.add(
            TO_ANSWER_BY_THREATS.at([
                still_to_answer(table),
                grade(threats(beat, self.view.unseen(), table.rules)),
            ]),
        );
        list.add(
            OWNER_BY_CARDS
                .at([(owner + RIVALS - table.mover()) % SEATS, table.counts[owner].into()]),
        );
        list.add(PASSED_SIZE_BY_MELDS_BY_SHORTEST.at([
            beat.cards.len() - 1,
            later_melds,
            (self.shortest - 1) / 2,
        ]));
    }

    /// Returns the grade of the threats to it.
    #[inline(always)]
    fn describe_meld(&self, meld: Meld, list: &mut List) -> usize {
        let table = self.view.table;
        let Self { longest, next, .. } = *self;
        let size = meld.cards.len();
        let reply = usize::from(table.beat.is_some());
        let threats =
            if longest >= size { grade(threats(meld, self.view.unseen(), table.rules)) } else { 0 };
        list.add(SHAPE_BY_TOP.at([shape(meld), meld.top().into()]));
        list.add(REPLY_BY_SHAPE_BY_THREATS.at([reply, shape(meld), threats]));
        list.add(SIZE_BY_THREATS_BY_NEXT_CARDS.at([size - 1, threats.div_ceil(4), next - 1]));
        let kind = if meld.length() > 1 { 2 } else { usize::from(size > 2) };
        let spare = longest.saturating_sub(size) / 2;
        list.add_if(
            size > 1,
            SIZE_BY_NATURAL.at([size.saturating_sub(2), meld.is_natural().into()]),
        );
        list.add_if(size > 1, SHAPE_BY_THREATS_BY_LONGEST.at([kind, threats, spare]));
        let exit = first_seat(self.counts.map(|cards| usize::from(cards) == size));
        list.add_if(exit < RIVALS, EXIT_BY_REPLY_BY_THREATS.at([exit, reply, threats.div_ceil(3)]));
        threats
    }

    #[inline(always)]
    fn describe_cost(&self, meld: Meld, left: Left, list: &mut List) {
        let reply = usize::from(self.view.table.beat.is_some());
        let melds = left.split.melds();
        let width = usize::from(meld.width());
        let spent = (meld.cards & WILD).len();
        let kept = (left.hand & WILD).len();
        list.add_if(
            spent > 0,
            WILDS_SPENT_BY_KEPT_BY_MELDS.at([spent.saturating_sub(1), kept, melds]),
        );
        let broken = (melds + 1).saturating_sub(self.split.melds());
        list.add(REPLY_BY_BROKEN_BY_MELDS.at([reply, broken, melds.saturating_sub(1)]));
        if meld.length() > 1 {
            return;
        }
        let alike = left.split.ranks_of_width(width);
        let lower = (alike & CardSet::below_rank(meld.top())).len();
        let place = [reply, width - 1, lower, alike.len() - lower];
        list.add_if(width <= 3, REPLY_BY_WIDTH_BY_LOWER_BY_HIGHER.at(place));
        // The best set of this width that is left may win the trick back.
        let higher = meld.outranked_by(left.hand & left.hand.ranks_with(meld.width().min(5)));
        if width > 1 && !higher.is_empty() {
            list.add(SHAPE_BY_FOLLOW_UP.at([
                shape(meld) - 1,
                grade(above(higher.highest().rank_index(), left.unseen)) / 2,
            ]));
        }
    }
}

/// The first rival of whom a thing holds, or [`RIVALS`].
#[inline(always)]
fn first_seat(holds: [bool; RIVALS]) -> usize {
    u32::from_le_bytes(holds.map(u8::from)).trailing_zeros() as usize / 8
}
