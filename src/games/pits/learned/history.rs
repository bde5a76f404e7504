//! What the moves so far tell of each seat's hand.

use std::cell::RefCell;

use crate::{
    game::{Position, Start},
    games::pits::rules::{Meld, Move, Pits, Rules, SEATS, Table, WILD},
};

/// Stands for no rank, and is above them all.
pub(super) const NONE: u8 = 14;

/// The moves of one seat that say most about its cards.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Tells {
    /// The lowest single, and the lowest pair, that it has passed on since it last played one.
    pub(super) passed_on: [u8; 2],
    /// The rank of the last single that it played.
    pub(super) single: u8,
    /// Its last lead.
    pub(super) lead: Option<Meld>,
    pub(super) wilds_spent: u8,
}

/// A summary of a hand's moves that a rollout can keep up cheaply.
#[derive(Debug, Clone, Copy)]
pub(crate) struct MoveSummary(pub(super) [Tells; SEATS]);

/// The moves that were last summed up. The next position mostly has just a few more.
struct Replay {
    origin: (Rules, Start),
    moves: Vec<Move>,
    table: Table,
    summary: MoveSummary,
}

impl MoveSummary {
    const EMPTY: Self =
        Self([Tells { passed_on: [NONE; 2], single: NONE, lead: None, wilds_spent: 0 }; SEATS]);

    pub(crate) fn of(position: &Position<'_, Pits>) -> Self {
        thread_local!(static LAST: RefCell<Option<Replay>> = const { RefCell::new(None) });
        let origin = (position.view.table.rules, position.start);
        LAST.with_borrow_mut(|last| {
            last.take_if(|last| last.origin != origin || !position.moves.starts_with(&last.moves));
            let Replay { moves, table, summary, .. } = last.get_or_insert_with(|| Replay {
                origin,
                moves: Vec::with_capacity(128),
                table: Table::new(origin.0, origin.1),
                summary: Self::EMPTY,
            });
            for &mv in &position.moves[moves.len()..] {
                summary.note(table, mv);
                table.play(mv);
                moves.push(mv);
            }
            *summary
        })
    }

    /// Takes note of a move that is about to be played at `table`.
    #[inline(always)]
    pub(crate) fn note(&mut self, table: &Table, mv: Move) {
        let tells = &mut self.0[table.mover()];
        let kind = |meld: Meld| {
            (meld.length() == 1 && meld.width() <= 2).then(|| usize::from(meld.width()) - 1)
        };
        match (mv, table.beat) {
            (Move::Pass, Some(beat)) => {
                if let Some(kind) = kind(beat) {
                    tells.passed_on[kind] = tells.passed_on[kind].min(beat.top());
                }
            }
            (Move::Play(meld), beat) => {
                if let Some(kind) = kind(meld) {
                    tells.passed_on[kind] = NONE;
                }
                if beat.is_none() {
                    tells.lead = Some(meld);
                }
                if meld.is_single() {
                    tells.single = meld.top();
                }
                tells.wilds_spent += (meld.cards & WILD).len() as u8;
            }
            _ => {}
        }
    }
}
