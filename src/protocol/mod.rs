//! The JSON that other programs read and write: positions and the log.

mod fields;
mod log;
mod position;
#[cfg(test)]
mod tests;

pub(crate) use log::{LOG_LINE_LIMIT, LogLine, Origin, Step, write_log};
pub use position::PositionBuf;
pub(crate) use position::{POSITION_LIMIT, PositionLine, position_line};
