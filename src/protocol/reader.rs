//! The games of a log, one at a time.

use std::path::Path;

use super::log::LOG_LINE_LIMIT;
use crate::{
    error::{Result, refuse},
    text::{Lines, counted},
};

pub(crate) struct LogReader {
    lines: Lines,
    name: String,
    /// The one game that is wanted, if not all are.
    only: Option<u64>,
    read: u64,
}

impl LogReader {
    /// Opens a file, or standard input for `-`.
    pub(crate) fn open(path: &Path, only: Option<u64>) -> Result<Self> {
        Ok(Self { lines: Lines::open(path, LOG_LINE_LIMIT)?, name: path.display().to_string(), only, read: 0 })
    }

    pub(crate) fn of_line(line: String) -> Self {
        let name = "the game".to_owned();
        Self { lines: Lines::new(std::io::Cursor::new(line), &name, LOG_LINE_LIMIT), name, only: None, read: 0 }
    }

    /// The file and the line last read.
    pub(crate) fn place(&self) -> String {
        self.lines.place()
    }

    /// A game's number, from 1, and its line. A log that lacks the game, or has none, is refused.
    pub(crate) fn next_game(&mut self) -> Result<Option<(u64, String)>> {
        while self.only != Some(self.read) {
            let Some(text) = self.lines.next_line()? else {
                match self.only {
                    Some(only) => {
                        refuse!("there is no game {only}: {} holds {}", self.name, counted(self.read, "game"))
                    }
                    None if self.read == 0 => refuse!("{} holds no game", self.name),
                    None => break,
                }
            };
            self.read += 1;
            if self.only.is_none_or(|only| only == self.read) {
                return Ok(Some((self.read, text)));
            }
        }
        Ok(None)
    }
}
