//! A hand of four in play. The rule of a turn and the scoring are those of two players, since the
//! sides take turns just as two seats do.

use super::{PishtiTeams, ROUND, SEATS};
use crate::{
    cards::{Card, CardSet},
    rules::{
        View,
        pishti::{self, FaceDown, Rules, TURNS},
    },
};

/// What every seat knows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Table {
    /// The pile and what each side has taken. Its `mover` is the side to move.
    pub(crate) sides: pishti::Table,
    /// Under `face_down=taker`, the seat that has seen the face-down cards.
    peeker: Option<u8>,
}

impl Table {
    #[inline(always)]
    pub(super) fn new(rules: Rules, dealer: usize, face_up: Card) -> Self {
        Self { sides: pishti::Table::new(rules, dealer, face_up), peeker: None }
    }

    #[inline(always)]
    pub(crate) fn mover(&self) -> usize {
        usize::from(self.sides.dealer + 1 + self.sides.turn) % SEATS
    }

    /// How many cards the seat holds that is `after` places after the mover.
    #[inline(always)]
    pub(crate) fn hand_size(&self, after: usize) -> usize {
        let left = if self.sides.turn < TURNS { ROUND - self.sides.turn % ROUND } else { 0 };
        (usize::from(left) + SEATS - 1 - after) / SEATS
    }

    #[inline(always)]
    pub(super) fn sees_face_down(&self, seat: usize) -> bool {
        self.sides.rules.face_down == FaceDown::Open || self.peeker == Some(seat as u8)
    }

    #[inline(always)]
    pub(super) fn play(&mut self, card: Card) {
        let (seat, had_opening) = (self.mover(), self.sides.pile.has_opening());
        self.sides.play(card);
        if self.sides.rules.face_down == FaceDown::Taker && had_opening && !self.sides.pile.has_opening() {
            self.peeker = Some(seat as u8);
        }
    }

    /// Where the next round starts in the deck.
    #[inline(always)]
    pub(super) fn stock_start(&self) -> usize {
        4 + usize::from((self.sides.turn / ROUND * ROUND + ROUND).min(TURNS))
    }
}

#[derive(Debug, Clone, Copy)]
pub struct State {
    pub(crate) table: Table,
    /// By seat.
    pub(crate) hands: [CardSet; SEATS],
    pub(crate) face_down: CardSet,
    /// Only the part that is still to be dealt means anything.
    pub(super) deck: [Card; 52],
}

impl State {
    #[inline(always)]
    pub(super) fn deal(rules: Rules, deck: &[Card], dealer: usize) -> Self {
        let mut state = Self {
            table: Table::new(rules, dealer, deck[3]),
            hands: [CardSet::EMPTY; SEATS],
            face_down: deck[..3].iter().collect(),
            deck: deck.try_into().expect("a Pishti deck has 52 cards"),
        };
        state.deal_round();
        state
    }

    #[inline(always)]
    fn deal_round(&mut self) {
        let (first, start) = (self.table.mover(), 4 + usize::from(self.table.sides.turn));
        for place in 0..SEATS {
            self.hands[(first + place) % SEATS] = self.deck[start + 4 * place..][..4].iter().collect();
        }
    }

    #[inline(always)]
    pub(super) fn play(&mut self, card: Card) {
        self.hands[self.table.mover()] -= CardSet::of(card);
        self.table.play(card);
        if self.table.sides.turn.is_multiple_of(ROUND) && self.table.sides.turn < TURNS {
            self.deal_round();
        }
    }

    #[inline(always)]
    pub(super) fn view_of(&self, seat: usize) -> View<'_, PishtiTeams> {
        let peeked = if self.table.sees_face_down(seat) { self.face_down } else { CardSet::EMPTY };
        View { table: &self.table, hand: self.hands[seat], peeked }
    }
}
