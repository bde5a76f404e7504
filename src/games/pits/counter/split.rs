//! Splitting the plain cards of a hand into the fewest melds.

use std::cell::Cell;

use crate::{
    cards::{Card, CardSet, EACH_RANK, rank},
    games::pits::rules::WILD,
};

/// The bits that the counts of the plain ranks take up.
const COUNT_BITS: u32 = 4 * rank::TWO as u32;
const COUNTS: u64 = (1 << COUNT_BITS) - 1;
const LOW_SINGLE: u64 = 1 << COUNT_BITS;
const MELD: u64 = 16 * LOW_SINGLE;

/// Some runs, and a single or a set of each rank that is left. Twos and jokers are kept apart.
///
/// Less is better. From the top, the word holds the number of melds, the number of singles below a
/// jack, and the complement of the counts left, so that of equal splits the one with high cards to
/// spare wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Split(u64);

impl Split {
    #[inline(always)]
    pub(crate) fn fewest(hand: CardSet) -> Self {
        let counts = (hand - WILD).rank_counts();
        let bottoms = run_bottoms(at_least(counts, 1));
        let sets = Self::of_sets(counts);
        if bottoms == 0 {
            return sets;
        }
        // Only the ranks that could be in a run matter, and the same few patterns of them recur.
        Self(sets.0 - saved_by_runs(counts & (0xf * (bottoms | bottoms << 4 | bottoms << 8))))
    }

    #[inline(always)]
    pub(super) fn without_runs(hand: CardSet) -> Self {
        Self::of_sets((hand - WILD).rank_counts())
    }

    #[inline(always)]
    fn of_sets(counts: u64) -> Self {
        let low_singles =
            at_least(counts, 1) & !at_least(counts, 2) & CardSet::below_rank(rank::JACK).0;
        Self(
            MELD * how_many(at_least(counts, 1))
                + LOW_SINGLE * how_many(low_singles)
                + (COUNTS - counts),
        )
    }

    #[inline(always)]
    pub(crate) fn melds(self) -> usize {
        (self.0 / MELD) as usize
    }

    #[inline(always)]
    pub(crate) fn runs(self) -> usize {
        self.melds() - how_many(at_least(self.set_counts(), 1)) as usize
    }

    /// The width of each rank's single or set, in that rank's four bits.
    #[inline(always)]
    pub(crate) fn set_counts(self) -> u64 {
        !self.0 & COUNTS
    }

    /// The lowest card of each rank whose set has `width` cards or more.
    #[inline(always)]
    pub(crate) fn ranks_from_width(self, width: usize) -> CardSet {
        CardSet(at_least(self.set_counts(), width.min(8) as u64))
    }

    #[inline(always)]
    pub(crate) fn ranks_of_width(self, width: usize) -> CardSet {
        self.ranks_from_width(width) - self.ranks_from_width(width + 1)
    }

    #[inline(always)]
    pub(crate) fn width_at(self, rank: u8) -> usize {
        (self.set_counts() >> (4 * rank) & 0xf) as usize
    }

    /// The rank and width of each single or set, in rising order.
    #[inline(always)]
    pub(crate) fn sets(self) -> impl Iterator<Item = (u8, usize)> {
        let ranks = self.ranks_from_width(1).into_iter().map(Card::rank_index);
        ranks.map(move |rank| (rank, self.width_at(rank)))
    }
}

/// The lowest bit of each rank whose count is `width` or more.
#[inline(always)]
fn at_least(counts: u64, width: u64) -> u64 {
    (counts + (8 - width) * EACH_RANK) >> 3 & EACH_RANK
}

/// Counts ranks by a multiplication, since a recursive function cannot count on `popcnt`.
#[inline(always)]
fn how_many(ranks: u64) -> u64 {
    ranks.wrapping_mul(EACH_RANK) >> COUNT_BITS & 0xf
}

#[inline(always)]
fn run_bottoms(ranks: u64) -> u64 {
    ranks & ranks >> 4 & ranks >> 8
}

/// How much less the best split is than that with no run. Recent answers are kept.
fn saved_by_runs(counts: u64) -> u64 {
    const BITS: u32 = 11;
    thread_local! {
        static KNOWN: [Cell<(u64, u64)>; 1 << BITS] = const { [const { Cell::new((0, 0)) }; _] };
    }
    KNOWN.with(|known| {
        let slot = &known[(counts.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - BITS)) as usize];
        if slot.get().0 != counts {
            slot.set((counts, Split::of_sets(counts).0 - best(counts, EACH_RANK).0));
        }
        slot.get().1
    })
}

/// The best split whose runs start at ranks among `bottoms`.
#[inline(always)]
fn best(counts: u64, bottoms: u64) -> Split {
    let sets = Split::of_sets(counts);
    if run_bottoms(at_least(counts, 1)) & bottoms == 0 {
        sets
    } else {
        sets.min(best_with_a_run(counts, bottoms))
    }
}

/// Takes runs out from the lowest up, so that few choices of runs are tried twice.
fn best_with_a_run(counts: u64, bottoms: u64) -> Split {
    let mut found = Split(u64::MAX);
    for width in 1..=4 {
        let ranks = at_least(counts, width);
        let starts = CardSet(run_bottoms(ranks) & bottoms);
        if starts.is_empty() {
            break;
        }
        for start in starts {
            let mut run = 0x111 << start.index();
            while run & ranks == run {
                let rest = best(counts - width * run, EACH_RANK << start.index());
                found = found.min(Split(rest.0 + MELD));
                run |= run << 4;
            }
        }
    }
    found
}
