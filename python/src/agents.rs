//! The players behind `cardlab.Agent`.

use std::{
    any::Any,
    collections::{HashMap, hash_map::Entry},
    sync::{Arc, Mutex},
};

use cardlab::{Error, Game, Halt, Player, Registry, Rng};
use pyo3::prelude::*;

use crate::{
    convert::Whole,
    desk::lock,
    game::{self, GAMES},
    host::{AgentFacts, Caller, Host},
    matches::Match,
    position::{Position, Ratings},
    raised::Raised,
    watch::Watch,
};

/// One agent's player for each game that it has been asked about.
pub struct PlayerCache {
    registry: Arc<(Registry, String)>,
    pub halt: Halt,
    /// Each is a [`Tracker`].
    made: HashMap<&'static str, Box<dyn Any + Send>>,
    /// Whether the next position is of a new game, whatever it looks like.
    has_new_game: bool,
    /// No other agent needs to be told.
    is_python: bool,
}

/// A player that is not told where a game ends, with the latest position that it met.
struct Tracker<G: Game> {
    player: Player<G>,
    scores: Vec<u32>,
    moves: Vec<G::Move>,
    key: (usize, u128),
}

impl<G: Game> Tracker<G> {
    fn can_reach(&self, position: &cardlab::Position<'_, G>) -> bool {
        if position.scores() != self.scores {
            return position.scores().iter().zip(&self.scores).all(|(now, then)| now >= then);
        }
        let is_same_turn =
            position.moves().len() == self.moves.len() && position.seat() == self.key.0;
        position.moves().starts_with(&self.moves) && (!is_same_turn || position.key() == self.key.1)
    }
}

impl PlayerCache {
    /// The player, which has forgotten its game if `position` cannot be a later one of that.
    pub fn at<G: Game>(
        &mut self,
        position: &cardlab::Position<'_, G>,
    ) -> Result<&mut Player<G>, Error> {
        let (registry, agent) = &*self.registry;
        let made = match self.made.entry(G::NAME) {
            Entry::Occupied(made) => made.into_mut(),
            Entry::Vacant(place) => {
                let player = registry.player_with_halt::<G>(agent, &self.halt)?;
                place.insert(Box::new(Tracker {
                    player,
                    scores: Vec::new(),
                    moves: Vec::new(),
                    key: (0, 0),
                }))
            }
        };
        let follower: &mut Tracker<G> =
            made.downcast_mut().expect("it is kept under its game's name");
        if !self.is_python {
            return Ok(&mut follower.player);
        }
        if std::mem::take(&mut self.has_new_game) || !follower.can_reach(position) {
            follower.player.begin_game();
        }
        position.scores().clone_into(&mut follower.scores);
        position.moves().clone_into(&mut follower.moves);
        follower.key = (position.seat(), position.key());
        Ok(&mut follower.player)
    }
}

#[pyclass(frozen, module = "cardlab._native")]
pub struct Agent {
    registry: Arc<(Registry, String)>,
    /// A call takes one out, so that threads never wait for each other.
    idle: Mutex<Vec<(PlayerCache, Watch)>>,
    /// Python code heeds Ctrl-C by itself.
    is_python: bool,
    raised: Arc<Raised>,
}

impl Agent {
    fn with<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut PlayerCache) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let idle = || lock(&self.idle);
        let (mut players, mut watch) = idle().pop().unwrap_or_else(|| {
            let watch = Watch::default();
            let registry = Arc::clone(&self.registry);
            (
                PlayerCache {
                    registry,
                    halt: watch.halt.clone(),
                    made: HashMap::new(),
                    has_new_game: false,
                    is_python: self.is_python,
                },
                watch,
            )
        });
        let work = || work(&mut players);
        let result = py.detach(|| if self.is_python { Ok(work()) } else { watch.run(work) })?;
        idle().push((players, watch));
        result.map_err(|error| self.raised.exception(py, error))
    }
}

#[pymethods]
impl Agent {
    /// The agent must be known in at least one game.
    #[new]
    fn new(py: Python<'_>, agent: String, guests: Vec<(String, AgentFacts)>) -> PyResult<Self> {
        let name = agent
            .split(':')
            .next()
            .and_then(|labelled| labelled.rsplit('=').next())
            .unwrap_or_default();
        let is_python = !guests.is_empty() || name.trim().eq_ignore_ascii_case("py");
        let host = Host::new(py, Caller::User, guests)?;
        let raised = Arc::clone(&host.raised);
        let registry = game::registry(&host)?;
        let mut checks = GAMES.iter().map(|game| game.check_agent(&registry, &agent));
        if let Some(Err(error)) = checks.next()
            && checks.all(|check| check.is_err())
        {
            return Err(Raised::exception(&raised, py, error));
        }
        Ok(Self {
            registry: Arc::new((registry, agent)),
            idle: Mutex::default(),
            is_python,
            raised,
        })
    }

    fn begin_game(&self) {
        let mut idle = lock(&self.idle);
        idle.iter_mut().for_each(|(players, _)| players.has_new_game = true);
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
