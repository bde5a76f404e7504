//! The players behind `cardlab.Agent`.

use std::{
    any::Any,
    collections::{HashMap, hash_map::Entry},
    sync::{Arc, Mutex, PoisonError},
};

use cardlab::{Error, Game, Player, Registry, Rng};
use pyo3::prelude::*;

use crate::{
    convert::Whole,
    game::{self, GAMES},
    guest::{Guests, Raised},
    matches::Match,
    position::{Position, Ratings},
};

/// One agent's player for each game that it has been asked about.
pub struct Players {
    registry: Arc<(Registry, String)>,
    made: HashMap<&'static str, Box<dyn Any + Send>>,
}

impl Players {
    pub fn of<G: Game>(&mut self) -> Result<&mut Player<G>, Error> {
        let (registry, agent) = &*self.registry;
        let player = match self.made.entry(G::NAME) {
            Entry::Occupied(made) => made.into_mut(),
            Entry::Vacant(place) => place.insert(Box::new(registry.player::<G>(agent)?)),
        };
        Ok(player.downcast_mut().expect("it is kept under its game's name"))
    }
}

#[pyclass(frozen, module = "cardlab._native")]
pub struct Agent {
    registry: Arc<(Registry, String)>,
    /// A call takes one out, so that threads never wait for each other.
    idle: Mutex<Vec<Players>>,
    raised: Arc<Raised>,
}

impl Agent {
    fn with<T: Send>(&self, py: Python<'_>, work: impl FnOnce(&mut Players) -> Result<T, Error> + Send) -> PyResult<T> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let new = || Players { registry: Arc::clone(&self.registry), made: HashMap::new() };
        let mut players = idle().pop().unwrap_or_else(new);
        let result = py.detach(|| work(&mut players));
        idle().push(players);
        result.map_err(|error| self.raised.exception(py, error))
    }
}

#[pymethods]
impl Agent {
    /// The agent must be known in at least one game.
    #[new]
    fn new(py: Python<'_>, agent: String, guests: Guests) -> PyResult<Self> {
        let raised = Arc::default();
        let registry = game::registry(&guests, &raised)?;
        let mut checks = GAMES.iter().map(|game| game.check_agent(&registry, &agent));
        if let Some(Err(error)) = checks.next()
            && checks.all(|check| check.is_err())
        {
            return Err(Raised::exception(&raised, py, error));
        }
        Ok(Self { registry: Arc::new((registry, agent)), idle: Mutex::default(), raised })
    }

    fn choose(&self, py: Python<'_>, position: &Position, seed: Whole) -> PyResult<String> {
        self.with(py, |players| position.known.choose(players, &mut Rng::new(seed.0)))
    }

    fn rate(&self, py: Python<'_>, position: &Position, seed: Whole) -> PyResult<Ratings> {
        self.with(py, |players| position.known.rate(players, &mut Rng::new(seed.0)))
    }

    fn chances(&self, py: Python<'_>, position: &Position) -> PyResult<Option<Vec<(String, f64)>>> {
        self.with(py, |players| position.known.chances(players))
    }

    fn play(&self, py: Python<'_>, game: &mut Match, seed: Whole) -> PyResult<String> {
        self.with(py, |players| game.0.play_by(players, &mut Rng::new(seed.0)))
    }

    fn finish_hand(&self, py: Python<'_>, game: &mut Match, seed: Whole) -> PyResult<()> {
        self.with(py, |players| game.0.finish_hand_by(players, &mut Rng::new(seed.0)))
    }
}
