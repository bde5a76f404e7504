//! Families of melds that can be counted, and indexed, without being listed.

use super::{
    Meld,
    meld::{JOKERS, TWOS, WILD, Wilds},
};
use crate::cards::{CardSet, EACH_RANK, rank};

/// Binomial coefficients. The room for any four bits spares a bounds check.
const CHOOSE: [[u16; 16]; 16] = {
    let mut table = [[0; 16]; 16];
    table[0][0] = 1;
    let mut cell = 16;
    while cell < 16 * 16 {
        let n = cell / 16;
        let k = cell % 16;
        table[n][k] = table[n - 1][k] + if k > 0 { table[n - 1][k - 1] } else { 0 };
        cell += 1;
    }
    table
};

#[inline(always)]
fn choose(n: usize, k: usize) -> usize {
    CHOOSE[n % 16][k % 16].into()
}

/// The subset of `size` of at most six `cards` that has number `index`.
#[inline(always)]
fn subset(mut cards: CardSet, mut size: usize, mut index: usize) -> CardSet {
    let mut chosen = CardSet::EMPTY;
    while size > 0 {
        let rest = cards.without_lowest();
        let with_lowest = choose(rest.len(), size - 1);
        if index < with_lowest {
            chosen |= cards - rest;
            size -= 1;
        } else {
            index -= with_lowest;
        }
        cards = rest;
    }
    chosen
}

/// A polynomial whose coefficient of `x^d` counts ways to fill some ranks with `d` places left to
/// wild cards. Each has nine bits, enough for the subsets of eleven cards, so one multiplication of
/// words multiplies two polynomials up to `x^6`. Only runs are counted so, and with their fillings
/// by wild cards alone, so `wilds=any` raises no coefficient.
#[derive(Clone, Copy)]
struct Ways(u64);

impl Ways {
    /// Filling `width` places from `held` cards. With `width == held` it is `(1 + x)^held`.
    #[inline(always)]
    fn of(held: usize, width: usize) -> Self {
        const TABLE: [[u64; 8]; 8] = {
            let mut table = [[0; 8]; 8];
            let mut cell = 0;
            while cell < 7 * 7 * 7 {
                let held = cell / 49;
                let width = cell / 7 % 7;
                let gaps = cell % 7;
                if gaps <= width {
                    table[held][width] += (CHOOSE[held][width - gaps] as u64) << (9 * gaps);
                }
                cell += 1;
            }
            table
        };
        Self(TABLE[held % 8][width % 8])
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        Self(self.0.wrapping_mul(other.0))
    }

    #[inline(always)]
    fn coefficient(self, power: usize) -> usize {
        (self.0 >> (9 * power) & 0x1ff) as usize
    }
}

/// The ways to fill one declared shape and top rank.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Family {
    /// The cards that may stand for themselves.
    pub(crate) naturals: CardSet,
    /// The cards that may fill any place.
    pub(crate) wilds: CardSet,
    pub(crate) width: u8,
    pub(crate) length: u8,
    pub(crate) top: u8,
    /// Whether some card must stand for itself.
    pub(crate) needs_natural: bool,
}

/// A card of each rank that `hand` has a set of.
#[inline(always)]
pub(super) fn set_ranks(hand: CardSet, wilds: Wilds) -> CardSet {
    if wilds == Wilds::Any && !(hand & WILD).is_empty() {
        CardSet(EACH_RANK)
    } else {
        hand.one_of_each_rank()
    }
}

impl Family {
    /// The sets of one rank and width that `hand` can make.
    #[inline(always)]
    pub(crate) fn sets(hand: CardSet, top: u8, width: u8, wilds: Wilds) -> Self {
        let barred = match wilds {
            Wilds::Unused => WILD,
            Wilds::Lower => CardSet::below_rank(top + 1),
            Wilds::Any => CardSet::of_rank(top),
        };
        let naturals = hand & CardSet::of_rank(top);
        let needs_natural = wilds != Wilds::Any;
        Self { naturals, wilds: (hand & WILD) - barred, width, length: 1, top, needs_natural }
    }

