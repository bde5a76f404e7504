//! Cards, and sets of them in one word.

use std::{fmt, ops, str::FromStr};

use crate::{
    error::{Error, Result, refuse},
    rng::Rng,
    text::quoted,
};

/// Ranks as indices, in the rising order of Pits: `3` is 0 and a joker is 13.
pub(crate) mod rank {
    pub(crate) const LETTERS: &str = "3456789TJQKA2X";
    pub(crate) const TEN: u8 = 7;
    pub(crate) const JACK: u8 = 8;
    pub(crate) const ACE: u8 = 11;
    pub(crate) const TWO: u8 = 12;
    pub(crate) const JOKER: u8 = 13;

    pub(crate) fn letter(rank: u8) -> char {
        LETTERS.as_bytes()[usize::from(rank)].into()
    }

    pub(crate) fn from_letter(letter: char) -> Option<u8> {
        LETTERS.find(letter.to_ascii_uppercase()).map(|rank| rank as u8)
    }
}

/// A card's rank. Ranks sort as in Pits, from `Three` up to `Joker`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Rank {
    Three,
    Four,
    Five,
    Six,
    Seven,
    Eight,
    Nine,
    Ten,
    Jack,
    Queen,
    King,
    Ace,
    Two,
    Joker,
}

impl Rank {
    /// Every rank, in rising order. `rank as usize` is its place here.
    pub const ALL: [Self; 14] = {
        use Rank::*;
        [Three, Four, Five, Six, Seven, Eight, Nine, Ten, Jack, Queen, King, Ace, Two, Joker]
    };
}

/// The suit of any card but a joker.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Suit {
    Clubs,
    Diamonds,
    Hearts,
    Spades,
}

impl Suit {
    /// Every suit, in the order that cards sort by. `suit as usize` is its place here.
    pub const ALL: [Self; 4] = [Self::Clubs, Self::Diamonds, Self::Hearts, Self::Spades];
}

/// A playing card, written like `Td` or `Xb`. Cards sort by rank, `3` to `A`, `2`, `X`, then by suit.
///
/// ```
/// use cardlab::{Card, Rank, Suit};
///
/// let card: Card = "10♦".parse()?;
/// assert_eq!((card.rank(), card.suit()), (Rank::Ten, Some(Suit::Diamonds)));
/// assert_eq!(card.to_string(), "Td");
/// assert_eq!("Xb".parse::<Card>()?.suit(), None);
/// # Ok::<(), cardlab::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Card(u8);

impl Card {
    #[inline(always)]
    pub(crate) const fn new(rank: u8, suit: u8) -> Self {
        Self(rank * 4 + suit)
    }

    #[inline(always)]
    pub(crate) const fn from_index(index: usize) -> Self {
        Self(index as u8)
    }

    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    pub(crate) const fn rank_index(self) -> u8 {
        self.0 / 4
    }

    #[inline(always)]
    pub(crate) const fn suit_index(self) -> u8 {
        self.0 % 4
    }

    /// Its rank.
    pub const fn rank(self) -> Rank {
        Rank::ALL[self.rank_index() as usize]
    }

    /// Its suit; a joker has none.
    pub const fn suit(self) -> Option<Suit> {
        if self.rank_index() == rank::JOKER { None } else { Some(Suit::ALL[self.suit_index() as usize]) }
    }

    /// One of `A23456789TJQK`, or `X` for a joker.
    pub fn rank_letter(self) -> char {
        rank::letter(self.rank_index())
    }

    /// One of `cdhs`, or `b` or `r` for a joker.
    pub fn suit_letter(self) -> char {
        let letters: &[u8] = if self.rank_index() == rank::JOKER { b"br" } else { b"cdhs" };
        letters[usize::from(self.suit_index())].into()
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.rank_letter(), self.suit_letter())
    }
}

impl fmt::Debug for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Takes any letter case, `10` for `T`, and suit symbols.
impl FromStr for Card {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match parse_cards(text)?[..] {
            [card] => Ok(card),
            _ => refuse!("expected one card, such as 7h or Td, not {}", quoted(text)),
        }
    }
}

