//! Sets of cards in one word.

use std::{fmt, ops, str::FromStr};

use super::card::{Card, Rank, Suit, parse_cards};
use crate::{
    error::{Error, Result, refuse},
    rng::Rng,
};

/// A set of cards, which iterates in rising order. `|`, `&` and `-` combine two sets.
///
/// ```
/// use cardlab::{CardSet, Rank};
///
/// let hand: CardSet = "Kd 7h 7c".parse()?;
/// assert_eq!(hand.with_rank(Rank::Seven).to_string(), "7c 7h");
/// assert_eq!((hand - hand.with_rank(Rank::King)).len(), 2);
/// # Ok::<(), cardlab::Error>(())
/// ```
// Each rank has four bits, so a word can also hold a small count for each rank.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct CardSet(pub(crate) u64);

/// The lowest bit of each rank.
pub(crate) const EACH_RANK: u64 = 0x0011_1111_1111_1111;

impl CardSet {
    /// No cards.
    pub const EMPTY: Self = Self(0);
    /// The 52 cards, with no joker.
    pub const STANDARD: Self = Self::deck(52);

    /// The `count` lowest cards: 52 is a deck without jokers.
    #[inline(always)]
    pub(crate) const fn deck(count: usize) -> Self {
        Self((1 << count) - 1)
    }

    /// One card alone.
    #[inline(always)]
    pub const fn of(card: Card) -> Self {
        Self(1 << card.0)
    }

    #[inline(always)]
    pub(crate) const fn of_rank(rank: u8) -> Self {
        Self(0xf << (4 * rank))
    }

    /// Every card of a rank below `rank`.
    #[inline(always)]
    pub(crate) const fn below_rank(rank: u8) -> Self {
        Self((1 << (4 * rank)) - 1)
    }

    /// The thirteen cards of a suit.
    #[inline(always)]
    pub(crate) const fn of_suit(suit: u8) -> Self {
        Self(EACH_RANK >> 4 << suit)
    }

    /// Collects cards that must all differ.
    pub(crate) fn distinct(cards: &[Card]) -> Result<Self> {
        let mut set = Self::EMPTY;
        for &card in cards {
            if set.contains(card) {
                refuse!("{card} appears twice");
            }
            set |= Self::of(card);
        }
        Ok(set)
    }

    /// The number of cards.
    #[inline(always)]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether there are no cards.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether `card` is among them.
    #[inline(always)]
    pub const fn contains(self, card: Card) -> bool {
        self.0 >> card.0 & 1 == 1
    }

    /// Those of one rank.
    ///
    /// ```
    /// use cardlab::{CardSet, Rank};
    ///
    /// let cards: CardSet = "7h 7s Kd".parse()?;
    /// assert_eq!(cards.with_rank(Rank::Seven).len(), 2);
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    #[inline(always)]
    pub const fn with_rank(self, rank: Rank) -> Self {
        Self(self.0 & Self::of_rank(rank as u8).0)
    }

    /// Those of one suit.
    ///
    /// ```
    /// use cardlab::{CardSet, Suit};
    ///
    /// let hand: CardSet = "Kd 7h 7c".parse()?;
    /// let playable = hand.with_suit(Suit::Spades).or(hand);
    /// assert_eq!((playable, hand.with_suit(Suit::Hearts).len()), (hand, 1));
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    #[inline(always)]
    pub const fn with_suit(self, suit: Suit) -> Self {
        Self(self.0 & Self::of_suit(suit as u8).0)
    }

    #[inline(always)]
    pub(crate) const fn count_of(self, rank: u8) -> usize {
        (self.0 >> (4 * rank) & 0xf).count_ones() as usize
    }

    /// The number of cards of each rank, in that rank's four bits.
    #[inline(always)]
    pub(crate) const fn rank_counts(self) -> u64 {
        let pairs = self.0 - (self.0 >> 1 & (5 * EACH_RANK));
        (pairs & (3 * EACH_RANK)) + (pairs >> 2 & (3 * EACH_RANK))
    }

    /// All four places of each rank of which there are `count` cards or more, for a `count` up to
    /// 8.
    #[inline(always)]
    pub(crate) const fn ranks_with(self, count: u8) -> Self {
        Self(((self.rank_counts() + (8 - count as u64) * EACH_RANK) >> 3 & EACH_RANK) * 0xf)
    }

    /// The lowest card of each rank.
    #[inline(always)]
    pub(crate) const fn one_of_each_rank(self) -> Self {
        let set = self.0;
        Self(
            set & !(set << 1 & (0xe * EACH_RANK)
                | set << 2 & (0xc * EACH_RANK)
                | set << 3 & (8 * EACH_RANK)),
        )
    }

