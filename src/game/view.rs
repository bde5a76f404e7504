//! The small types that a game's rules are written with.

use std::hash::{Hash, Hasher};

use super::{Game, MAX_SEATS};
use crate::cards::CardSet;

/// All that a seat knows of the cards.
///
/// ```
/// use cardlab::{Game, Match, Pits};
///
/// let game = Match::<Pits>::hand(1, 0);
/// let view = game.position_of(0).view();
/// assert_eq!((view.hand.len(), Pits::to_move(view.table)), (10, Some(0)));
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct View<'a, G: Game> {
    /// What every seat knows.
    pub table: &'a G::Table,
    /// The seat's own cards.
    pub hand: G::Hand,
    /// The cards that it has seen outside its hand and the moves, such as one turned up for trumps.
    pub peeked: CardSet,
}

impl<'a, G: Game> View<'a, G> {
    /// The view of a seat that has seen only its hand and the moves.
    #[inline(always)]
    pub fn new(table: &'a G::Table, hand: G::Hand) -> Self {
        Self { table, hand, peeked: CardSet::EMPTY }
    }

    /// The same, for a seat that has seen these cards too.
    ///
    /// ```
    /// use cardlab::{CardSet, Match, Pishti, View};
    ///
    /// let trumps: CardSet = "7h".parse()?;
    /// let game = Match::<Pishti>::hand(1, 0);
    /// let view = game.position_of(0).view();
    /// assert_eq!(View::<Pishti>::new(view.table, view.hand).peeking(trumps).peeked, trumps);
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn peeking(self, peeked: CardSet) -> Self {
        Self { peeked, ..self }
    }
}

/// How a hand starts: who deals, and what the last hand passed on.
///
/// ```
/// let start = cardlab::Start::new(2).carrying(&[4, 1]);
/// assert_eq!((start.dealer, start.carried()), (2, &[4, 1][..]));
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Start {
    /// The seat that deals.
    pub dealer: usize,
    carried: [u8; MAX_SEATS],
    length: u8,
}

// A review's seeds come from hashes, which the room for more seats must not change.
impl Hash for Start {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.dealer, (self.length > 0).then(|| self.carried())).hash(hasher);
    }
}

impl Start {
    /// A hand that owes nothing to the last.
    #[inline(always)]
    pub fn new(dealer: usize) -> Self {
        Self { dealer, carried: [0; MAX_SEATS], length: 0 }
    }

    pub(crate) fn first<G: Game>() -> Self {
        Self::new(G::FIRST_DEALER)
    }

    /// Passes on a few numbers, such as the order in which the seats finished.
    ///
    /// ```
    /// use cardlab::Start;
    ///
    /// let start = Start::new(2).carrying(&[0, 1, 2, 3, 4]);
    /// assert_eq!(start.carried()[2], 2);
    /// ```
    ///
    /// # Panics
    ///
    /// If there are more than [`MAX_SEATS`].
    #[inline(always)]
    #[must_use]
    pub fn carrying(mut self, numbers: &[u8]) -> Self {
        self.carried = [0; MAX_SEATS];
        self.carried[..numbers.len()].copy_from_slice(numbers);
        self.length = numbers.len() as u8;
        self
    }

    /// What the last hand passed on, which is nothing in a first hand.
    #[inline(always)]
    pub fn carried(&self) -> &[u8] {
        &self.carried[..self.length.into()]
    }
}

/// An array of moves, as [`Game::History`].
pub trait History<M>: Copy + AsRef<[M]> + AsMut<[M]> + Send + Sync {
    /// The array with `mv` in every place.
    fn filled(mv: M) -> Self;
}

impl<M: Copy + Send + Sync, const MOVES: usize> History<M> for [M; MOVES] {
    #[inline(always)]
    fn filled(mv: M) -> Self {
        [mv; MOVES]
    }
}
