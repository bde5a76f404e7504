//! What the networks are told: the position, the move and the hand that it leaves, and for the
//! critic every hand.
//!
//! Many features cross two or three facts, since a small network is slow to find such crosses by
//! itself.

pub(super) mod every_hand;
mod hand;
pub(super) mod moves;
pub(super) mod position;
mod sets;
mod tally;

use crate::{
    cards::{CardSet, rank},
    games::pits::{
        counter::Split,
        rules::{Meld, SEATS, Table, WILD},
    },
};

const RIVALS: usize = SEATS - 1;
const SHAPES: usize = 7;
const RANKS: usize = rank::JOKER as usize + 1;
const PLAIN_RANKS: usize = rank::TWO as usize;
const GRADES: usize = 10;

/// The features of a position or of a move.
pub(super) struct List {
    features: [u16; Self::ROOM],
    len: usize,
}

impl List {
    /// More than a hand of twelve cards can fill.
    const ROOM: usize = 128;
    pub(super) const EMPTY: Self = Self { features: [0; Self::ROOM], len: 0 };

    #[inline(always)]
    fn add(&mut self, feature: usize) {
        self.add_if(true, feature);
    }

    /// It does not branch, since most conditions on cards are hard to predict.
    #[inline(always)]
    fn add_if(&mut self, is_on: bool, feature: usize) {
        self.features[self.len % Self::ROOM] = feature as u16;
        self.len += usize::from(is_on);
    }

    #[inline(always)]
    pub(super) fn take(&mut self) -> &[u16] {
        &self.features[..std::mem::take(&mut self.len)]
    }
}

/// A count of cards, on a scale that is finest near zero.
#[inline(always)]
fn grade(count: usize) -> usize {
    const GRADE: [u8; 22] = [0, 1, 2, 3, 4, 4, 5, 5, 6, 6, 6, 7, 7, 7, 7, 8, 8, 8, 8, 8, 8, 9];
    GRADE[count.min(GRADE.len() - 1)].into()
}

/// How many of `cards` have a higher rank.
#[inline(always)]
fn above(rank: u8, cards: CardSet) -> usize {
    (cards - CardSet::below_rank(rank + 1)).len()
}

/// A single, a pair, three of a kind, a wider set, a run of three singles, a longer one, or a run
/// of sets.
#[inline(always)]
fn shape(meld: Meld) -> usize {
    let of_run = if meld.width() == 1 { 4 + u8::from(meld.length() > 3) } else { 6 };
    usize::from(if meld.length() == 1 { meld.width().min(4) - 1 } else { of_run })
}

/// Every seat in the order of their turns, from `seat` on.
#[inline(always)]
fn from(seat: usize) -> [usize; SEATS] {
    const ROUND: [usize; 2 * SEATS - 1] = [0, 1, 2, 3, 4, 0, 1, 2, 3];
    std::array::from_fn(|step| ROUND[seat + step])
}

#[inline(always)]
fn rivals(seat: usize) -> [usize; RIVALS] {
    let [_, rivals @ ..] = from(seat);
    rivals
}

/// How many higher ranks of `cards` make a set of `width` with no wild card.
#[inline(always)]
fn sets_above(rank: u8, width: usize, cards: CardSet) -> usize {
    above(rank, (cards - WILD).ranks_with(width as u8)) / 4
}

/// The rivals who may still beat the meld on the table, if the seat to move passes.
#[inline(always)]
fn still_to_answer(table: &Table) -> usize {
    (table.holding & !table.passed & !(1 << table.owner)).count_ones() as usize - 1
}

/// The plain cards of `hand` that `split` puts in runs, as a count for each rank.
#[inline(always)]
fn in_runs(hand: CardSet, split: Split) -> CardSet {
    CardSet((hand - WILD).rank_counts() - split.set_counts())
}
