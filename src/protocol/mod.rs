//! The JSON that other programs read and write: positions and the log.

mod fields;
mod log;
mod notes;
mod position;
mod reader;
mod sitting;
#[cfg(test)]
mod tests;

pub use log::LogLine;
pub(crate) use log::{Credits, LOG_LINE_LIMIT, Origin, Replayed, write_log};
pub(crate) use notes::Notes;
pub use position::PositionBuf;
pub(crate) use position::{POSITION_LIMIT, PositionLine, moment_word, position_line};
pub use reader::LogReader;
pub(crate) use sitting::{Aids, Hint, Undo};