    /// The lowest card of a set that is not empty.
    #[inline(always)]
    pub(crate) const fn lowest(self) -> Card {
        Card(self.0.trailing_zeros() as u8)
    }

    /// The highest card of a set that is not empty.
    #[inline(always)]
    pub(crate) const fn highest(self) -> Card {
        Card(63 - self.0.leading_zeros() as u8)
    }

    /// The others than `card`.
    ///
    /// ```
    /// use cardlab::CardSet;
    ///
    /// let cards: CardSet = "7h Kd".parse()?;
    /// assert_eq!(cards.without("7h".parse()?), "Kd".parse()?);
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    #[inline(always)]
    #[must_use]
    pub const fn without(self, card: Card) -> Self {
        Self(self.0 & !(1 << card.0))
    }

    #[inline(always)]
    pub(crate) const fn without_lowest(self) -> Self {
        Self(self.0 & self.0.wrapping_sub(1))
    }

    /// The `count` lowest cards, or all if there are fewer.
    #[inline(always)]
    pub(crate) fn lowest_few(self, count: usize) -> Self {
        self - (0..count).fold(self, |rest, _| rest.without_lowest())
    }

    /// This set, or `fallback` if it is empty.
    ///
    /// ```
    /// use cardlab::{CardSet, Suit};
    ///
    /// // Follow suit if you can.
    /// let cards: CardSet = "7h Kd".parse()?;
    /// assert_eq!(cards.with_suit(Suit::Clubs).or(cards), cards);
    /// assert_eq!(cards.with_suit(Suit::Hearts).or(cards).len(), 1);
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn or(self, fallback: Self) -> Self {
        // Hands are random, so a branch would often miss.
        std::hint::select_unpredictable(self.is_empty(), fallback, self)
    }

    /// A uniform draw from a set of one to four cards.
    #[inline(always)]
    pub(crate) fn any_of_four(self, rng: &mut Rng) -> Card {
        debug_assert!((1..=4).contains(&self.len()));
        self.nth_of_four(rng.small(self.len()))
    }

    /// The card with `index` lower ones in the set.
    #[inline(always)]
    pub(crate) fn nth(self, index: usize) -> Card {
        (0..index & !3).fold(self, |rest, _| rest.without_lowest()).nth_of_four(index)
    }

    /// [`Self::nth`] for the two low bits of `index`, with no branch.
    #[inline(always)]
    fn nth_of_four(self, index: usize) -> Card {
        use std::hint::select_unpredictable as select;
        let half = select(index & 2 == 0, self, self.without_lowest().without_lowest());
        select(index & 1 == 0, half, half.without_lowest()).lowest()
    }
}

/// The cards of a [`CardSet`], in rising order.
#[derive(Debug, Clone)]
pub struct Cards(CardSet);

impl Iterator for Cards {
    type Item = Card;

    #[inline(always)]
    fn next(&mut self) -> Option<Card> {
        let card = (!self.0.is_empty()).then(|| self.0.lowest());
        self.0 = self.0.without_lowest();
        card
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len(), Some(self.0.len()))
    }

    #[inline(always)]
    fn nth(&mut self, index: usize) -> Option<Card> {
        let card = (index < self.0.len()).then(|| self.0.nth(index));
        self.0.0 &= card.map_or(0, |card| !1 << card.0);
        card
    }
}

impl IntoIterator for CardSet {
    type Item = Card;
    type IntoIter = Cards;

    #[inline(always)]
    fn into_iter(self) -> Cards {
        Cards(self)
    }
}

impl FromIterator<Card> for CardSet {
    #[inline(always)]
    fn from_iter<I: IntoIterator<Item = Card>>(cards: I) -> Self {
        cards.into_iter().fold(Self::EMPTY, |set, card| set | Self::of(card))
    }
}

impl<'a> FromIterator<&'a Card> for CardSet {
    #[inline(always)]
    fn from_iter<I: IntoIterator<Item = &'a Card>>(cards: I) -> Self {
        cards.into_iter().copied().collect()
    }
}

impl ops::BitOr for CardSet {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl ops::BitAnd for CardSet {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl ops::Sub for CardSet {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl ops::BitOrAssign for CardSet {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl ops::SubAssign for CardSet {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

/// Takes cards as [`Card`] does, with or without spaces or commas between them.
impl FromStr for CardSet {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::distinct(&parse_cards(text)?)
    }
}

impl fmt::Display for CardSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, card) in self.into_iter().enumerate() {
            write!(f, "{}{card}", if index == 0 { "" } else { " " })?;
        }
        Ok(())
    }
}

impl fmt::Debug for CardSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{self}]")
    }
}
