//! The games by name. Everything else in the binding is written once, for any game.

use std::{marker::PhantomData, ops::Range, sync::Arc};

use cardlab::{
    Card, Encoding, Error, Game, LogLine, Match, Pishti, PishtiTeams, Pits, PositionBuf, Registry,
    Unit, game_name,
};
use pyo3::{prelude::*, types::PyDict};

use crate::{
    convert::{Rules, bad_value, exception},
    env::{AnyEnv, EnvOptions},
    host::Host,
    matches::AnyMatch,
    position::AnyPosition,
};

/// The one list of the games that Python has.
pub static GAMES: [&dyn AnyGame; 3] = [of::<Pishti>(), of::<PishtiTeams>(), of::<Pits>()];

const fn of<G: Game>() -> &'static dyn AnyGame {
    &Of::<G>(PhantomData)
}

pub fn find(text: &str) -> PyResult<&'static dyn AnyGame> {
    let name = game_name(text).map_err(exception)?;
    let game = GAMES.into_iter().find(|game| game.name() == name);
    game.ok_or_else(|| bad_value(format!("{name} is not in the Python package")))
}

/// What starts a match.
pub struct Terms {
    pub unit: Unit,
    pub rules: Rules,
    pub seed: u64,
    pub deal: u64,
    pub decks: Vec<Vec<Card>>,
}

pub fn unit(text: &str) -> PyResult<Unit> {
    match text {
        "hand" => Ok(Unit::Hand),
        "game" => Ok(Unit::Game),
        _ => Err(bad_value(format!("`unit` must be \"hand\" or \"game\", not {text:?}"))),
    }
}

impl Terms {
    fn start<G: Game>(&self) -> Result<Match<G>, Error> {
        let builder = Match::builder().unit(self.unit).seed(self.seed).deal(self.deal);
        let builder =
            self.rules.0.iter().fold(builder, |builder, (key, value)| builder.rule(key, value));
        self.decks.iter().fold(builder, |builder, deck| builder.deck(deck)).start()
    }
}

pub trait AnyGame: Sync {
    fn name(&self) -> &'static str;
    fn seats(&self) -> usize;
    fn sides(&self) -> usize;
    fn encoding(&self) -> Encoding;
    fn start(&self, terms: &Terms) -> Result<Box<dyn AnyMatch>, Error>;
    fn read_log(&self, line: &str) -> Result<Box<dyn AnyMatch>, Error>;
    fn replay(&self, line: &LogLine) -> Result<Box<dyn AnyMatch>, Error>;
    fn read_position(&self, line: &str) -> Result<Box<dyn AnyPosition>, Error>;
    fn vector_env(&self, terms: &Terms, options: &EnvOptions) -> Result<Box<dyn AnyEnv>, Error>;
    /// Adds this game's `py:` agents, and those that were handed over as objects.
    fn admit(&self, registry: Registry, host: &Arc<Host>) -> Result<Registry, Error>;
    fn check_agent(&self, registry: &Registry, agent: &str) -> Result<(), Error>;
}

struct Of<G>(PhantomData<G>);

impl<G: Game> AnyGame for Of<G> {
    fn name(&self) -> &'static str {
        G::NAME
    }

    fn seats(&self) -> usize {
        G::SEATS
    }

    fn sides(&self) -> usize {
        G::SIDES
    }

    fn encoding(&self) -> Encoding {
        Encoding::of::<G>()
    }

    fn start(&self, terms: &Terms) -> Result<Box<dyn AnyMatch>, Error> {
        Ok(Box::new(terms.start::<G>()?))
    }

    fn read_log(&self, line: &str) -> Result<Box<dyn AnyMatch>, Error> {
        Ok(Box::new(Match::<G>::from_log(line)?))
    }

    fn replay(&self, line: &LogLine) -> Result<Box<dyn AnyMatch>, Error> {
        Ok(Box::new(line.to_match::<G>()?))
    }

    fn read_position(&self, line: &str) -> Result<Box<dyn AnyPosition>, Error> {
        Ok(Box::new(line.parse::<PositionBuf<G>>()?))
    }

    fn vector_env(&self, terms: &Terms, options: &EnvOptions) -> Result<Box<dyn AnyEnv>, Error> {
        Ok(Box::new(options.start(terms.start::<G>()?)?))
    }

    fn admit(&self, registry: Registry, host: &Arc<Host>) -> Result<Registry, Error> {
        host.definitions::<G>().try_fold(registry, Registry::define)
    }

    fn check_agent(&self, registry: &Registry, agent: &str) -> Result<(), Error> {
        registry.player::<G>(agent).map(drop)
    }
}

/// The built-in agents and those in Python, for every game.
pub fn registry(host: &Arc<Host>) -> PyResult<Registry> {
    GAMES
        .iter()
        .try_fold(Registry::new(), |registry, game| game.admit(registry, host))
        .map_err(exception)
}

#[pyfunction]
pub fn game_names() -> Vec<&'static str> {
    GAMES.iter().map(|game| game.name()).collect()
}

/// The fields of a `cardlab.Encoding`.
#[pyfunction]
pub fn describe<'py>(py: Python<'py>, game: &str) -> PyResult<Bound<'py, PyDict>> {
    let game = find(game)?;
    let encoding = game.encoding();
    let spans = |fields: Vec<(&'static str, Range<usize>)>| {
        Vec::from_iter(fields.into_iter().map(|(name, at)| (name, at.start, at.end)))
    };
    let facts = PyDict::new(py);
    facts.set_item("game", game.name())?;
    facts.set_item("seats", game.seats())?;
    facts.set_item("sides", game.sides())?;
    facts.set_item("version", encoding.version)?;
    facts.set_item("size", encoding.size)?;
    facts.set_item("highest", Encoding::HIGHEST)?;
    facts.set_item("fields", spans(encoding.fields))?;
    facts.set_item("actions", encoding.actions)?;
    facts.set_item("state_size", encoding.state_size)?;
    facts.set_item("state_fields", spans(encoding.state_fields))?;
    facts.set_item("action_fields", spans(encoding.action_fields))?;
    facts.set_item("action_features", encoding.action_features)?;
    Ok(facts)
}

/// The game that a line of JSON names.
pub fn named_in(line: &Bound<'_, PyAny>) -> PyResult<&'static dyn AnyGame> {
    let name = line.get_item("game").and_then(|name| name.extract::<String>());
    find(&name.map_err(|_| bad_value("expected a JSON object with the name of a `game`"))?)
}
