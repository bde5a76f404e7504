//! Multisets of the fifteen kinds of card: the thirteen ranks, `2c` and `Td`.

pub(super) const KINDS: usize = 15;
pub(super) const ACE: usize = 11;
pub(super) const TWO: usize = 12;
pub(super) const TEN: usize = 7;
pub(super) const JACK: usize = 8;
pub(super) const TWO_OF_CLUBS: usize = 13;
pub(super) const TEN_OF_DIAMONDS: usize = 14;

pub(super) const RANK: [u8; KINDS] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 12, 7];
pub(super) const POINTS: [u8; KINDS] = [0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 2, 3];

/// The lowest bit of each count.
const ONES: u64 = 0x1111_1111_1111_1111;

/// How many cards there are of each kind, in four bits each.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Kinds(pub(super) u64);

impl Kinds {
    pub(super) const DECK: Self = Self(0x0113_4444_3444_4444);

    pub(super) fn count(self, kind: usize) -> u8 {
        (self.0 >> (4 * kind) & 15) as u8
    }

    pub(super) fn with(self, kind: usize) -> Self {
        Self(self.0 + (1 << (4 * kind)))
    }

    pub(super) fn without(self, kind: usize) -> Self {
        Self(self.0 - (1 << (4 * kind)))
    }

    /// With the counts of two kinds exchanged.
    pub(super) fn swapped(self, first: usize, second: usize) -> Self {
        let difference = u64::from(self.count(first) ^ self.count(second));
        Self(self.0 ^ difference << (4 * first) ^ difference << (4 * second))
    }

    /// Each kind that there is a card of, lowest first.
    pub(super) fn distinct(self) -> impl Iterator<Item = usize> + Clone {
        bits((self.0 | self.0 >> 1 | self.0 >> 2) & ONES).map(|bit| bit / 4)
    }

    /// The kind of each card, lowest first.
    pub(super) fn cards(self) -> impl Iterator<Item = usize> {
        self.distinct().flat_map(move |kind| std::iter::repeat_n(kind, self.count(kind).into()))
    }

    pub(super) fn len(self) -> u8 {
        self.distinct().map(|kind| self.count(kind)).sum()
    }

    pub(super) fn points(self) -> u8 {
        let scoring = [ACE, JACK, TWO_OF_CLUBS, TEN_OF_DIAMONDS];
        scoring.into_iter().map(|kind| POINTS[kind] * self.count(kind)).sum()
    }

    /// The cards of `rank`, with `2c` or `Td`.
    pub(super) fn of_rank(self, rank: usize) -> u8 {
        match rank {
            TWO => self.count(TWO) + self.count(TWO_OF_CLUBS),
            TEN => self.count(TEN) + self.count(TEN_OF_DIAMONDS),
            _ => self.count(rank),
        }
    }

    /// Whether no card of this kind's rank scores, among these.
    pub(super) fn is_plain(self, kind: usize) -> bool {
        self.plain_mask() >> (4 * kind) & 1 == 1
    }

    /// How many plain ranks have one, two, three and four cards.
    pub(super) fn plain_ranks(self) -> [u8; 4] {
        let [low, middle, high] = [0, 1, 2].map(|bit| self.0 >> bit & self.plain_mask());
        [low & !middle, middle & !low, low & middle, high]
            .map(|ranks| (ranks.wrapping_mul(ONES) >> 60) as u8)
    }

    fn plain_mask(self) -> u64 {
        let twos = u64::from(self.count(TWO_OF_CLUBS) == 0) << (4 * TWO);
        let tens = u64::from(self.count(TEN_OF_DIAMONDS) == 0) << (4 * TEN);
        0x0000_0110_0111_1111 | twos | tens
    }
}

impl FromIterator<usize> for Kinds {
    fn from_iter<I: IntoIterator<Item = usize>>(kinds: I) -> Self {
        kinds.into_iter().fold(Self::default(), Self::with)
    }
}

/// The places of the bits that are set, lowest first.
#[inline(always)]
pub(super) fn bits(mut mask: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        bit
    })
}
