//! The players that only the game of partnerships has.

pub(super) mod expert;
pub(super) mod features;

use super::rules::PishtiTeams;
use crate::learn::Standard;

/// How its `learned` is made.
pub(crate) type TeamsMethod = Standard<PishtiTeams, 32, 16>;

/// The turns in a round.
const ROUND: u8 = PishtiTeams::ROUND;
