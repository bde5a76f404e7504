//! What agents say beside their moves, as a log keeps it.

use std::collections::BTreeMap;

use crate::text::printable;

/// The most bytes in one note.
const NOTE_LIMIT: usize = 4096;
/// The most in one game's, which keeps its line readable.
const GAME_LIMIT: usize = 4 << 20;
const GAP: &str = " […] ";

/// A note as plain text within the limit. Reasoning ends in its conclusion, so the middle goes.
pub(super) fn bounded(note: &str) -> String {
    let note = printable(note);
    let note = note.trim();
    if note.len() <= NOTE_LIMIT {
        return note.to_owned();
    }
    let half = (NOTE_LIMIT - GAP.len()) / 2;
    let start = (0..=half).rev().find_map(|end| note.get(..end));
    let end = (note.len() - half..).find_map(|start| note.get(start..));
    [start.unwrap_or_default(), GAP, end.unwrap_or_default()].concat()
}

/// The notes of one game.
#[derive(Debug, Clone, Default)]
pub(crate) struct Notes {
    /// By hand and turn.
    texts: BTreeMap<(usize, usize), String>,
    bytes: usize,
}

impl Notes {
    pub(crate) fn add(&mut self, hand: usize, turn: usize, note: &str) {
        let note = bounded(note);
        if !note.is_empty() && self.bytes + note.len() <= GAME_LIMIT {
            self.bytes += note.len();
            self.texts.insert((hand, turn), note);
        }
    }

    /// By turn.
    pub(super) fn of_hand(&self, hand: usize) -> BTreeMap<usize, &str> {
        let notes = self.texts.range((hand, 0)..(hand + 1, 0));
        notes.map(|(&(_, turn), note)| (turn, note.as_str())).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_note_keeps_both_ends_and_a_long_game_its_first_notes() {
        let note = format!("First\x1b{}last", "♥".repeat(5000));
        let kept = bounded(&note);
        assert!(kept.starts_with("First ♥") && kept.ends_with("♥last") && kept.len() <= NOTE_LIMIT);
        let mut notes = Notes::default();
        (0..2000).for_each(|hand| notes.add(hand, 3, &"a".repeat(NOTE_LIMIT)));
        assert_eq!([1023, 1024].map(|hand| notes.of_hand(hand).len()), [1, 0]);
    }
}
