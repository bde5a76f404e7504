//! The JSON that other programs read and write: positions and the log.

mod fields;
mod log;
mod position;
mod reader;
mod sitting;
#[cfg(test)]
mod tests;

pub(crate) use log::{LOG_LINE_LIMIT, LogLine, Origin, Step, write_log};
pub use position::PositionBuf;
pub(crate) use position::{POSITION_LIMIT, PositionLine, moment_word, position_line};
pub(crate) use reader::LogReader;
pub(crate) use sitting::Undo;
