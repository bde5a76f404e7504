//! Agents that are written in Python, as cardlab sees them.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, PoisonError},
};

use cardlab::{Agent, Chances, Definition, Encoding, Error, Game, Halt, Position, Rng, Setup, Turn};
use numpy::{Element, PyArray2, PyArrayMethods};
use pyo3::{
    exceptions::{PyException, PyTypeError},
    prelude::*,
};

use crate::convert::{bad_value, exception, matrix};

/// The Python side of this file.
const BRIDGE: &str = "cardlab._bridge";

/// The latest exceptions of agents. An [`Error`] carries only their text through a run.
#[derive(Default)]
pub struct Raised(Mutex<VecDeque<(String, PyErr)>>);

impl Raised {
    const KEPT: usize = 64;

    fn keep(&self, py: Python<'_>, raised: PyErr, kind: fn(String) -> Error) -> Error {
        let described = py.import(BRIDGE).and_then(|bridge| bridge.call_method1("describe", (&raised,))?.extract());
        let text: String = described.unwrap_or_else(|_: PyErr| raised.to_string());
        // KeyboardInterrupt and SystemExit are no faults to make up for.
        let error = if raised.is_instance_of::<PyException>(py) { kind(text.clone()) } else { Error::fatal(&text) };
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.push_front((text, raised));
        // Dropping an exception can run Python code, which must not meet the lock.
        let oldest = (kept.len() > Self::KEPT).then(|| kept.pop_back());
        drop(kept);
        drop(oldest);
        error
    }

    /// The exception behind `error`, with a note of where it came up, or else a new one.
    pub fn exception(&self, py: Python<'_>, error: Error) -> PyErr {
        let message = error.to_string();
        let kept = std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner));
        let Some((text, raised)) = kept.into_iter().find(|(text, _)| message.contains(text)) else {
            return exception(error);
        };
        let context = message.replace(&text, "");
        match context.trim().trim_end_matches(':') {
            "" => raised,
            context => raised.add_note(py, context).err().unwrap_or(raised),
        }
    }
}

/// The agents that were handed over as objects: each with a name, a revision and a `_bridge.Guest`.
#[derive(Default)]
pub struct Guests(Vec<(String, u32, Arc<Py<PyAny>>)>);

impl FromPyObject<'_, '_> for Guests {
    type Error = PyErr;

    fn extract(guests: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let guests: Vec<(String, u32, Py<PyAny>)> = guests.extract()?;
        Ok(Self(guests.into_iter().map(|(name, revision, guest)| (name, revision, Arc::new(guest))).collect()))
    }
}

impl Guests {
    /// One for each guest, and one for `py:`.
    pub fn definitions<G: Game>(&self, raised: &Arc<Raised>) -> impl Iterator<Item = Definition<G>> {
        let handed = self.0.iter().map(|(name, revision, guest)| {
            let (guest, raised) = (Arc::clone(guest), Arc::clone(raised));
            Definition::new(name, *revision, "an object in Python", move |setup| {
                Guest::new(setup, &raised, |py| Ok(guest.bind(py).clone()))
            })
        });
        let raised = Arc::clone(raised);
        let loaded = Definition::program("py", "what a Python function returns: MODULE.FACTORY[:KEY=VALUE,...]", {
            move |setup: &Setup<G>| {
                Guest::new(setup, &raised, |py| {
                    py.import(BRIDGE)?.call_method1("load", (setup.command(), setup.folder()))
                })
            }
        });
        handed.chain([loaded]).map(Definition::shared)
    }
}

struct Guest {
    ask: Py<PyAny>,
    /// For a policy; a function of one position has none.
    batch: Option<usize>,
    halt: Halt,
    raised: Arc<Raised>,
}

