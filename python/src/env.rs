//! The games behind `cardlab.VectorEnv`.

use std::sync::{Arc, Mutex};

use cardlab::{Error, Game, Halt, NextGame, Registry, Reward, StepBuffers, VectorEnv};
use numpy::{Element, PyArray1, PyArrayDyn, PyArrayMethods, PyReadonlyArray1, PyReadwriteArrayDyn};
use pyo3::prelude::*;

use crate::{
    convert::{Rules, Whole, bad_value, exception},
    desk::lock,
    game::{self, Terms},
    host::{AgentFacts, Caller, Host},
    position::Position,
    raised::Raised,
    watch::Watch,
};

pub trait AnyEnv: Send {
    /// Seats new players, which heed `halt`.
    fn seat(&mut self, cast: &Cast, halt: &Halt) -> Result<(), Error>;
    fn next_games(&mut self) -> Vec<&mut NextGame>;
    /// A step, or without actions a reset. It returns the games that were forfeited.
    fn run(&mut self, actions: Option<&[usize]>, out: StepBuffers) -> Result<Vec<usize>, Error>;
    fn chances(&mut self) -> Result<Vec<f32>, Error>;
    fn opponents(&self) -> Vec<Option<usize>>;
    fn position(&self, game: usize) -> Option<Position>;
    fn snapshot(&self) -> String;
    fn restore(&mut self, snapshot: &str) -> Result<(), Error>;
}

impl<G: Game> AnyEnv for VectorEnv<G> {
    fn seat(&mut self, cast: &Cast, halt: &Halt) -> Result<(), Error> {
        let player = |agent: &String| cast.registry.player_with_halt(agent, halt);
        let opponents = cast.opponents.iter().map(player).collect::<Result<Vec<_>, _>>()?;
        let partner = cast.partner.as_ref().map(player).transpose()?;
        let teacher = cast.teacher.as_ref().map(player).transpose()?;
        self.set_opponents(&opponents)?;
        partner.map_or(Ok(()), |player| self.set_partner(player))?;
        teacher.map_or(Ok(()), |player| self.set_teacher(player))?;
        self.set_halt(halt);
        Ok(())
    }

    fn next_games(&mut self) -> Vec<&mut NextGame> {
        self.next_games().collect()
    }

    fn run(&mut self, actions: Option<&[usize]>, out: StepBuffers) -> Result<Vec<usize>, Error> {
        match actions {
            Some(actions) => self.step_into(actions, out),
            None => self.reset_into(out).and(Ok(Vec::new())),
        }
    }

    fn chances(&mut self) -> Result<Vec<f32>, Error> {
        self.chances()
    }

    fn opponents(&self) -> Vec<Option<usize>> {
        self.opponents()
    }

    fn position(&self, game: usize) -> Option<Position> {
        Some(Position::new(self.world(game)?.position()?, None))
    }

    fn snapshot(&self) -> String {
        self.snapshot()
    }

    fn restore(&mut self, snapshot: &str) -> Result<(), Error> {
        self.restore(snapshot)
    }
}

/// How many games there are, and how they are stepped.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct EnvOptions {
    #[pyo3(from_py_with = size)]
    games: usize,
    #[pyo3(from_py_with = size)]
    threads: usize,
    #[pyo3(from_py_with = reward)]
    reward: Reward,
    skip_forced: bool,
    end_early: bool,
    pause_at_ends: bool,
    allow_forfeits: bool,
}

fn size(value: &Bound<'_, PyAny>) -> PyResult<usize> {
    value.extract().map(Whole::size)
}

fn reward(value: &Bound<'_, PyAny>) -> PyResult<Reward> {
    match value.extract::<String>().as_deref() {
        Ok("margin") => Ok(Reward::Margin),
        Ok("points") => Ok(Reward::Points),
        Ok("win") => Ok(Reward::Win),
        _ => Err(bad_value(format!(
            "`reward` must be \"margin\", \"points\" or \"win\", not {value:?}"
        ))),
    }
}

