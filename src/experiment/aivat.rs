//! Where `aivat` applies.

use std::path::Path;

use super::{Experiment, Schedule};
use crate::{
    agent::{AgentSpec, Registry, Surroundings},
    aivat::is_known,
    error::{Result, refuse},
    rules::{Engine, Unit, pishti::Pishti},
    text::quoted,
};

impl Experiment {
    pub(super) fn check_aivat(&self) -> Result<()> {
        if self.game.name() != Pishti::NAME {
            refuse!("`aivat` is for two-player pishti: in {} more than one other hand is hidden", self.game.name());
        }
        if self.size.unit() != Unit::Hand {
            refuse!("`aivat` corrects the margin of a hand, and not who wins a game: give `hands` (--hands N)");
        }
        if self.sprt.is_some() {
            refuse!("`aivat` corrects margins, and `sprt` counts wins: use only one");
        }
        if self.everyone().any(AgentSpec::cheats) {
            refuse!("`aivat` averages over the cards that a player cannot see, and `cheat` sees them all");
        }
        Ok(())
    }

    /// Checks that every table has an agent that gives its chances.
    pub(super) fn check_chances(&self, registry: &Registry, folder: &Path) -> Result<()> {
        let surroundings = Surroundings { folder: folder.to_owned(), ..Surroundings::default() };
        let gives_chances = |agent: &AgentSpec| {
            Ok(agent.command.is_none() && is_known(&mut registry.factory::<Pishti>(agent, &surroundings)?.player()?)?)
        };
        let known = self.everyone().map(gives_chances).collect::<Result<Vec<bool>>>()?;
        let tables = Schedule::new(self).tables;
        if let Some(table) = tables.iter().find(|table| !table.entrants.iter().any(|&agent| known[agent])) {
            let labels: Vec<String> = table.entrants.iter().map(|&agent| quoted(&self.agent(agent).label)).collect();
            refuse!(
                "`aivat` needs an agent at each table that gives the chances of its moves, and the table of {} has \
                 none; try `--against learned`",
                labels.join(" and ")
            );
        }
        Ok(())
    }
}
