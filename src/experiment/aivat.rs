//! Where `aivat` applies.

use std::path::Path;

use super::{Experiment, schedule::groups};
use crate::{
    agent::{AgentSpec, Registry, Surroundings},
    aivat::{estimator, is_known},
    error::{Result, refuse},
    game::{Game, Unit},
    text::quoted,
};

/// Whether an agent can be the known player, in one game.
pub(crate) struct GivesChances(fn(&AgentSpec, &Registry, &Surroundings) -> Result<bool>);

impl GivesChances {
    pub(crate) fn of<G: Game>() -> Self {
        Self(|agent, registry, surroundings| {
            estimator::<G>(registry)?;
            Ok(agent.command.is_none()
                && is_known(&mut registry.factory::<G>(agent, surroundings)?.player()?)?)
        })
    }
}

impl Experiment {
    pub(super) fn check_aivat(&self) -> Result<()> {
        if self.size.unit() != Unit::Hand {
            refuse!(
                "`aivat` corrects the margin of a hand, and not who wins a game: give `hands` \
                 (--hands N)"
            );
        }
        if self.sprt.is_some() {
            refuse!("`aivat` corrects margins, and `sprt` counts wins: use only one");
        }
        if self.everyone().any(AgentSpec::cheats) {
            refuse!(
                "`aivat` averages over the cards that a player cannot see, and `cheat` sees them \
                 all"
            );
        }
        Ok(())
    }

    /// Checks that every table has an agent that gives its chances.
    pub(super) fn check_chances(&self, registry: &Registry, folder: &Path) -> Result<()> {
        let surroundings = Surroundings { folder: folder.to_owned(), ..Surroundings::default() };
        let GivesChances(gives_chances) = registry.part(self.game);
        let known = self.everyone().map(|agent| gives_chances(agent, registry, &surroundings));
        let known = known.collect::<Result<Vec<bool>>>()?;
        if let Some(table) = groups(self).iter().find(|table| !table.iter().any(|&at| known[at])) {
            let labels: Vec<_> = table.iter().map(|&at| quoted(&self.agent(at).label)).collect();
            refuse!(
                "`aivat` needs an agent at each table that gives the chances of its moves, and \
                 the table of {} has none; try `--against learned`",
                labels.join(" and ")
            );
        }
        Ok(())
    }
}
