//! What the moves so far tell of each seat's hand.

use crate::games::pits::rules::{Meld, Move, SEATS, Table, WILD};

/// The moves of one seat that say most about its cards.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Tells {
    /// The lowest single, and the lowest pair, that it has passed on since it last played one.
    pub(super) passed_on: [Option<u8>; 2],
    /// The rank of the last single that it played.
    pub(super) single: Option<u8>,
    /// Its last lead.
    pub(super) lead: Option<Meld>,
    pub(super) wilds_spent: u8,
}

/// A summary of a hand's moves that a rollout can keep up cheaply.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct MoveSummary(pub(super) [Tells; SEATS]);

impl MoveSummary {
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
                    tells.passed_on[kind] =
                        Some(tells.passed_on[kind].map_or(beat.top(), |top| top.min(beat.top())));
                }
            }
            (Move::Play(meld), beat) => {
                if let Some(kind) = kind(meld) {
                    tells.passed_on[kind] = None;
                }
                if beat.is_none() {
                    tells.lead = Some(meld);
                }
                if meld.is_single() {
                    tells.single = Some(meld.top());
                }
                tells.wilds_spent += (meld.cards & WILD).len() as u8;
            }
            _ => {}
        }
    }
}