impl EnvOptions {
    pub fn start<G: Game>(&self, first: cardlab::Match<G>) -> Result<VectorEnv<G>, Error> {
        type Switch<G> = (bool, fn(VectorEnv<G>) -> VectorEnv<G>);
        let switches: [Switch<G>; 4] = [
            (self.skip_forced, VectorEnv::skip_forced),
            (self.end_early, VectorEnv::end_early),
            (self.pause_at_ends, VectorEnv::pause_at_ends),
            (self.allow_forfeits, VectorEnv::allow_forfeits),
        ];
        let env = VectorEnv::new(first, self.games)?.threads(self.threads)?.reward(self.reward);
        Ok(switches
            .into_iter()
            .fold(env, |env, (is_on, apply)| if is_on { apply(env) } else { env }))
    }
}

/// The agents of an environment, by their names in a registry.
pub struct Cast {
    opponents: Vec<String>,
    partner: Option<String>,
    teacher: Option<String>,
    registry: Registry,
    raised: Arc<Raised>,
}

/// The arrays of a `cardlab.Step`, whose shapes and order in memory Python has checked.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Arrays<'py> {
    observations: Bound<'py, PyArrayDyn<i8>>,
    masks: Bound<'py, PyArrayDyn<bool>>,
    seats: Bound<'py, PyArrayDyn<i64>>,
    rewards: Bound<'py, PyArrayDyn<f32>>,
    done: Bound<'py, PyArrayDyn<bool>>,
    winners: Bound<'py, PyArrayDyn<i64>>,
    deals: Bound<'py, PyArrayDyn<u64>>,
    states: Option<Bound<'py, PyArrayDyn<i8>>>,
}

fn borrow<'py, T: Element>(
    array: &Bound<'py, PyArrayDyn<T>>,
) -> PyResult<PyReadwriteArrayDyn<'py, T>> {
    array.try_readwrite().map_err(|_| bad_value("the arrays of `out` overlap, or are in use"))
}

#[pyclass(frozen, module = "cardlab._native")]
pub struct Games(Mutex<SeatedGames>);

struct SeatedGames {
    env: Box<dyn AnyEnv>,
    cast: Option<Cast>,
    watch: Watch,
}

impl SeatedGames {
    /// Only an agent can make a call long, so one for which `asks` is false is not watched.
    fn run<T: Send>(
        &mut self,
        asks: fn(&Cast) -> bool,
        work: impl FnOnce(&mut dyn AnyEnv) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let env = &mut *self.env;
        let Some(cast) = &self.cast else { return work(env).map_err(exception) };
        if self.watch.halt.is_raised() {
            let watch = Watch::default();
            env.seat(cast, &watch.halt).map_err(exception)?;
            self.watch = watch;
        }
        let result = if asks(cast) { self.watch.run(|| work(env))? } else { work(env) };
        result.map_err(|error| Python::attach(|py| cast.raised.exception(py, error)))
    }
}

impl Games {
    /// The lock is waited for without the GIL, so its holder may take that.
    fn with<T: Send>(&self, py: Python<'_>, work: impl FnOnce(&mut SeatedGames) -> T + Send) -> T {
        py.detach(|| work(&mut lock(&self.0)))
    }
}

/// A copy, since another thread may write to the array once the GIL is released.
fn copy_actions(actions: PyReadonlyArray1<'_, i64>) -> PyResult<Vec<usize>> {
    let actions = actions.as_slice()?;
    // A search with no early exit becomes vector code.
    let has_negative = actions.iter().fold(0, |bits, action| bits | action) < 0;
    match actions.iter().take_while(|_| has_negative).position(|&action| action < 0) {
        Some(game) => Err(bad_value(format!("game {game}: there is no action {}", actions[game]))),
        None => Ok(actions.iter().map(|&action| Whole(action as u64).size()).collect()),
    }
}

