//! What `play` adds to a line of the log: who sat where, and the help that the person had.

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

/// A turn on which a person asked for advice.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hint {
    pub(crate) hand: usize,
    #[serde(rename = "move")]
    pub(crate) turn: usize,
}

/// The help that a person had in a game.
#[derive(Debug, Default)]
pub(crate) struct Aids {
    pub(crate) undos: Vec<Undo>,
    pub(crate) hints: Vec<Hint>,
}

impl Aids {
    pub(crate) fn any(&self) -> bool {
        !self.undos.is_empty() || !self.hints.is_empty()
    }
}

impl<G: Game> Match<G> {
    /// As [`Self::to_log`]. `players` has the text that gives each seat's agent again, and
    /// `definitions` says which agent that was. A person has neither.
    pub(crate) fn to_sitting(
        &self,
        labels: &[&str],
        players: &[Option<String>],
        definitions: &[Option<Value>],
        Aids { undos, hints }: &Aids,
    ) -> String {
        let mut line: Value =
            serde_json::from_str(&self.to_log(labels)).expect("a line of the log is JSON");
        line["definitions"] = json!(definitions);
        line["players"] = json!(players);
        if !undos.is_empty() {
            line["undos"] = json!(undos);
        }
        if !hints.is_empty() {
            line["hints"] = json!(hints);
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

    pub(crate) fn aids(&self) -> Aids {
        Aids { undos: self.undos(), hints: Vec::deserialize(&self.hints).unwrap_or_default() }
    }
}
