//! One agent that answers positions, for `advise`, `bot`, `review` and hints.

use crate::{
    agent::{AgentSpec, Assessment, Player, Rated, Registry, Surroundings},
    error::{Result, refuse},
    output::columns,
    rules::{Game, GameKind, Position, Scale},
};

pub(super) const DEFAULT_AGENT: &str = "expert";

/// Refuses an agent that could answer no position of any game.
pub(super) fn check_agent(text: &str, registry: &Registry) -> Result<()> {
    let [first, others @ ..] = GameKind::ALL.map(|game| resolve(text, game, registry));
    others.into_iter().fold(first, |found, other| found.or_else(|why| other.or(Err(why)))).map(drop)
}

pub(super) fn resolve(text: &str, game: GameKind, registry: &Registry) -> Result<AgentSpec> {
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

/// Why the adviser gave a move no value, if it gave none.
pub(super) fn why_no_value<G: Game>(
    position: &Position<'_, G>,
    advice: &Assessment<G::Move>,
    rated: &Rated<G::Move>,
) -> Option<&'static str> {
    rated.value.is_none().then(|| match G::representative(position.view, rated.mv) {
        _ if advice.moves.iter().all(|other| other.value.is_none()) => {
            "this agent only picks a move, which comes first"
        }
        None => "search leaves out a move that spends more wild cards than it must, or spoils a suit",
        Some(_) => "the agent spent its budget on other moves",
    })
}

/// The first `most` moves as a table, with notes on those that have no value.
pub(super) fn advice_table<G: Game>(position: &Position<'_, G>, advice: &Assessment<G::Move>, most: usize) -> String {
    let mut reasons = Vec::new();
    let (heading, factor, unit) = match advice.scale {
        Scale::Margin => ("expected margin", 1.0, ""),
        Scale::Win => ("chance to win", 100.0, "%"),
    };
    let row = |rated: &Rated<G::Move>| {
        let note = why_no_value(position, advice, rated).map(|reason| {
            reasons.extend((!reasons.contains(&reason)).then_some(reason));
            "*".repeat(reasons.iter().take_while(|&&other| other != reason).count() + 1)
        });
        let sign = if advice.scale == Scale::Margin && rated.value >= Some(0.0) { "+" } else { "" };
        let value = rated.value.map(|value| format!("{sign}{:.2}{unit}", factor * value)).or(note).unwrap_or_default();
        let error = rated.error.map_or("-".to_owned(), |error| format!("{:.2}{unit}", factor * error));
        vec![rated.mv.to_string(), value, error]
    };
    let table = columns(&["move", heading, "standard error"], 1, advice.moves.iter().take(most).map(row).collect());
    let notes = reasons.iter().zip(1..).map(|(reason, stars)| format!("\n{} No value: {reason}.", "*".repeat(stars)));
    table + &notes.collect::<String>()
}
