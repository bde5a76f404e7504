//! Cards of which some may be alike.

use std::fmt;

use super::Card;

/// Some cards of a deck that has more than one of each, up to 255. It iterates in rising order.
///
/// ```
/// use cardlab::{Card, CardBag};
///
/// let ace: Card = "As".parse()?;
/// let mut hand: CardBag = [ace, ace].into_iter().collect();
/// assert!(hand.remove(ace));
/// assert_eq!((hand.count(ace), hand.len()), (1, 1));
/// # Ok::<(), cardlab::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CardBag([u8; 54]);

impl CardBag {
    /// No cards.
    pub const EMPTY: Self = Self([0; 54]);

    /// The number of cards.
    pub fn len(&self) -> usize {
        self.0.iter().map(|&copies| usize::from(copies)).sum()
    }

    /// Whether there are no cards.
    pub fn is_empty(&self) -> bool {
        *self == Self::EMPTY
    }

    /// How many copies of `card` there are.
    pub fn count(&self, card: Card) -> usize {
        self.0[card.index()].into()
    }

    /// Adds a copy of `card`.
    pub fn insert(&mut self, card: Card) {
        self.0[card.index()] = self.0[card.index()].saturating_add(1);
    }

    /// Takes out a copy of `card`, and says whether there was one.
    ///
    /// ```
    /// use cardlab::{Card, CardBag};
    ///
    /// let card: Card = "Qs".parse()?;
    /// let mut bag: CardBag = [card, card].into_iter().collect();
    /// assert!(bag.remove(card));
    /// assert_eq!(bag.count(card), 1);
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    pub fn remove(&mut self, card: Card) -> bool {
        self.0[card.index()].checked_sub(1).map(|left| self.0[card.index()] = left).is_some()
    }
}

impl IntoIterator for CardBag {
    type Item = Card;
    type IntoIter = std::vec::IntoIter<Card>;

    fn into_iter(self) -> Self::IntoIter {
        let copies = |(index, copies): (usize, u8)| {
            std::iter::repeat_n(Card::from_index(index), copies.into())
        };
        self.0.into_iter().enumerate().flat_map(copies).collect::<Vec<_>>().into_iter()
    }
}

impl FromIterator<Card> for CardBag {
    fn from_iter<I: IntoIterator<Item = Card>>(cards: I) -> Self {
        let mut bag = Self::EMPTY;
        cards.into_iter().for_each(|card| bag.insert(card));
        bag
    }
}

impl fmt::Debug for CardBag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(*self).finish()
    }
}
