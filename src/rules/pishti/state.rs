//! A hand in play: the table and the hidden cards.

use super::{FaceDown, Haul, Pishti, ROUND, Rules, TURNS, Table};
use crate::{
    cards::{Card, CardSet},
    rules::View,
};

/// Where the first round starts in the deck.
pub(super) const FIRST_ROUND: usize = 4;

#[derive(Debug, Clone, Copy)]
pub struct State {
    pub(crate) table: Table,
    /// The hand of the seat to move, then the other.
    pub(crate) hands: [CardSet; 2],
    pub(crate) face_down: CardSet,
    /// Only the part that is still to be dealt means anything.
    pub(super) deck: [Card; 52],
}

impl State {
    #[inline(always)]
    pub(super) fn deal(rules: Rules, deck: &[Card], dealer: usize) -> Self {
        let mut state = Self {
            table: Table::new(rules, dealer, deck[3]),
            hands: [CardSet::EMPTY; 2],
            face_down: deck[..3].iter().collect(),
            deck: deck.try_into().expect("a Pishti deck has 52 cards"),
        };
        state.deal_round();
        state
    }

    #[inline(always)]
    fn deal_round(&mut self) {
        let round = &self.deck[FIRST_ROUND + usize::from(self.table.turn)..][..8];
        self.hands = [round[..4].iter().collect(), round[4..].iter().collect()];
    }

    #[inline(always)]
    pub(super) fn play(&mut self, card: Card) {
        self.play_within_round(card);
        if self.table.turn.is_multiple_of(ROUND) && self.table.turn < TURNS {
            self.deal_round();
        }
    }

    #[inline(always)]
    fn play_within_round(&mut self, card: Card) {
        debug_assert!(self.hands[0].contains(card));
        self.hands = [self.hands[1], self.hands[0] - CardSet::of(card)];
        self.table.play(card);
    }

    #[inline(always)]
    pub(super) fn view(&self) -> View<'_, Pishti> {
        self.table.view(self.hands[0], self.face_down)
    }

    #[inline(always)]
    pub(super) fn view_of(&self, seat: usize) -> View<'_, Pishti> {
        let side = seat ^ self.table.mover();
        let peeked = if self.table.side_sees_face_down(side) { self.face_down } else { CardSet::EMPTY };
        View { table: &self.table, hand: self.hands[side], peeked }
    }

    /// The six rounds of a hand that was just dealt: four cards for the first to move, then the dealer's.
    #[inline(always)]
    pub(crate) fn rounds(&self) -> &[[Card; 8]] {
        self.deck[FIRST_ROUND..].as_chunks().0
    }

    /// What each seat has at the end of the hand, face-down points included.
    #[inline(always)]
    pub(crate) fn final_hauls(&self) -> [Haul; 2] {
        self.table.final_hauls(self.face_down)
    }

    /// The cards of the rounds still to be dealt.
    pub(crate) fn stock(&self) -> &[Card] {
        &self.deck[self.table.stock_start()..]
    }
}

impl Table {
    /// What the seat to move knows, if it holds `hand`.
    #[inline(always)]
    pub(crate) fn view(&self, hand: CardSet, face_down: CardSet) -> View<'_, Pishti> {
        View { table: self, hand, peeked: if self.mover_sees_face_down() { face_down } else { CardSet::EMPTY } }
    }

    #[inline(always)]
    fn mover_sees_face_down(&self) -> bool {
        self.side_sees_face_down(0)
    }

    /// `side` is 0 for the seat to move, and 1 for the other.
    #[inline(always)]
    pub(super) fn side_sees_face_down(&self, side: usize) -> bool {
        match self.rules.face_down {
            FaceDown::Hidden => false,
            FaceDown::Taker => self.taken[side].has_opening(),
            FaceDown::Open => true,
        }
    }

    /// Where the next round starts in the deck.
    #[inline(always)]
    pub(super) fn stock_start(&self) -> usize {
        FIRST_ROUND + usize::from((self.turn / ROUND * ROUND + ROUND).min(TURNS))
    }
}
