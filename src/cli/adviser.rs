//! One agent that answers positions, for `advise`, `bot` and hints.

use crate::{
    agent::{AgentSpec, Assessment, Player, Rated, Registry, Surroundings},
    error::{Result, refuse},
    output::columns,
    rules::{Game, GameKind, Scale},
};

pub(super) const DEFAULT_AGENT: &str = "expert";

/// Refuses an agent that could answer no position of any game.
pub(super) fn check_agent(text: &str, registry: &Registry) -> Result<()> {
    let [first, others @ ..] = GameKind::ALL.map(|game| resolve(text, game, registry));
    others.into_iter().fold(first, |found, other| found.or_else(|why| other.or(Err(why)))).map(drop)
}

fn resolve(text: &str, game: GameKind, registry: &Registry) -> Result<AgentSpec> {
    let agent = AgentSpec::parse(text, game, registry)?;
    if agent.cheats() {
        refuse!("`cheat` needs the hidden cards, which a position lacks");
    }
    if agent.name == "exec" {
        refuse!("this takes a built-in agent; an outside program can be sent the position itself");
    }
    Ok(agent)
}

pub(super) fn adviser<G: Game>(text: &str, registry: &Registry) -> Result<Player<G>> {
    registry.factory(&resolve(text, G::KIND, registry)?, &Surroundings::default())?.player()
}

/// The first `most` moves as a table.
pub(super) fn advice_table<M: ToString>(advice: &Assessment<M>, most: usize) -> String {
    let (heading, factor, unit) = match advice.scale {
        Scale::Margin => ("expected margin", 1.0, ""),
        Scale::Win => ("chance to win", 100.0, "%"),
    };
    let row = |rated: &Rated<M>| {
        let sign = if advice.scale == Scale::Margin && rated.value >= Some(0.0) { "+" } else { "" };
        let value = rated.value.map_or("-".to_owned(), |value| format!("{sign}{:.2}{unit}", factor * value));
        let error = rated.error.map_or("-".to_owned(), |error| format!("{:.2}{unit}", factor * error));
        vec![rated.mv.to_string(), value, error]
    };
    columns(&["move", heading, "standard error"], 1, advice.moves.iter().take(most).map(row))
}
