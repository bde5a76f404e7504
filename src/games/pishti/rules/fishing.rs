//! What a position or a world shows of the pile, and of what has been taken.

use super::{Captures, PishtiFor, TURNS, Taken};
use crate::{
    cards::{Card, CardSet},
    game::{Position, World},
};

impl<const SEATS: usize> Position<'_, PishtiFor<SEATS>> {
    /// The card that was dealt face up.
    ///
    /// ```
    /// use cardlab::{Match, Pishti};
    ///
    /// let game = Match::<Pishti>::hand(1, 0);
    /// let position = game.position().unwrap();
    /// assert_eq!(position.pile(), [position.opening_card()]);
    /// ```
    pub fn opening_card(&self) -> Card {
        self.view.table.face_up
    }

    /// The cards of the pile that this seat can see, the top one last.
    pub fn pile(&self) -> Vec<Card> {
        let table = self.view.table;
        let mut pile = Vec::new();
        if table.turn == TURNS {
            return pile;
        }
        let mut played = table.pile.cards() as usize;
        if table.pile.has_opening() {
            pile.extend(self.view.peeked);
            pile.push(table.face_up);
            played -= 4;
        }
        pile.extend(&self.moves[self.moves.len() - played..]);
        pile
    }

    /// What each side has taken, as this seat knows it. With two players, a side is a seat.
    ///
    /// ```
    /// use cardlab::{Match, Pishti};
    ///
    /// let mut game = Match::<Pishti>::hand(1, 0);
    /// while game.position_of(0).last_taker().is_none() {
    ///     game.play(game.legal_moves()[0])?;
    /// }
    /// let position = game.position_of(0);
    /// let taken = position.taken()[position.last_taker().unwrap()];
    /// assert!(taken.cards.contains(position.opening_card()));
    /// assert_eq!(taken.count, taken.cards.len() + 3);
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    pub fn taken(&self) -> [Taken; 2] {
        self.taken_knowing(self.view.peeked)
    }

    /// The seat that last took the pile, if any has.
    pub fn last_taker(&self) -> Option<usize> {
        self.captures(CardSet::EMPTY).last_take.map(|turn| (self.dealer() + 1 + turn) % SEATS)
    }

    fn captures(&self, face_down: CardSet) -> Captures {
        Captures::new(self.rules(), face_down, self.opening_card(), self.moves)
    }

    fn taken_knowing(&self, face_down: CardSet) -> [Taken; 2] {
        let mut taken = self.captures(face_down).taken;
        taken.rotate_right((self.dealer() + 1) % 2);
        taken
    }
}

impl<const SEATS: usize> World<PishtiFor<SEATS>> {
    /// Every card of the pile, the top one last.
    pub(crate) fn pile(&self) -> Vec<Card> {
        self.position_of(0).captures(self.face_down()).pile
    }

    /// What each side has taken, with any face-down cards.
    pub(crate) fn taken(&self) -> [Taken; 2] {
        self.position_of(0).taken_knowing(self.face_down())
    }

    /// The three cards that were dealt face down.
    pub(crate) fn face_down(&self) -> CardSet {
        self.state.face_down
    }
}
