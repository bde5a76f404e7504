//! Playing an experiment: schedule, games, tallies. Nothing here names a game or touches a file.

mod aivat;
mod batch;
mod game;
mod logged;
mod plan;
mod pool;
mod progress;
mod seats;
mod stopwatch;
mod tally;
#[cfg(test)]
mod tests;
mod timing;
mod worker;

pub(crate) use aivat::PARTS;
pub(crate) use batch::Text;
pub(crate) use logged::{LogTally, LoggedGames, Scoring};
pub(crate) use plan::Plan;
pub(crate) use pool::{Work, play};
pub(crate) use progress::Progress;
pub(crate) use stopwatch::Stopwatch;
pub(crate) use tally::{Cell, Entrant, Moments, Tally, Totals};
pub(crate) use timing::Timing;
