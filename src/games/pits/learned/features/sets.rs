//! The features of a hand's singles and sets, which each move lists only where it changes them.

use super::{
    GRADES, List, PLAIN_RANKS, above, grade,
    hand::{SET_BY_HIGHER_SETS, SET_BY_HIGHER_UNSEEN, SET_BY_RANK, SET_BY_TENTHS_HIGHER},
    sets_above,
    tally::Tally,
};
use crate::{
    cards::CardSet,
    games::pits::{counter::Split, rules::WILD},
    learn::LACKING,
};

/// A single or a set.
#[derive(Clone, Copy, Default)]
struct Set {
    features: [u16; 4],
    are_on: [bool; 4],
    tally: Tally,
}

impl Set {
    #[inline(always)]
    fn new(rank: u8, width: usize, unseen: CardSet) -> Self {
        let higher = above(rank, unseen);
        let higher_sets = sets_above(rank, width, unseen);
        let tenths = (10 * higher as u32 / unseen.len().max(1) as u32) as usize;
        let features = [
            (true, SET_BY_RANK.at([width - 1, rank.into()])),
            (grade(higher) < GRADES - 1, SET_BY_HIGHER_UNSEEN.at([width - 1, grade(higher)])),
            (width <= 2, SET_BY_TENTHS_HIGHER.at([width - 1, tenths])),
            (width > 1, SET_BY_HIGHER_SETS.at([width.saturating_sub(2), higher_sets])),
        ];
        let naturals_needed = width.saturating_sub((unseen & WILD).len());
        let is_sure = (naturals_needed > 0) & (sets_above(rank, naturals_needed, unseen) == 0);
        let wins = higher_sets <= usize::from(width > 1);
        let burden = 2 * tenths as u32 / (width as u32 + 1);
        let tally = Tally::of_set(width as u8, wins, is_sure, burden as u8);
        Self { features: features.map(|it| it.1 as u16), are_on: features.map(|it| it.0), tally }
    }

    #[inline(always)]
    fn describe(&self, mark: u16, list: &mut List) {
        for place in 0..4 {
            list.add_if(self.are_on[place], (self.features[place] | mark).into());
        }
    }
}

/// Those of the mover's whole hand.
pub(super) struct Sets {
    split: Split,
    unseen: CardSet,
    by_rank: [Set; PLAIN_RANKS],
    tally: Tally,
}

impl Sets {
    #[inline(always)]
    pub(super) fn new(split: Split, unseen: CardSet, list: &mut List) -> Self {
        let mut sets = Self { split, unseen, by_rank: Default::default(), tally: Tally(0) };
        for (rank, width) in split.sets() {
            let set = Set::new(rank, width, unseen);
            set.describe(0, list);
            sets.tally.0 += set.tally.0;
            sets.by_rank[usize::from(rank)] = set;
        }
        sets
    }

    /// Lists how the sets of `split` differ, and returns their tally.
    #[inline(always)]
    pub(super) fn describe_change(&self, split: Split, list: &mut List) -> Tally {
        let changed = CardSet(self.split.set_counts() ^ split.set_counts()).ranks_with(1);
        let mut tally = self.tally;
        for card in changed & self.split.ranks_from_width(1) {
            let gone = &self.by_rank[usize::from(card.rank_index())];
            gone.describe(LACKING, list);
            tally.0 -= gone.tally.0;
        }
        for card in changed & split.ranks_from_width(1) {
            let new = Set::new(card.rank_index(), split.width_at(card.rank_index()), self.unseen);
            new.describe(0, list);
            tally.0 += new.tally.0;
        }
        tally
    }
}