#[pymethods]
impl Games {
    #[new]
    fn new(
        game: &str,
        seed: Whole,
        unit: &str,
        rules: Rules,
        options: EnvOptions,
    ) -> PyResult<Self> {
        let terms =
            Terms { unit: game::unit(unit)?, rules, seed: seed.0, deal: 0, decks: Vec::new() };
        let env = game::find(game)?.vector_env(&terms, &options).map_err(exception)?;
        Ok(Self(Mutex::new(SeatedGames { env, cast: None, watch: Watch::default() })))
    }

    fn seat(
        &self,
        py: Python<'_>,
        opponents: Vec<String>,
        partner: Option<String>,
        teacher: Option<String>,
        guests: Vec<(String, AgentFacts)>,
    ) -> PyResult<()> {
        let host = Host::new(py, Caller::User, guests)?;
        let raised = Arc::clone(&host.raised);
        let cast = Cast { opponents, partner, teacher, registry: game::registry(&host)?, raised };
        let seated = self.with(py, |games| {
            let watch = Watch::default();
            games.env.seat(&cast, &watch.halt)?;
            games.watch = watch;
            games.cast = Some(cast);
            Ok(())
        });
        seated.map_err(|error| host.raised.exception(py, error))
    }

    /// Sets one field of what each game plays next. `None` draws a seat, and leaves any other field.
    fn plan(&self, py: Python<'_>, field: &str, values: Vec<Option<Whole>>) {
        self.with(py, |games| {
            for (next, value) in games.env.next_games().into_iter().zip(values) {
                match (field, value) {
                    ("seed", Some(seed)) => next.seed = seed.0,
                    ("deal", Some(deal)) => next.deal = deal.0,
                    ("stride", Some(stride)) => next.stride = stride.0,
                    ("seat", seat) => next.seat = seat.map(Whole::size),
                    _ => {}
                }
            }
        });
    }

    /// A step, or without actions a reset. It returns the games that were forfeited.
    fn run(
        &self,
        py: Python<'_>,
        actions: Option<PyReadonlyArray1<'_, i64>>,
        out: Arrays<'_>,
    ) -> PyResult<Vec<usize>> {
        let actions = actions.map(copy_actions).transpose()?;
        let mut observations = borrow(&out.observations)?;
        let mut masks = borrow(&out.masks)?;
        let mut seats = borrow(&out.seats)?;
        let mut rewards = borrow(&out.rewards)?;
        let mut done = borrow(&out.done)?;
        let mut winners = borrow(&out.winners)?;
        let mut deals = borrow(&out.deals)?;
        let mut states = out.states.as_ref().map(borrow).transpose()?;
        let buffers = StepBuffers {
            observations: observations.as_slice_mut()?,
            masks: masks.as_slice_mut()?,
            seats: seats.as_slice_mut()?,
            rewards: rewards.as_slice_mut()?,
            done: done.as_slice_mut()?,
            winners: winners.as_slice_mut()?,
            deals: deals.as_slice_mut()?,
            states: states.as_mut().map(|it| it.as_slice_mut()).transpose()?.unwrap_or_default(),
        };
        let has_seats = |cast: &Cast| !cast.opponents.is_empty() || cast.partner.is_some();
        self.with(py, |games| games.run(has_seats, |env| env.run(actions.as_deref(), buffers)))
    }

    fn chances<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<f32>>> {
        let chances = self.with(py, |games| games.run(|_| true, |env| env.chances()))?;
        Ok(PyArray1::from_vec(py, chances))
    }

    fn opponents<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
        let places = self.with(py, |games| games.env.opponents());
        PyArray1::from_iter(py, places.into_iter().map(|place| place.map_or(-1, |at| at as i64)))
    }

    fn position(&self, py: Python<'_>, game: Whole) -> PyResult<Position> {
        let position = self.with(py, |games| games.env.position(game.size()));
        position.ok_or_else(|| {
            bad_value(format!("there is no game {}, or `reset` has not begun it", game.0))
        })
    }

    fn snapshot(&self, py: Python<'_>) -> String {
        self.with(py, |games| games.env.snapshot())
    }

    fn restore(&self, py: Python<'_>, snapshot: &str) -> PyResult<()> {
        self.with(py, |games| games.env.restore(snapshot)).map_err(exception)
    }
}
