//! What a position or a world shows of the pile, and of what has been taken.

use super::{Captures, Rules, Sequence, TURNS, Table, Taken};
use crate::{
    cards::{Card, CardSet},
    rules::{Game, Position, World},
};

/// A game of Pishti, with any number of seats.
pub trait Fishing: Game<Move = Card, Rules = Rules> {
    fn new_table(rules: Rules, dealer: usize, face_up: Card) -> Self::Table;
    /// Plays a card, without the hand that it comes from.
    fn play_at(table: &mut Self::Table, card: Card);
    fn sees_face_down(table: &Self::Table, seat: usize) -> bool;
    /// The pile, and what the side to move and the other have taken.
    fn pile_table(table: &Self::Table) -> &Table;
    fn face_down(state: &Self::State) -> CardSet;
    /// The cards of the rounds still to be dealt.
    fn stock(state: &Self::State) -> &[Card];
    /// The cards of every round of a hand that was just dealt: four at a time, the dealer's last.
    fn dealt(state: &Self::State) -> &[Card];
    /// Ends the hand at once, from the start of a round. Who saw the face-down cards is not kept.
    fn play_out(state: &mut Self::State, cards: &Sequence);
}

/// A deck whose deal leads to `state` by `moves`.
pub(crate) fn undeal<G: Fishing>(state: &G::State, dealer: usize, moves: &[Card]) -> Vec<Card> {
    let mut deck: Vec<Card> = G::face_down(state).into_iter().collect();
    deck.push(G::pile_table(G::view(state).table).face_up);
    let round_turns = 4 * G::SEATS;
    for start in (0..=moves.len().min(usize::from(TURNS) - 1)).step_by(round_turns) {
        let round = &moves[start..moves.len().min(start + round_turns)];
        for place in 0..G::SEATS {
            deck.extend(round.iter().skip(place).step_by(G::SEATS));
            if round.len() < round_turns {
                deck.extend(G::view_of(state, (dealer + 1 + place) % G::SEATS).hand);
            }
        }
    }
    deck.extend(G::stock(state));
    deck
}

impl<G: Fishing> Position<'_, G> {
    /// The card that was dealt face up.
    pub fn opening_card(&self) -> Card {
        G::pile_table(self.view.table).face_up
    }

    /// The cards of the pile that this seat can see, the top one last.
    pub fn pile(&self) -> Vec<Card> {
        let table = G::pile_table(self.view.table);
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
        self.captures(CardSet::EMPTY).last_take.map(|turn| (self.dealer() + 1 + turn) % G::SEATS)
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

impl<G: Fishing> World<G> {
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
        G::face_down(&self.state)
    }
}
