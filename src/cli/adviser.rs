//! One agent that answers positions, for `advise`, `bot`, `review` and hints.

use serde::Serialize;

use crate::{
    agent::{AgentSpec, Assessment, Player, Rated, Registry, Surroundings},
    error::{Result, refuse},
    game::{Game, GameKind, Position, Scale},
    output::columns,
    rng::Rng,
};

/// The default opponent and adviser.
pub(super) fn strongest(game: GameKind, registry: &Registry) -> &'static str {
    registry.agent_or(game, "expert", "ismcts")
}

/// Refuses an agent that could answer no position of any game.
pub(super) fn check_agent(text: Option<&str>, registry: &Registry) -> Result<()> {
    let tried = registry.games().into_iter().map(|game| resolve(text, game, registry).map(drop));
    tried.reduce(|found, other| found.or_else(|why| other.or(Err(why)))).unwrap_or(Ok(()))
}

pub(super) fn resolve(
    text: Option<&str>,
    game: GameKind,
    registry: &Registry,
) -> Result<AgentSpec> {
    let agent = AgentSpec::parse(text.unwrap_or(strongest(game, registry)), game, registry)?;
    if agent.cheats() {
        refuse!("`cheat` needs the hidden cards, which a position lacks");
    }
    if agent.name == "exec" {
        refuse!("this takes a built-in agent; an outside program can be sent the position itself");
    }
    Ok(agent)
}

pub(super) fn adviser<G: Game>(text: Option<&str>, registry: &Registry) -> Result<Player<G>> {
    let agent = resolve(text, GameKind::of::<G>(), registry)?;
    registry.factory(&agent, &Surroundings::default())?.player()
}

/// Every legal move, best first, as text.
#[derive(Serialize)]
pub(super) struct Advice {
    scale: Scale,
    pub(super) moves: Vec<Advised>,
}

#[derive(Serialize)]
pub(super) struct Advised {
    #[serde(rename = "move")]
    mv: String,
    value: Option<f64>,
    error: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    why_no_value: Option<&'static str>,
}

impl Advice {
    pub(super) fn new<G: Game>(
        adviser: &mut Player<G>,
        position: &Position<'_, G>,
        seed: u64,
    ) -> Result<Self> {
        let Assessment { scale, moves } = adviser.rate(position, &mut Rng::new(seed))?;
        let only_picks = moves.iter().all(|rated| rated.value.is_none());
        let why_no_value = |mv| match G::representative(position.view, mv) {
            _ if only_picks => "this agent only picks a move, which comes first",
            None => {
                "search leaves out a move that spends more wild cards than it must, or spoils a \
                 suit"
            }
            Some(_) => "the agent spent its budget on other moves",
        };
        let advised = |Rated { mv, value, error }: Rated<G::Move>| Advised {
            mv: mv.to_string(),
            value,
            error,
            why_no_value: value.is_none().then(|| why_no_value(mv)),
        };
        Ok(Self { scale, moves: moves.into_iter().map(advised).collect() })
    }

    /// The first `most` moves as a table, with notes on those that have no value.
    pub(super) fn table(&self, most: usize) -> String {
        let mut reasons = Vec::new();
        let (heading, factor, unit) = match self.scale {
            Scale::Margin => ("expected margin", 1.0, ""),
            Scale::Win => ("chance to win", 100.0, "%"),
        };
        let width = if self.moves.iter().any(|rated| rated.error.is_some()) { 3 } else { 2 };
        let row = |rated: &Advised| {
            let note = rated.why_no_value.map(|reason| {
                reasons.extend((!reasons.contains(&reason)).then_some(reason));
                "*".repeat(reasons.iter().take_while(|&&other| other != reason).count() + 1)
            });
            let sign =
                if self.scale == Scale::Margin && rated.value >= Some(0.0) { "+" } else { "" };
            let value = rated.value.map(|value| format!("{sign}{:.2}{unit}", factor * value));
            let error =
                rated.error.map_or("-".to_owned(), |error| format!("{:.2}{unit}", factor * error));
            [rated.mv.clone(), value.or(note).unwrap_or_default(), error][..width].to_vec()
        };
        let shown = || self.moves.iter().take(most);
        let headings = ["move", heading, "standard error"];
        let table = columns(&headings[..width], 1, shown().map(row).collect());
        let note = |(reason, stars)| format!("\n{} No value: {reason}.", "*".repeat(stars));
        let notes = reasons.iter().zip(1..).map(note);
        let order = if shown().filter_map(|rated| rated.value).is_sorted_by(|a, b| a >= b) {
            ""
        } else {
            "\nThe order is the agent's own, which rests on more than these values."
        };
        table + order + &notes.collect::<String>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_order_that_the_values_do_not_explain_has_a_note() {
        let table = |values: [f64; 3]| {
            let advised = |value| Advised {
                mv: "2c".into(),
                value: Some(value),
                error: None,
                why_no_value: None,
            };
            Advice { scale: Scale::Win, moves: values.map(advised).into() }.table(3)
        };
        assert!(
            table([0.5, 0.3, 0.4]).contains("agent's own")
                && !table([0.5, 0.4, 0.4]).contains("agent's own")
        );
    }
}
