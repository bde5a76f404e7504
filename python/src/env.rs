//! The games behind `cardlab.VectorEnv`.

use std::sync::{Mutex, PoisonError};

use cardlab::{Error, Game, Step, VectorEnv};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::{prelude::*, types::PyTuple};

use crate::{
    convert::{Rules, Whole, bad_value, exception, indices, matrix},
    game::{self, Terms},
    position::Position,
};

pub trait AnyEnv: Send {
    fn reset(&mut self) -> Result<Step, Error>;
    fn step(&mut self, actions: &[usize]) -> Result<Step, Error>;
    fn position(&self, game: usize) -> Option<Position>;
}

impl<G: Game> AnyEnv for VectorEnv<G> {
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
pub struct Games(Mutex<Box<dyn AnyEnv>>);

impl Games {
    /// The lock is waited for without the GIL, and is never held by one who waits for the GIL.
    fn with<T: Send>(&self, py: Python<'_>, work: impl FnOnce(&mut dyn AnyEnv) -> T + Send) -> T {
        py.detach(|| work(&mut **self.0.lock().unwrap_or_else(PoisonError::into_inner)))
    }
}

#[pymethods]
impl Games {
    #[new]
    fn new(game: &str, seed: Whole, unit: &str, rules: Rules, seating: Seating) -> PyResult<Self> {
        let terms = Terms { unit: game::unit(unit)?, rules, seed: seed.0, deal: 0, decks: Vec::new() };
        Ok(Self(Mutex::new(game::find(game)?.vector_env(&terms, &seating).map_err(exception)?)))
    }

    fn reset<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        arrays(py, self.with(py, |env| env.reset()).map_err(exception)?)
    }

    fn step<'py>(&self, py: Python<'py>, actions: PyReadonlyArray1<'py, i64>) -> PyResult<Bound<'py, PyTuple>> {
        // Another thread may write to the array once the GIL is released.
        let actions = actions.as_slice()?;
        if let Some(game) = actions.iter().position(|&action| action < 0) {
            return Err(bad_value(format!("game {game}: there is no action {}", actions[game])));
        }
        let actions: Vec<usize> = actions.iter().map(|&action| Whole(action as u64).size()).collect();
        arrays(py, self.with(py, |env| env.step(&actions)).map_err(exception)?)
    }

    fn position(&self, py: Python<'_>, game: Whole) -> PyResult<Position> {
        let position = self.with(py, |env| env.position(game.size()));
        position.ok_or_else(|| bad_value(format!("there is no game {}, or `reset` has not begun it", game.0)))
    }
}

/// The fields of a `cardlab.Step`.
fn arrays(py: Python<'_>, step: Step) -> PyResult<Bound<'_, PyTuple>> {
    let Step { observations, masks, seats, rewards, done, winners, deals, .. } = step;
    let [size, actions, seat_count] = [observations.len(), masks.len(), rewards.len()].map(|all| all / done.len());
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
