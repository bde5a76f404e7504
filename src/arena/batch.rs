//! What a thread hands in.

use serde::{Deserialize, Serialize};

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

/// A slow game that had ended when the run stopped, though an earlier one had not. It may have
/// cost money, so it is kept until its turn.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct EarlyGame {
    pub(super) outcome: Outcome,
    rows: String,
    log: String,
    timing: Timing,
}

impl EarlyGame {
    /// `None` for a batch of several games, which are quick.
    pub(super) fn of(Batch { played, text, timing, .. }: Batch) -> Option<Self> {
        let Played::Loose(outcomes) = played else { return None };
        let [(outcome, _)] = <[_; 1]>::try_from(outcomes).ok()?;
        let rows = String::from_utf8(text.rows).ok()?;
        let log = String::from_utf8(text.log).ok()?;
        Some(Self { outcome, rows, log, timing })
    }

    pub(super) fn into_batch(self) -> Batch {
        let text = Text { rows: self.rows.into_bytes(), log: self.log.into_bytes() };
        let played = Played::Loose(vec![(self.outcome, text.lengths())]);
        Batch { games: 1, played, text, timing: self.timing }
    }
}