/// Reads cards in the order typed, with or without spaces or commas between them.
pub(crate) fn parse_cards(text: &str) -> Result<Vec<Card>> {
    let is_filler = |c: char| c.is_whitespace() || matches!(c, ',' | '\u{fe0e}' | '\u{fe0f}');
    let mut letters = text.chars().filter(|&c| !is_filler(c)).peekable();
    let mut cards = Vec::new();
    while let Some(first) = letters.next() {
        let ten = first == '1' && letters.next_if_eq(&'0').is_some();
        let rank = if ten { Some(rank::TEN) } else { rank::from_letter(first) };
        let joker = rank == Some(rank::JOKER);
        let suit = match (joker, letters.next().map(|c| c.to_ascii_lowercase())) {
            (true, Some('b')) | (false, Some('c' | '♣' | '♧')) => Some(0),
            (true, Some('r')) | (false, Some('d' | '♦' | '♢')) => Some(1),
            (false, Some('h' | '♥' | '♡')) => Some(2),
            (false, Some('s' | '♠' | '♤')) => Some(3),
            _ => None,
        };
        let (Some(rank), Some(suit)) = (rank, suit) else {
            refuse!(
                "cannot read {} as cards: a card is a rank (A, 2 to 9, T, J, Q, K) and a suit (c, d, h, s), or the joker Xb or Xr",
                quoted(text)
            );
        };
        cards.push(Card::new(rank, suit));
    }
    Ok(cards)
}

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
    pub(crate) const EMPTY: Self = Self(0);

    /// The `count` lowest cards: 52 is a deck without jokers.
    #[inline(always)]
    pub(crate) const fn deck(count: usize) -> Self {
        Self((1 << count) - 1)
    }

    #[inline(always)]
    pub(crate) const fn of(card: Card) -> Self {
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
    pub const fn with_rank(self, rank: Rank) -> Self {
        Self(self.0 & Self::of_rank(rank as u8).0)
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

    /// All four places of each rank of which there are `count` cards or more, for a `count` up to 8.
    #[inline(always)]
    pub(crate) const fn ranks_with(self, count: u8) -> Self {
        Self(((self.rank_counts() + (8 - count as u64) * EACH_RANK) >> 3 & EACH_RANK) * 0xf)
    }

    /// The lowest card of each rank.
    #[inline(always)]
    pub(crate) const fn one_of_each_rank(self) -> Self {
        let set = self.0;
        Self(set & !(set << 1 & (0xe * EACH_RANK) | set << 2 & (0xc * EACH_RANK) | set << 3 & (8 * EACH_RANK)))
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

    #[inline(always)]
    pub(crate) const fn without(self, card: Card) -> Self {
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

    /// This set, or `fallback` if it is empty. Hands are random, so a branch would often miss.
    #[inline(always)]
    pub(crate) fn or(self, fallback: Self) -> Self {
        std::hint::select_unpredictable(self.is_empty(), fallback, self)
    }

    /// A uniform draw from a set of one to four cards.
    #[inline(always)]
    pub(crate) fn any_of_four(self, rng: &mut Rng) -> Card {
        use std::hint::select_unpredictable as select;
        debug_assert!((1..=4).contains(&self.len()));
        let index = rng.small(self.len());
        let half = select(index & 2 == 0, self, self.without_lowest().without_lowest());
        select(index & 1 == 0, half, half.without_lowest()).lowest()
    }

    /// The card with `index` lower ones in the set.
    #[inline(always)]
    pub(crate) fn nth(self, index: usize) -> Card {
        (0..index).fold(self, |rest, _| rest.without_lowest()).lowest()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cards_are_read_as_people_type_them() {
        for text in ["Td", "td", "TD", "10d", "10♦", " 10 ♦\u{fe0f} ", "t♢"] {
            assert_eq!(text.parse(), Ok(Card::new(rank::TEN, 1)), "{text}");
        }
        for text in ["", "T", "1d", "Xc", "Tb", "Td Tc", "11d", "é♦"] {
            assert!(text.parse::<Card>().is_err(), "{text}");
        }
        for card in CardSet::deck(54) {
            assert_eq!(card.to_string().parse(), Ok(card));
        }
    }
}
