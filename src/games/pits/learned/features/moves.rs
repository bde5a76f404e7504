//! The features of a move.

use super::{
    GRADES, RANKS, RIVALS, SHAPES, above, grade,
    hand::{self, Left},
    rivals, shape, still_to_answer,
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
pub(crate) struct Mover<'a> {
    view: View<'a, Pits>,
    split: Split,
    /// The cards of each rival, in the order of their turns.
    counts: [u8; RIVALS],
    shortest: usize,
}

impl<'a> Mover<'a> {
    #[inline(always)]
    pub(crate) fn new(view: View<'a, Pits>) -> Self {
        let counts = rivals(view.table.mover()).map(|seat| view.table.counts[seat]);
        let shortest = counts.into_iter().filter(|&cards| cards > 0).min().unwrap_or(1).into();
        Self { view, split: Split::fewest(view.hand), counts, shortest }
    }

    /// Describes a move, and the hand that it leaves.
    #[inline(always)]
    pub(crate) fn describe(&self, mv: Move, mut add: impl FnMut(usize)) {
        let Self { view, shortest, .. } = *self;
        let hand = match mv {
            Move::Pass => view.hand,
            Move::Take(card) => view.hand | CardSet::of(card),
            Move::Give(card) => view.hand.without(card),
            Move::Play(meld) => view.hand - meld.cards,
        };
        let split = if mv == Move::Pass { self.split } else { Split::fewest(hand) };
        let mut left = Left { hand, split, unseen: view.unseen(), shortest, threats: None };
        match (mv, view.table.beat) {
            (Move::Pass, Some(beat)) => self.describe_pass(beat, &mut add),
            (Move::Give(card), _) => add(GIVEN_BY_RANK.at([card.rank_index().into()])),
            (Move::Play(meld), _) => {
                left.threats = Some(self.describe_meld(meld, &mut add));
                self.describe_cost(meld, left, &mut add);
            }
            _ => {}
        }
        left.describe(&mut add);
    }

    #[inline(always)]
    fn describe_pass(&self, beat: Meld, add: &mut impl FnMut(usize)) {
        let table = self.view.table;
        let later_melds = self.split.melds().saturating_sub(1);
        let owner = usize::from(table.owner);
        add(TO_ANSWER_BY_THREATS
            .at([still_to_answer(table), grade(threats(beat, self.view.unseen(), table.rules))]));
        add(OWNER_BY_CARDS
            .at([(owner + RIVALS - table.mover()) % SEATS, table.counts[owner].into()]));
        add(PASSED_SIZE_BY_MELDS_BY_SHORTEST.at([
            beat.cards.len() - 1,
            later_melds,
            (self.shortest - 1) / 2,
        ]));
    }

    /// Returns the grade of the threats to it.
    #[inline(always)]
    fn describe_meld(&self, meld: Meld, add: &mut impl FnMut(usize)) -> usize {
        let table = self.view.table;
        let counts = self.counts.map(usize::from);
        let size = meld.cards.len();
        let reply = usize::from(table.beat.is_some());
        let longest = counts.into_iter().fold(0, usize::max);
        let next = counts.into_iter().find(|&cards| cards > 0).unwrap_or(1);
        let threats =
            if longest >= size { grade(threats(meld, self.view.unseen(), table.rules)) } else { 0 };
        add(SHAPE_BY_TOP.at([shape(meld), meld.top().into()]));
        add(REPLY_BY_SHAPE_BY_THREATS.at([reply, shape(meld), threats]));
        add(SIZE_BY_THREATS_BY_NEXT_CARDS.at([size - 1, threats.div_ceil(4), next - 1]));
        if size > 1 {
            let kind = if meld.length() > 1 { 2 } else { usize::from(size > 2) };
            add(SIZE_BY_NATURAL.at([size - 2, meld.is_natural().into()]));
            add(SHAPE_BY_THREATS_BY_LONGEST.at([kind, threats, longest.saturating_sub(size) / 2]));
        }
        if let Some(rival) = counts.iter().position(|&cards| cards == size) {
            add(EXIT_BY_REPLY_BY_THREATS.at([rival, reply, threats.div_ceil(3)]));
        }
        threats
    }

    #[inline(always)]
    fn describe_cost(&self, meld: Meld, left: Left, add: &mut impl FnMut(usize)) {
        let reply = usize::from(self.view.table.beat.is_some());
        let melds = left.split.melds();
        let width = usize::from(meld.width());
        let spent = (meld.cards & WILD).len();
        if spent > 0 {
            add(WILDS_SPENT_BY_KEPT_BY_MELDS.at([spent - 1, (left.hand & WILD).len(), melds]));
        }
        let broken = (melds + 1).saturating_sub(self.split.melds());
        add(REPLY_BY_BROKEN_BY_MELDS.at([reply, broken, melds.saturating_sub(1)]));
        if meld.length() > 1 {
            return;
        }
        if width <= 3 {
            let mut alike = [0; 2];
            for (rank, other_width) in left.split.sets() {
                alike[usize::from(rank >= meld.top())] += usize::from(other_width == width);
            }
            add(REPLY_BY_WIDTH_BY_LOWER_BY_HIGHER.at([reply, width - 1, alike[0], alike[1]]));
        }
        // The best set of this width that is left may win the trick back.
        let higher = meld.outranked_by(left.hand & left.hand.ranks_with(meld.width().min(5)));
        if width > 1 && !higher.is_empty() {
            add(SHAPE_BY_FOLLOW_UP.at([
                shape(meld) - 1,
                grade(above(higher.highest().rank_index(), left.unseen)) / 2,
            ]));
        }
    }
}
