//! Players that can be stopped in the middle of a long search.

use super::{AgentSpec, Player, Registry, Surroundings};
use crate::{
    error::Result,
    game::{Game, GameKind},
    halt::Halt,
};

impl Registry {
    /// As [`Self::player`], but it answers soon after `halt` is raised, with any move or an error.
    ///
    /// # Errors
    ///
    /// As for [`Self::player`].
    pub fn player_with_halt<G: Game>(&self, agent: &str, halt: &Halt) -> Result<Player<G>> {
        let surroundings = Surroundings { halt: halt.clone(), ..Surroundings::default() };
        self.factory(&AgentSpec::parse(agent, GameKind::of::<G>(), self)?, &surroundings)?.player()
    }
}
