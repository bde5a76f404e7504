//! What a move leads to, as values. The terminal and HTML put them in words.

use crate::cards::Card;

/// Something that every seat sees happen after a move.
///
/// ```
/// use cardlab::{Event, Match, Pishti};
///
/// let mut game = Match::<Pishti>::hand(1, 0);
/// let mut events = Vec::new();
/// while let Some(&card) = game.legal_moves().first() {
///     events.extend(game.play(card)?);
/// }
/// assert!(matches!(events[0], Event::Captured { cards: 5.., .. }));
/// assert_eq!(events.last(), Some(&Event::HandOver { points: game.scores() }));
/// # Ok::<(), cardlab::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A seat took the pile, or a trick.
    Captured {
        /// Who took it.
        seat: usize,
        /// How many cards it had, with the one that took it.
        cards: usize,
        /// Its points with any bonus, but without those of face-down cards.
        points: u32,
        /// Whether it took a lone card for a bonus.
        pishti: bool,
    },
    /// In an exchange, a seat got a card.
    Received {
        /// Who got it.
        seat: usize,
        /// The card.
        card: Card,
    },
    /// A seat played its last card.
    WentOut {
        /// Who did.
        seat: usize,
        /// Its place, from 0 for the first out.
        place: usize,
    },
    /// A trick or an exchange is over.
    Leads {
        /// Who leads now.
        seat: usize,
    },
    /// The hand is over.
    HandOver {
        /// Its [points](crate::World::points), by seat.
        points: Vec<u32>,
    },
    /// A whole game is over.
    GameOver {
        /// The side that won it.
        winner: usize,
    },
}
