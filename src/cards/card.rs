//! One card, and how it is written.

use std::{fmt, str::FromStr};

use crate::{
    error::{Error, Result, refuse},
    text::quoted,
};

/// Ranks as indices, in rising order: `3` is 0 and a joker is 13.
pub(crate) mod rank {
    const LETTERS: &str = "3456789TJQKA2X";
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

/// A card's rank. Ranks sort as in climbing games, from `Three` up to `Joker`.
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
    const ALL: [Self; 14] = {
        use Rank::*;
        [Three, Four, Five, Six, Seven, Eight, Nine, Ten, Jack, Queen, King, Ace, Two, Joker]
    };

    /// The rank as most games count it: from 2 for a two to 14 for an ace, and 15 for a joker.
    ///
    /// ```
    /// use cardlab::Rank;
    ///
    /// assert_eq!([Rank::Two, Rank::Ten, Rank::Ace].map(Rank::number), [2, 10, 14]);
    /// ```
    #[inline(always)]
    pub const fn number(self) -> u8 {
        match self {
            Self::Two => 2,
            Self::Joker => 15,
            _ => self as u8 + 3,
        }
    }
}

/// A card's suit.
///
/// ```
/// use cardlab::{Card, Rank, Suit};
///
/// assert_eq!(Card::of(Rank::Queen, Suit::Spades).to_string(), "Qs");
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Suit {
    Clubs,
    Diamonds,
    Hearts,
    Spades,
}

/// A playing card, written like `Td` or `Xb`. Cards sort by rank, `3` to `A`, `2`, `X`, then by
/// suit.
///
/// ```
/// use cardlab::{Card, Rank};
///
/// let card: Card = "10♦".parse()?;
/// assert_eq!((card.rank(), card.suit_letter()), (Rank::Ten, 'd'));
/// assert_eq!(card.to_string(), "Td");
/// # Ok::<(), cardlab::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Card(pub(super) u8);

impl Card {
    /// The card of a rank and a suit. Clubs and spades give the black joker, and the others the
    /// red.
    ///
    /// ```
    /// use cardlab::{Card, Rank, Suit};
    ///
    /// let queen = Card::of(Rank::Queen, Suit::Spades);
    /// assert_eq!((queen.to_string(), queen.suit()), ("Qs".to_owned(), Some(Suit::Spades)));
    /// ```
    #[inline(always)]
    pub const fn of(rank: Rank, suit: Suit) -> Self {
        match (rank, suit) {
            (Rank::Joker, Suit::Hearts) => Self::new(rank::JOKER, 1),
            (Rank::Joker, Suit::Spades) => Self::new(rank::JOKER, 0),
            _ => Self::new(rank as u8, suit as u8),
        }
    }

    /// Its suit, which a joker lacks.
    ///
    /// ```
    /// use cardlab::{Card, Suit};
    ///
    /// assert_eq!("7h".parse::<Card>()?.suit(), Some(Suit::Hearts));
    /// assert_eq!("Xb".parse::<Card>()?.suit(), None);
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    #[inline(always)]
    pub const fn suit(self) -> Option<Suit> {
        let suits = [Suit::Clubs, Suit::Diamonds, Suit::Hearts, Suit::Spades];
        if self.rank_index() == rank::JOKER {
            None
        } else {
            Some(suits[self.suit_index() as usize])
        }
    }

    #[inline(always)]
    pub(crate) const fn new(rank: u8, suit: u8) -> Self {
        Self(rank * 4 + suit)
    }

    #[inline(always)]
    pub(crate) const fn from_index(index: usize) -> Self {
        Self(index as u8)
    }

    /// Its place in the rising order of all cards, from 0 to 53.
    #[inline(always)]
    pub const fn index(self) -> usize {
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
    ///
    /// ```
    /// use cardlab::{Card, Rank};
    ///
    /// assert_eq!("10d".parse::<Card>()?.rank(), Rank::Ten);
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    #[inline(always)]
    pub const fn rank(self) -> Rank {
        Rank::ALL[self.rank_index() as usize]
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
                "cannot read {} as cards: a card is a rank (A, 2 to 9, T, J, Q, K) and a suit (c, \
                 d, h, s), or the joker Xb or Xr",
                quoted(text)
            );
        };
        cards.push(Card::new(rank, suit));
    }
    Ok(cards)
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
        for card in (0..54).map(Card::from_index) {
            assert_eq!(card.to_string().parse(), Ok(card));
        }
    }
}
