//! The JSON that other programs read and write: positions, the log, and the talk with a bot.

mod bot;
mod fields;
mod log;
mod position;
#[cfg_attr(not(unix), path = "no_process.rs")]
mod process;
#[cfg(test)]
mod tests;

pub(crate) use bot::{Bot, BotSetup};
pub(crate) use log::{LOG_LINE_LIMIT, LogLine, LogWriter, Origin, Step};
pub(crate) use position::{POSITION_LIMIT, PositionLine, position_line};
