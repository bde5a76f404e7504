//! Agents that are written in Python, as cardlab sees them.

use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use cardlab::{Agent, Chances, Encoding, Error, Game, Halt, Position, Remarks, Rng, Setup, Turn};
use numpy::{Element, PyArray2, PyArrayMethods};
use pyo3::{exceptions::PyTypeError, prelude::*, types::PyList};

use crate::{
    convert::matrix,
    desk::{Desk, Question},
    host::{CallLimits, Host, LoadedAgent},
    remarks::Notepad,
};

/// The Python side of this file.
pub const BRIDGE: &str = "cardlab._bridge";

/// As for an outside bot, a first answer may include loading or compiling, and gets more time.
const START_FACTOR: u32 = 5;
const START_FLOOR: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub struct Guest {
    host: Arc<Host>,
    source: Arc<LoadedAgent>,
    halt: Halt,
    timeout: Duration,
    has_started: Arc<AtomicBool>,
    /// Where the bridge keeps the copy that plays this instance's seat.
    seat: Arc<OnceLock<Py<PyList>>>,
    /// This thread's own, in a run with a concurrency.
    desk: Option<Arc<Desk>>,
    /// That of its last move.
    notepad: Option<Notepad>,
}

impl Guest {
    pub fn new<G: Game>(host: &Arc<Host>, source: &Arc<LoadedAgent>, setup: &Setup<G>) -> Self {
        Self {
            host: Arc::clone(host),
            source: Arc::clone(source),
            halt: setup.halt().clone(),
            timeout: setup.move_timeout(),
            has_started: Arc::default(),
            seat: Arc::default(),
            desk: (setup.is_concurrent() && source.facts.batch.is_none()).then(Arc::default),
            notepad: None,
        }
    }

    fn call<T: Send + 'static>(
        &self,
        question: Question,
        read: impl FnOnce(Bound<'_, PyAny>) -> PyResult<T> + Send + 'static,
    ) -> Result<T, Error> {
        let has_started = self.has_started.swap(true, Ordering::Relaxed);
        let limit =
            if has_started { self.timeout } else { START_FLOOR.max(self.timeout * START_FACTOR) };
        self.host.call(
            self.desk.as_deref().unwrap_or(&self.source.desk),
            CallLimits { halt: &self.halt, limit, kind: Error::failed },
            question,
            read,
        )
    }

    fn ask_function<G: Game>(
        &mut self,
        position: &Position<'_, G>,
        rng: &mut Rng,
    ) -> Result<G::Move, Error> {
        // As for an outside bot, the seed is the top 53 bits of one word.
        let shown = crate::position::Position::new(*position, Some(rng.word() >> 11));
        let source = Arc::clone(&self.source);
        let seat = Arc::clone(&self.seat);
        let notepad = self.notepad.insert(Notepad::default()).clone();
        let question: Question = Box::new(move |py| {
            let seat = seat.get_or_init(|| PyList::empty(py).unbind());
            (&source.facts.choose, shown, seat, notepad).into_pyobject(py)
        });
        let text: String = self.call(question, |answer| match answer.extract() {
            Ok(text) => Ok(text),
            Err(_) => Err(PyTypeError::new_err(format!(
                "an agent returns a move as a str, or a dict of the `move` and a `note`, not {}",
                answer.repr()?
            ))),
        })?;
        position
            .parse_move(&text)
            .map_err(|why| self.host.raised.bad_answer(format!("it played {text:?}: {why}")))
    }

    fn ask_for_chances<G: Game>(
        &self,
        position: &Position<'_, G>,
    ) -> Result<Option<Chances<G::Move>>, Error> {
        let shown = crate::position::Position::new(*position, None);
        let source = Arc::clone(&self.source);
        let question: Question =
            Box::new(move |py| (&source.facts.chances, shown).into_pyobject(py));
        let chances: Option<Vec<(String, f64)>> = self.call(question, |answer| answer.extract())?;
        let read = |(text, chance): (String, f64)| match position.parse_move(&text) {
            Ok(mv) => Ok((mv, chance)),
            Err(why) => {
                Err(self.host.raised.bad_answer(format!("it gave {text:?} a chance: {why}")))
            }
        };
        chances.map(|chances| chances.into_iter().map(read).collect()).transpose()
    }