    #[inline(always)]
    pub(crate) fn ranks(&self) -> std::ops::Range<u8> {
        self.top + 1 - self.length..self.top + 1
    }

    #[inline(always)]
    pub(crate) fn count(&self) -> usize {
        let width = usize::from(self.width);
        let wilds = self.wilds.len();
        if self.length == 1 {
            // Every choice of cards, less any that lack a natural one and need it.
            return choose(self.naturals.len() + wilds, width)
                - usize::from(self.needs_natural) * choose(wilds, width);
        }
        self.ways_from(self.ranks().start).coefficient(wilds)
    }

    /// Times `(1 + x)^wilds`, the coefficient of `x^wilds` counts the choices of wild cards too.
    #[inline(always)]
    fn ways_from(&self, first: u8) -> Ways {
        let mut ways = Ways::of(self.wilds.len(), self.wilds.len());
        for rank in first..self.top + 1 {
            ways = ways.times(Ways::of(self.naturals.count_of(rank), self.width.into()));
        }
        ways
    }

    /// The meld with a number below [`Self::count`], or `None` for the one filling of a run in
    /// which no card would stand for itself, where one must.
    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> Option<Meld> {
        if self.length == 1 {
            return Some(Meld::set_of(self.set_cards(index), self.top));
        }
        let cards = self.run_cards(index);
        let stands_for_itself = !(cards - WILD).is_empty() || self.top == rank::TWO;
        (stands_for_itself || !self.needs_natural)
            .then(|| Meld::run(cards, self.width, self.length, self.top))
    }

    #[inline(always)]
    fn set_cards(&self, mut index: usize) -> CardSet {
        let width = usize::from(self.width);
        let mut used = self.naturals.len().min(width);
        loop {
            let wild_ways = choose(self.wilds.len(), width - used);
            let ways = choose(self.naturals.len(), used) * wild_ways;
            if index < ways {
                return subset(self.naturals, used, index / wild_ways)
                    | subset(self.wilds, width - used, index % wild_ways);
            }
            index -= ways;
            used -= 1;
        }
    }

    #[inline(always)]
    fn run_cards(&self, mut index: usize) -> CardSet {
        let width = usize::from(self.width);
        let mut spare = self.wilds.len();
        let mut cards = CardSet::EMPTY;
        for rank in self.ranks() {
            let held = self.naturals & CardSet::of_rank(rank);
            let later = self.ways_from(rank + 1);
            let mut used = held.len().min(width);
            loop {
                let later_ways = later.coefficient(spare - (width - used));
                let ways = choose(held.len(), used) * later_ways;
                if index < ways {
                    cards |= subset(held, used, index / later_ways);
                    index %= later_ways;
                    break;
                }
                index -= ways;
                used -= 1;
            }
            spare -= width - used;
        }
        cards | subset(self.wilds, self.wilds.len() - spare, index)
    }
}

/// The runs of one width that `hand` can fill, from length 3 up: for each length, the families.
#[inline(always)]
pub(crate) fn run_families(hand: CardSet, width: u8, wilds: Wilds) -> RunFamilies {
    let hand = if width == 1 { hand - TWOS } else { hand };
    let needs_natural = wilds != Wilds::Any;
    let (naturals, wilds) = match wilds {
        Wilds::Lower | Wilds::Any => (hand - WILD, hand & WILD),
        Wilds::Unused => (hand - JOKERS, CardSet::EMPTY),
    };
    // For each rank, `width` less the cards held, or 0: the top bit of its four shows the sign.
    let signed = (8 + u64::from(width)) * EACH_RANK - naturals.rank_counts();
    let lacking = signed & (7 * (signed >> 3 & EACH_RANK));
    let ceiling = if width == 1 { rank::ACE } else { rank::TWO };
    let mut families = RunFamilies {
        family: Family { naturals, wilds, width, length: 2, top: 0, needs_natural },
        lacking,
        gaps: lacking + (lacking << 4),
        allowed_tops: (CardSet::below_rank(ceiling + 1).0 & (8 * EACH_RANK)) & !0xf,
        tops: 0,
        longest: hand.len() as u8 / width,
    };
    families.lengthen();
    families
}

