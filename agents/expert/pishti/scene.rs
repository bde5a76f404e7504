//! The table, with what each seat has given away in this round.

use crate::{
    cards::Card,
    rules::pishti::{ROUND, Table},
};

/// What a seat's play in this round says about its hand. Each field has a bit for each rank.
#[derive(Debug, Clone, Copy, Default)]
struct Tells {
    left_unmatched: u16,
    played: u16,
}

/// What the other seat has done with a rank in this round.
#[derive(Debug, Clone, Copy)]
pub(super) enum Tell {
    Nothing,
    LeftUnmatched,
    Played,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Scene {
    pub(super) table: Table,
    /// Of the seat to move, then the other.
    tells: [Tells; 2],
    top_is_blank: bool,
}

impl Scene {
    /// The start of the hand that has come to `table`.
    pub(super) fn opening(table: &Table) -> Self {
        Self {
            table: Table::new(table.rules, table.dealer.into(), table.face_up),
            tells: Default::default(),
            top_is_blank: false,
        }
    }

    #[inline(always)]
    pub(super) fn after(mut self, card: Card) -> Self {
        let [mut mover, other] = self.tells;
        mover.played |= 1 << card.rank_index();
        mover.left_unmatched |= u16::from(card.rank_index() != self.table.top && !self.top_is_blank) << self.table.top;
        self.top_is_blank = false;
        self.table.play(card);
        self.tells = if self.is_between_rounds() { Default::default() } else { [other, mover] };
        self
    }

    /// Plays a card that stands in for several, and so is neither counted as shown nor read as a tell.
    #[inline(always)]
    pub(super) fn after_blank(self, stand_in: Card) -> Self {
        let mut next = self.after(stand_in);
        (next.table.shown, next.top_is_blank) = (self.table.shown, true);
        next
    }

    #[inline(always)]
    pub(super) fn is_between_rounds(&self) -> bool {
        self.table.turn.is_multiple_of(ROUND)
    }

    /// What the seat to move has seen the other do with `rank`.
    #[inline(always)]
    pub(super) fn tell(&self, rank: u8) -> Tell {
        let other = self.tells[1];
        if other.left_unmatched >> rank & 1 == 1 {
            Tell::LeftUnmatched
        } else if other.played >> rank & 1 == 1 {
            Tell::Played
        } else {
            Tell::Nothing
        }
    }
}
