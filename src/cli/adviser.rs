//! One built-in agent that answers positions, for `advise`, `bot` and hints.

use crate::{
    agent::{Assessment, Position, Rated},
    agents::Strategy,
    error::{Result, refuse},
    experiment::AgentSpec,
    halt::Halt,
    output::columns,
    player::Player,
    registry::Registry,
    rng::Rng,
    rules::{GameKind, Goal, Scale},
};

pub(super) const DEFAULT_AGENT: &str = "expert";

pub(super) struct Adviser<G: Strategy>(Player<G>);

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
    if agent.command.is_some() {
        refuse!("this takes a built-in agent; an outside program can be sent the position itself");
    }
    Ok(agent)
}

impl<G: Strategy> Adviser<G> {
    pub(super) fn new(text: &str, registry: &Registry) -> Result<Self> {
        let agent = resolve(text, GameKind::parse(G::NAME)?, registry)?;
        Ok(Self(registry.build(&agent.name, &agent.parameters, &Halt::default())))
    }

    pub(super) fn choose(&mut self, position: &Position<'_, G>, seed: u64) -> Result<G::Move> {
        self.0.begin_game();
        self.0.choose(position, None, &mut Rng::new(seed))
    }

    /// Every legal move, best first. One that differs from a rated move only in suits that do not
    /// matter shares its value; one that the agent did not weigh has none.
    pub(super) fn rank(&mut self, position: &Position<'_, G>, seed: u64) -> Result<Assessment<G::Move>> {
        let unrated = |mv| Rated { mv, value: None, error: None };
        let Assessment { scale, moves: rated } = match &mut self.0 {
            Player::Thinker(thinker) => thinker.assess(position, &mut Rng::new(seed)),
            _ => Assessment {
                scale: Goal::new::<G>(position.stakes).scale(),
                moves: vec![unrated(self.choose(position, seed)?)],
            },
        };
        let place_of = |mv| rated.iter().position(|other| other.mv == mv);
        let mut legal: Vec<_> = position
            .legal_moves()
            .into_iter()
            .map(|mv| {
                let place = place_of(mv).or_else(|| place_of(G::representative(position.view, mv)?));
                (place.unwrap_or(rated.len()), place_of(mv).is_none(), mv)
            })
            .collect();
        legal.sort_by_key(|&(place, is_stand_in, _)| (place, is_stand_in));
        let rate = |(place, _, mv): (usize, _, _)| rated.get(place).map_or(unrated(mv), |rated| Rated { mv, ..*rated });
        Ok(Assessment { scale, moves: legal.into_iter().map(rate).collect() })
    }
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