impl Guest {
    fn new<G: Game>(
        setup: &Setup<G>,
        raised: &Arc<Raised>,
        find: impl for<'py> FnOnce(Python<'py>) -> PyResult<Bound<'py, PyAny>>,
    ) -> Result<Self, Error> {
        Python::attach(|py| {
            let read =
                |guest: Bound<'_, PyAny>| Ok((guest.getattr("ask")?.unbind(), guest.getattr("batch")?.extract()?));
            let (ask, batch) = find(py).and_then(read).map_err(|why| raised.keep(py, why, Error::bad_input))?;
            Ok(Self { ask, batch, halt: setup.halt().clone(), raised: Arc::clone(raised) })
        })
    }

    fn call<T>(&self, work: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>) -> Result<T, Error> {
        if self.halt.is_raised() {
            return Err(Error::interrupted("halted"));
        }
        Python::attach(|py| work(self.ask.bind(py)).map_err(|why| self.raised.keep(py, why, Error::failed)))
    }

    fn ask_function<G: Game>(&self, position: &Position<'_, G>, rng: &mut Rng) -> Result<G::Move, Error> {
        // As for an outside bot, the seed is the top 53 bits of one word.
        let shown = crate::position::Position::new(*position, Some(rng.word() >> 11));
        self.call(|ask| {
            let answer = ask.call1((shown,))?;
            let Ok(text) = answer.extract::<String>() else {
                return Err(PyTypeError::new_err(format!("an agent returns a move as a str, not {}", answer.repr()?)));
            };
            position.parse_move(&text).map_err(|why| bad_value(format!("it played {text:?}: {why}")))
        })
    }

    /// Asks a policy about all of `positions`, and hands `visit` each one's legal moves with their weights.
    fn ask_policy<G: Game>(
        &self,
        positions: &[Position<'_, G>],
        mut visit: impl FnMut(usize, &[(G::Move, f64)]),
    ) -> Result<(), Error> {
        let [size, actions] = Encoding::sizes::<G>();
        let (mut observations, mut masks) = (vec![0; positions.len() * size], vec![false; positions.len() * actions]);
        for ((position, row), mask) in
            positions.iter().zip(observations.chunks_mut(size)).zip(masks.chunks_mut(actions))
        {
            position.encode(row, mask);
        }
        self.call(|ask| {
            let answer = ask.call1((matrix(ask.py(), observations, size)?, matrix(ask.py(), masks, actions)?))?;
            match answer.cast::<PyArray2<f32>>() {
                Ok(chances) => weigh(positions, chances, &mut visit),
                Err(_) => weigh(positions, answer.cast::<PyArray2<f64>>()?, &mut visit),
            }
        })
    }
}

/// The bridge has checked the shape of `chances`, and that each is finite and not negative.
fn weigh<G: Game, T: Element + Copy + Into<f64>>(
    positions: &[Position<'_, G>],
    chances: &Bound<'_, PyArray2<T>>,
    visit: &mut impl FnMut(usize, &[(G::Move, f64)]),
) -> PyResult<()> {
    let (chances, [_, actions]) = (chances.try_readonly()?, Encoding::sizes::<G>());
    let mut weights = Vec::new();
    for (game, (position, row)) in positions.iter().zip(chances.as_slice()?.chunks_exact(actions)).enumerate() {
        weights.clear();
        weights.extend(position.actions().into_iter().map(|(action, mv)| (mv, row[action].into())));
        let total: f64 = weights.iter().map(|&(_, weight)| weight).sum();
        if total <= 0.0 || !total.is_finite() {
            return Err(bad_value(format!("game {game} of the batch: the legal actions' chances add up to {total}")));
        }
        visit(game, &weights);
    }
    Ok(())
}

impl<G: Game> Agent<G> for Guest {
    fn choose(&mut self, position: &Position<'_, G>, rng: &mut Rng) -> G::Move {
        self.try_choose(position, rng).expect("cardlab asks through `try_choose`")
    }

    fn try_choose(&mut self, position: &Position<'_, G>, rng: &mut Rng) -> Result<G::Move, Error> {
        match self.batch {
            None => self.ask_function(position, rng),
            Some(_) => Ok(self.choose_batch(&mut [Turn::new(*position, rng)])?[0]),
        }
    }

    fn choose_batch(&mut self, turns: &mut [Turn<'_, G>]) -> Result<Vec<G::Move>, Error> {
        if self.batch.is_none() {
            return turns.iter_mut().map(|turn| self.ask_function(&turn.position, turn.rng)).collect();
        }
        let positions: Vec<_> = turns.iter().map(|turn| turn.position).collect();
        let mut moves = Vec::with_capacity(turns.len());
        self.ask_policy(&positions, |game, weights| {
            moves.extend(turns[game].rng.weighted(weights.iter().map(|&(_, weight)| weight)).map(|at| weights[at].0));
        })?;
        Ok(moves)
    }

    fn batch_size(&self) -> Option<usize> {
        self.batch
    }

    fn chances(&mut self, position: &Position<'_, G>) -> Result<Option<Chances<G::Move>>, Error> {
        let mut chances = None;
        if self.batch.is_some() {
            self.ask_policy(&[*position], |_, weights| {
                let total: f64 = weights.iter().map(|&(_, weight)| weight).sum();
                chances = Some(weights.iter().map(|&(mv, weight)| (mv, weight / total)).collect());
            })?;
        }
        Ok(chances)
    }
}
