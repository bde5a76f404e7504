//! The games behind `cardlab.VectorEnv`.

use std::sync::{Mutex, PoisonError};

use cardlab::{Error, Game, Halt, Registry, Step, VectorEnv};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::{prelude::*, types::PyTuple};

use crate::{
    convert::{Rules, Whole, bad_value, exception, indices, matrix},
    game::{self, Terms},
    position::Position,
    watch::Watch,
};

pub trait AnyEnv: Send {
    /// The same games, with new players that heed `halt`.
    fn seated(self: Box<Self>, seating: &Seating, halt: &Halt) -> Result<Box<dyn AnyEnv>, Error>;
    fn reset(&mut self) -> Result<Step, Error>;
    fn step(&mut self, actions: &[usize]) -> Result<Step, Error>;
    fn position(&self, game: usize) -> Option<Position>;
}

impl<G: Game> AnyEnv for VectorEnv<G> {
    fn seated(self: Box<Self>, seating: &Seating, halt: &Halt) -> Result<Box<dyn AnyEnv>, Error> {
        let registry = Registry::new();
        let mut env = self.halt(halt);
        if let Some(opponent) = &seating.opponent {
            env = env.opponent(registry.player_with_halt(opponent, halt)?)?;
        }
        if let Some(partner) = &seating.partner {
            env = env.partner(registry.player_with_halt(partner, halt)?)?;
        }
        Ok(Box::new(env))
    }

    fn reset(&mut self) -> Result<Step, Error> {
        self.reset()
    }

    fn step(&mut self, actions: &[usize]) -> Result<Step, Error> {
        self.step(actions)
    }

    fn position(&self, game: usize) -> Option<Position> {
        Some(Position::new(self.world(game)?.position()?, None))
    }
}

/// Who plays, in how many games.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Seating {
    #[pyo3(from_py_with = size)]
    pub games: usize,
    #[pyo3(from_py_with = size)]
    pub threads: usize,
    pub opponent: Option<String>,
    pub partner: Option<String>,
    pub skip_forced: bool,
}

fn size(value: &Bound<'_, PyAny>) -> PyResult<usize> {
    value.extract().map(Whole::size)
}

#[pyclass(frozen, module = "cardlab._native")]
pub struct Games(Mutex<SeatedGames>);

struct SeatedGames {
    /// It is lost only if its players cannot be made again.
    env: Option<Box<dyn AnyEnv>>,
    seating: Seating,
    watch: Watch,
}

impl SeatedGames {
    fn seat_players(&mut self) -> PyResult<()> {
        self.watch = Watch::default();
        let seated = self.env.take().map(|env| env.seated(&self.seating, &self.watch.halt));
        self.env = seated.transpose().map_err(exception)?;
        Ok(())
    }

    fn run(
        &mut self,
        work: impl FnOnce(&mut dyn AnyEnv) -> Result<Step, Error> + Send,
    ) -> PyResult<Step> {
        if self.watch.halt.is_raised() {
            self.seat_players()?;
        }
        let env = self
            .env
            .as_deref_mut()
            .ok_or_else(|| bad_value("its agents failed: call `reset` with a seed"))?;
        // Only an agent can make a step long.
        let has_agents = self.seating.opponent.is_some() || self.seating.partner.is_some();
        if has_agents { self.watch.run(|| work(env))? } else { work(env) }.map_err(exception)
    }
}

impl Games {
    /// The lock is waited for without the GIL, so its holder may take that.
    fn with<T: Send>(&self, py: Python<'_>, work: impl FnOnce(&mut SeatedGames) -> T + Send) -> T {
        py.detach(|| work(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner)))
    }
}

#[pymethods]
impl Games {
    #[new]
    fn new(game: &str, seed: Whole, unit: &str, rules: Rules, seating: Seating) -> PyResult<Self> {
        let terms =
            Terms { unit: game::unit(unit)?, rules, seed: seed.0, deal: 0, decks: Vec::new() };
        let env = game::find(game)?.vector_env(&terms, &seating).map_err(exception)?;
        let mut seated = SeatedGames { env: Some(env), seating, watch: Watch::default() };
        seated.seat_players()?;
        Ok(Self(Mutex::new(seated)))
    }

    fn reset<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        arrays(py, self.with(py, |games| games.run(|env| env.reset()))?)
    }

    fn step<'py>(
        &self,
        py: Python<'py>,
        actions: PyReadonlyArray1<'py, i64>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        // Another thread may write to the array once the GIL is released.
        let actions = actions.as_slice()?;
        if let Some(game) = actions.iter().position(|&action| action < 0) {
            return Err(bad_value(format!("game {game}: there is no action {}", actions[game])));
        }
        let actions: Vec<usize> =
            actions.iter().map(|&action| Whole(action as u64).size()).collect();
        arrays(py, self.with(py, |games| games.run(|env| env.step(&actions)))?)
    }

    fn position(&self, py: Python<'_>, game: Whole) -> PyResult<Position> {
        let position = self.with(py, |games| games.env.as_ref()?.position(game.size()));
        position.ok_or_else(|| {
            bad_value(format!("there is no game {}, or `reset` has not begun it", game.0))
        })
    }
}

/// The fields of a `cardlab.Step`.
fn arrays(py: Python<'_>, step: Step) -> PyResult<Bound<'_, PyTuple>> {
    let Step { observations, masks, seats, rewards, done, winners, deals, .. } = step;
    let [size, actions, seat_count] =
        [observations.len(), masks.len(), rewards.len()].map(|all| all / done.len());
    let arrays = (
        matrix(py, observations, size)?,
        matrix(py, masks, actions)?,
        indices(py, seats),
        matrix(py, rewards, seat_count)?,
        PyArray1::from_vec(py, done),
        PyArray1::from_iter(py, winners.into_iter().map(|side| side.map_or(-1, i64::from))),
        PyArray1::from_vec(py, deals),
    );
    arrays.into_pyobject(py)
}