    /// Asks a policy about all of `positions`, and hands `visit` each one's legal moves with their
    /// weights.
    fn ask_policy<G: Game>(
        &self,
        positions: &[Position<'_, G>],
        mut visit: impl FnMut(usize, &[G::Move], &[f64]),
    ) -> Result<(), Error> {
        let [size, actions] = Encoding::sizes::<G>();
        let mut observations = vec![0; positions.len() * size];
        let mut masks = vec![false; positions.len() * actions];
        // Every legal move of every game, with its place in the answer; and where each game's end.
        let mut moves = Vec::new();
        let mut places = Vec::new();
        let mut ends = Vec::with_capacity(positions.len());
        for (game, position) in positions.iter().enumerate() {
            position.encode(
                &mut observations[game * size..][..size],
                &mut masks[game * actions..][..actions],
            );
            for (action, mv) in position.actions() {
                moves.push(mv);
                places.push(game * actions + action);
            }
            ends.push(moves.len());
        }
        let source = Arc::clone(&self.source);
        let question: Question = Box::new(move |py| {
            (&source.facts.agent, matrix(py, observations, size)?, matrix(py, masks, actions)?)
                .into_pyobject(py)
        });
        let weights = self.call(question, move |answer| match answer.cast::<PyArray2<f32>>() {
            Ok(chances) => pick(chances, &places),
            Err(_) => pick(answer.cast::<PyArray2<f64>>()?, &places),
        })?;
        let mut start = 0;
        for (game, end) in ends.into_iter().enumerate() {
            let total: f64 = weights[start..end].iter().sum();
            if total <= 0.0 || !total.is_finite() {
                let why = format!(
                    "game {game} of the batch: the legal actions' chances add up to {total}"
                );
                return Err(self.host.raised.bad_answer(why));
            }
            visit(game, &moves[start..end], &weights[start..end]);
            start = end;
        }
        Ok(())
    }
}

/// The bridge has checked the shape of `chances`, and that each is finite and not negative.
fn pick<T: Element + Copy + Into<f64>>(
    chances: &Bound<'_, PyArray2<T>>,
    places: &[usize],
) -> PyResult<Vec<f64>> {
    let chances = chances.try_readonly()?;
    let chances = chances.as_slice()?;
    Ok(places.iter().map(|&place| chances[place].into()).collect())
}

impl<G: Game> Agent<G> for Guest {
    fn choose(&mut self, position: &Position<'_, G>, rng: &mut Rng) -> G::Move {
        self.try_choose(position, rng).expect("cardlab asks through `try_choose`")
    }

    fn try_choose(&mut self, position: &Position<'_, G>, rng: &mut Rng) -> Result<G::Move, Error> {
        if let Some(mv) = self.forced_move(position, rng) {
            return Ok(mv);
        }
        match self.source.facts.batch {
            None => self.ask_function(position, rng),
            Some(_) => Ok(self.choose_batch(&mut [Turn::new(*position, rng)])?[0]),
        }
    }

    fn choose_batch(&mut self, turns: &mut [Turn<'_, G>]) -> Result<Vec<G::Move>, Error> {
        if self.source.facts.batch.is_none() {
            return turns
                .iter_mut()
                .map(|turn| self.ask_function(&turn.position, turn.rng))
                .collect();
        }
        let positions: Vec<_> = turns.iter().map(|turn| turn.position).collect();
        let mut moves = Vec::with_capacity(turns.len());
        self.ask_policy(&positions, |game, legal, weights| {
            moves.extend(turns[game].rng.weighted(weights.iter().copied()).map(|at| legal[at]));
        })?;
        Ok(moves)
    }

    fn forced_move(&mut self, position: &Position<'_, G>, rng: &mut Rng) -> Option<G::Move> {
        let mv = self.source.facts.batch.and_then(|_| position.forced_move())?;
        // A draw among one action takes a word too.
        rng.word();
        Some(mv)
    }

    fn remarks(&mut self) -> Remarks {
        self.notepad.take().map(|notepad| notepad.remarks()).unwrap_or_default()
    }

    fn batch_size(&self) -> Option<usize> {
        self.source.facts.batch
    }

    fn maker(&self) -> Option<Arc<dyn Fn() -> Result<Box<dyn Agent<G>>, Error> + Send + Sync>> {
        let original = self.source.facts.is_copied.then(|| self.clone())?;
        Some(Arc::new(move || Ok(Box::new(Self { seat: Arc::default(), ..original.clone() }))))
    }

    fn chances(&mut self, position: &Position<'_, G>) -> Result<Option<Chances<G::Move>>, Error> {
        if self.source.facts.chances.is_some() {
            return self.ask_for_chances(position);
        }
        match (self.source.facts.batch, position.forced_move()) {
            (None, _) => Ok(None),
            (_, Some(mv)) => Ok(Some(vec![(mv, 1.0)])),
            _ => Ok(self.chances_batch(&[*position])?.and_then(|mut batch| batch.pop())),
        }
    }

    fn chances_batch(
        &mut self,
        positions: &[Position<'_, G>],
    ) -> Result<Option<Vec<Chances<G::Move>>>, Error> {
        let Some(most) = self.source.facts.batch else {
            return positions.iter().map(|position| self.chances(position)).collect();
        };
        let mut batch = Vec::with_capacity(positions.len());
        for positions in positions.chunks(most) {
            self.ask_policy(positions, |_, legal, weights| {
                let total: f64 = weights.iter().sum();
                let chances = legal.iter().zip(weights).map(|(&mv, weight)| (mv, weight / total));
                batch.push(chances.collect());
            })?;
        }
        Ok(Some(batch))
    }
}