/// Slides a window over all ranks at once, with a count in each rank's four bits.
#[derive(Clone)]
pub(crate) struct RunFamilies {
    family: Family,
    lacking: u64,
    /// For each top rank, the wild cards that a run of the present length needs.
    gaps: u64,
    allowed_tops: u64,
    /// The top ranks still to visit at the present length.
    tops: u64,
    longest: u8,
}

impl RunFamilies {
    #[inline(always)]
    fn lengthen(&mut self) {
        self.gaps += self.lacking << (4 * self.family.length);
        self.family.length += 1;
        self.allowed_tops &= self.allowed_tops << 4;
        let slack = (7 - self.family.wilds.len() as u64) * EACH_RANK;
        let too_many = ((self.gaps & (7 * EACH_RANK)) + slack) | self.gaps;
        self.tops =
            if self.family.length <= self.longest { self.allowed_tops & !too_many } else { 0 };
        if self.tops == 0 {
            // A longer run would hold one of this length.
            self.longest = 0;
        }
    }

    /// Only the families of one length, whose top rank is `least_top` or more.
    #[inline(always)]
    pub(super) fn of_length(mut self, length: u8, least_top: u8) -> Self {
        while self.family.length < length && self.tops != 0 {
            self.lengthen();
        }
        self.tops &= !CardSet::below_rank(least_top).0;
        self.longest = 0;
        self
    }
}

impl Iterator for RunFamilies {
    type Item = Family;

    #[inline(always)]
    fn next(&mut self) -> Option<Family> {
        if self.tops == 0 && self.family.length < self.longest {
            self.lengthen();
        }
        let top = (self.tops != 0).then(|| self.tops.trailing_zeros() as u8 / 4)?;
        self.tops &= self.tops - 1;
        Some(Family { top, ..self.family })
    }
}

impl Meld {
    /// Visits families that hold every meld of `hand` that beats this one. Only those with this top
    /// rank may also hold melds that do not.
    #[inline(always)]
    pub(crate) fn for_each_reply(self, hand: CardSet, wilds: Wilds, mut visit: impl FnMut(Family)) {
        let least_top = self.least_top_to_beat();
        if hand.len() < self.cards.len() {
            return;
        }
        if self.length() == 1 {
            for card in set_ranks(hand, wilds) - CardSet::below_rank(least_top) {
                let family = Family::sets(hand, card.rank_index(), self.width(), wilds);
                if (family.naturals | family.wilds).len() >= self.width().into() {
                    visit(family);
                }
            }
            return;
        }
        for family in run_families(hand, self.width(), wilds).of_length(self.length(), 0) {
            let high_enough = family.top >= least_top;
            if high_enough && !self.is_suited() {
                visit(family);
            } else if self.width() == 1 && (high_enough || !self.is_suited()) {
                for suit in 0..4 {
                    if let Some(suited) = family.suited(suit) {
                        visit(suited);
                    }
                }
            }
        }
    }
}

impl Family {
    /// The part of a family of runs of singles that is in one suit, if that has cards enough.
    #[inline(always)]
    pub(crate) fn suited(&self, suit: u8) -> Option<Self> {
        let window = CardSet::below_rank(self.top + 1) - CardSet::below_rank(self.ranks().start);
        let naturals = self.naturals & window & CardSet::of_suit(suit);
        ((naturals | self.wilds).len() >= usize::from(self.length))
            .then_some(Self { naturals, ..*self })
    }
}
