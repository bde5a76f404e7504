//! What `play` adds to a line of the log: who sat where, and the moves that were taken back.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::log::LogLine;
use crate::game::{Game, Match};

/// A move that a person made, and then took back.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Undo {
    pub(crate) hand: usize,
    #[serde(rename = "move")]
    pub(crate) turn: usize,
    pub(crate) played: String,
}

impl<G: Game> Match<G> {
    /// As [`Self::to_log`]. `players` has the text that gives each seat's agent again, and
    /// `definitions` says which agent that was. A person has neither.
    pub(crate) fn to_sitting(
        &self,
        labels: &[&str],
        players: &[Option<String>],
        definitions: &[Option<Value>],
        undos: &[Undo],
    ) -> String {
        let mut line: Value =
            serde_json::from_str(&self.to_log(labels)).expect("a line of the log is JSON");
        line["definitions"] = json!(definitions);
        line["players"] = json!(players);
        if !undos.is_empty() {
            line["undos"] = json!(undos);
        }
        line.to_string()
    }
}

// Another engine's log may have anything under these names, so they count only where they fit.
impl LogLine {
    pub(crate) fn players(&self) -> Option<Vec<Option<String>>> {
        Vec::deserialize(&self.players).ok()
    }

    pub(crate) fn undos(&self) -> Vec<Undo> {
        Vec::deserialize(&self.undos).unwrap_or_default()
    }
}
