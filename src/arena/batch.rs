//! What a thread hands in.

use super::{Tally, Timing, tally::Outcome};

/// Rows of `games.csv` and lines of the log.
#[derive(Debug, Default)]
pub(crate) struct Text {
    pub(crate) rows: Vec<u8>,
    pub(crate) log: Vec<u8>,
}

impl Text {
    pub(crate) const ROW_HEADER: &str = "table,deal,rotation,seat,agent,points,won,drawn\n";

    /// Moves all of `other` to the end.
    pub(super) fn append(&mut self, other: &mut Self) {
        self.rows.append(&mut other.rows);
        self.log.append(&mut other.log);
    }

    pub(super) fn lengths(&self) -> [usize; 2] {
        [self.rows.len(), self.log.len()]
    }
}

/// Consecutive games, played.
pub(super) struct Batch {
    pub(super) games: u64,
    pub(super) played: Played,
    pub(super) text: Text,
    pub(super) timing: Timing,
}

pub(super) enum Played {
    /// Whole deals, added up on the thread that played them.
    Tallied(Tally),
    /// Each game, with the lengths of the text after it.
    Loose(Vec<(Outcome, [usize; 2])>),
}
