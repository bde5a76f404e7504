//! The public table, by kinds of card. Between rounds the rest of the hand depends on nothing else.
//!
//! Here seat 0 is the one that moves first, and seat 1 is the dealer.

use std::hash::{Hash, Hasher};

use super::kinds::{JACK, Kinds, POINTS, RANK};

pub(super) const ROUNDS: usize = 6;
/// The turns in a round.
pub(super) const ROUND: usize = 8;
const TURNS: u8 = 48;

/// The rule options that change what a table is worth.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Variant {
    pub(super) jack_on_single: bool,
    pub(super) last_card_pishti: bool,
    /// Whether both seats see the face-down cards.
    pub(super) open: bool,
}

impl Variant {
    pub(super) const DEFAULT: Self =
        Self { jack_on_single: false, last_card_pishti: true, open: false };
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Table {
    pub(super) unseen: Kinds,
    pub(super) turn: u8,
    /// The rank of the top card.
    pub(super) top: Option<u8>,
    pub(super) pile_cards: u8,
    /// These and `points` leave out face-down cards that nobody has seen.
    pub(super) pile_points: u8,
    pub(super) cards: [u8; 2],
    pub(super) points: [u16; 2],
    pub(super) first_taker: Option<u8>,
    /// The dealer, until somebody takes.
    pub(super) last_taker: u8,
    pub(super) variant: Variant,
}

impl Table {
    /// The table before the first round. `face_down` is empty unless the variant is open.
    pub(super) fn new(variant: Variant, face_up: usize, face_down: Kinds) -> Self {
        let shown = face_down.with(face_up);
        Self {
            unseen: Kinds(Kinds::DECK.0 - shown.0),
            turn: 0,
            top: Some(RANK[face_up]),
            pile_cards: 4,
            pile_points: shown.points(),
            cards: [0; 2],
            points: [0; 2],
            first_taker: None,
            last_taker: 1,
            variant,
        }
    }

    /// From 0.
    pub(super) fn round(&self) -> usize {
        usize::from(self.turn) / ROUND
    }

    pub(super) fn is_over(&self) -> bool {
        self.turn == TURNS
    }

    pub(super) fn unseen_cards(&self) -> u8 {
        TURNS - self.turn + if self.variant.open { 0 } else { 3 }
    }

    /// The table after the seat to move has played a card of this kind.
    #[inline(always)]
    pub(super) fn after(mut self, kind: usize) -> Self {
        let seat = self.turn % 2;
        let matches = self.top == Some(RANK[kind]);
        self.unseen = self.unseen.without(kind);
        self.turn += 1;
        self.pile_cards += 1;
        self.pile_points += POINTS[kind];
        if !matches && (kind != JACK || self.top.is_none()) {
            self.top = Some(RANK[kind]);
            return self;
        }
        let may_earn = self.pile_cards == 2 && (self.variant.last_card_pishti || !self.is_over());
        let bonus = match (matches, kind == JACK) {
            _ if !may_earn => 0,
            (true, true) => 20,
            (true, false) => 10,
            (false, _) => 10 * u16::from(self.variant.jack_on_single),
        };
        self.points[usize::from(seat)] += bonus;
        self.taken_by(seat)
    }

    #[inline(always)]
    fn taken_by(mut self, seat: u8) -> Self {
        self.cards[usize::from(seat)] += std::mem::take(&mut self.pile_cards);
        self.points[usize::from(seat)] += u16::from(std::mem::take(&mut self.pile_points));
        self.top = None;
        self.first_taker.get_or_insert(seat);
        self.last_taker = seat;
        self
    }

    /// The points to expect of the face-down cards, if nobody has seen them.
    pub(super) fn hidden_points(&self) -> f32 {
        match self.variant.open {
            true => 0.0,
            false => f32::from(3 * self.unseen.points()) / f32::from(self.unseen_cards()),
        }
    }

    /// The first seat's lead in the points that are taken, with those to expect face down.
    pub(super) fn margin_so_far(&self) -> f32 {
        let lead = f32::from(self.points[0]) - f32::from(self.points[1]);
        match self.first_taker {
            Some(0) => lead + self.hidden_points(),
            Some(_) => lead - self.hidden_points(),
            None => lead,
        }
    }

    /// The points that pishtis have earned.
    pub(super) fn bonuses(&self) -> u32 {
        let for_cards = Kinds::DECK.points() - self.unseen.points() - self.pile_points;
        u32::from(self.points[0] + self.points[1] - u16::from(for_cards))
    }

    /// What each seat scores for a hand that is over.
    pub(super) fn final_points(&self) -> [u16; 2] {
        let swept = self.taken_by(self.last_taker);
        [0, 1].map(|seat| {
            let has_face_down = swept.first_taker == Some(seat as u8);
            let face_down = if has_face_down { self.unseen.points() } else { 0 };
            let majority = if swept.cards[seat] > 26 { 3 } else { 0 };
            swept.points[seat] + u16::from(face_down) + majority
        })
    }
}

/// Hashing is much of the time that a tree takes to build, so the fields go in as two words.
impl Hash for Table {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.unseen.0);
        state.write_u64(u64::from_le_bytes([
            self.top.unwrap_or(u8::MAX),
            self.pile_cards,
            self.pile_points,
            self.cards[0],
            self.points[0] as u8,
            self.points[1] as u8,
            self.first_taker.unwrap_or(u8::MAX),
            self.last_taker,
        ]));
    }
}
