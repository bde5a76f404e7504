//! `cardlab.Position`.

use std::any::Any;

use cardlab::{Encoding, Error, Game, Match as GameMatch, Pishti, PositionBuf, Rng};
use numpy::PyArray1;
use pyo3::{prelude::*, types::PyType};

use crate::{
    agents::PlayerCache,
    convert::{Whole, bad_value, texts},
    game,
    matches::{AnyMatch, Match},
};

/// Each legal move with its value and standard error, best first.
pub type Ratings = Vec<(String, Option<f64>, Option<f64>)>;

pub trait AnyPosition: Any + Send + Sync {
    fn game(&self) -> &'static str;
    fn seat(&self) -> usize;
    fn to_move(&self) -> Option<usize>;
    fn hand(&self) -> Vec<String>;
    fn unseen(&self) -> Vec<String>;
    fn moves(&self) -> Vec<String>;
    fn legal_moves(&self) -> Vec<String>;
    fn short_list(&self) -> Vec<String>;
    fn parse_move(&self, text: &str) -> Result<String, Error>;
    fn describe(&self) -> String;
    fn key(&self) -> u128;
    fn to_json(&self, seed: u64) -> String;
    fn encode(&self) -> (Vec<i8>, Vec<bool>);
    fn move_of(&self, action: usize) -> Result<String, Error>;
    fn action_of(&self, mv: &str) -> Result<usize, Error>;
    fn sample(&self, seed: u64) -> Box<dyn AnyMatch>;
    fn choose(&self, players: &mut PlayerCache, rng: &mut Rng) -> Result<String, Error>;
    fn rate(&self, players: &mut PlayerCache, rng: &mut Rng) -> Result<Ratings, Error>;
    fn chances(&self, players: &mut PlayerCache) -> Result<Option<Vec<(String, f64)>>, Error>;
}

impl<G: Game> AnyPosition for PositionBuf<G> {
    fn game(&self) -> &'static str {
        G::NAME
    }

    fn seat(&self) -> usize {
        self.position().seat()
    }

    fn to_move(&self) -> Option<usize> {
        self.position().to_move()
    }

    fn hand(&self) -> Vec<String> {
        texts(self.position().hand())
    }

    fn unseen(&self) -> Vec<String> {
        texts(self.position().unseen())
    }

    fn moves(&self) -> Vec<String> {
        texts(self.position().moves())
    }

    fn legal_moves(&self) -> Vec<String> {
        texts(self.position().legal_moves())
    }

    fn short_list(&self) -> Vec<String> {
        texts(self.position().short_list())
    }

    fn parse_move(&self, text: &str) -> Result<String, Error> {
        Ok(self.position().parse_move(text)?.to_string())
    }

    fn describe(&self) -> String {
        self.position().describe()
    }

    fn key(&self) -> u128 {
        self.position().key()
    }

    fn to_json(&self, seed: u64) -> String {
        self.position().to_json(seed)
    }

    fn encode(&self) -> (Vec<i8>, Vec<bool>) {
        let [size, actions] = Encoding::sizes::<G>();
        let mut observation = vec![0; size];
        let mut mask = vec![false; actions];
        self.position().encode(&mut observation, &mut mask);
        (observation, mask)
    }

    fn move_of(&self, action: usize) -> Result<String, Error> {
        Ok(self.position().move_of(action)?.to_string())
    }

    fn action_of(&self, mv: &str) -> Result<usize, Error> {
        self.position().action_of(self.position().parse_move(mv)?)
    }

    fn sample(&self, seed: u64) -> Box<dyn AnyMatch> {
        Box::new(GameMatch::from_world(self.position().sample(&mut Rng::new(seed)), seed))
    }

    fn choose(&self, players: &mut PlayerCache, rng: &mut Rng) -> Result<String, Error> {
        Ok(players.at(&self.position())?.choose(&self.position(), rng)?.to_string())
    }

    fn rate(&self, players: &mut PlayerCache, rng: &mut Rng) -> Result<Ratings, Error> {
        let moves = players.at(&self.position())?.rate(&self.position(), rng)?.moves;
        Ok(moves
            .into_iter()
            .map(|rated| (rated.mv.to_string(), rated.value, rated.error))
            .collect())
    }

    fn chances(&self, players: &mut PlayerCache) -> Result<Option<Vec<(String, f64)>>, Error> {
        let chances = players.at(&self.position())?.chances(&self.position())?;
        Ok(chances.map(|chances| {
            chances.into_iter().map(|(mv, chance)| (mv.to_string(), chance)).collect()
        }))
    }
}

/// All that one seat knows. It holds no hidden card and never changes, and it can be hashed and
/// pickled.
#[pyclass(frozen, module = "cardlab")]
pub struct Position {
    pub known: Box<dyn AnyPosition>,
    /// The seat's random number, where an agent is asked for a move.
    pub seed: Option<u64>,
}

impl Position {
    pub fn new<G: Game>(position: cardlab::Position<'_, G>, seed: Option<u64>) -> Self {
        Self { known: Box::new(PositionBuf::from(position)), seed }
    }
}

#[pymethods]
impl Position {
    /// Reads the fields of the bot protocol, for the seat to move. ValueError says why they are
    /// impossible.
    #[staticmethod]
    fn from_dict(fields: &Bound<'_, PyAny>) -> PyResult<Self> {
        let line: String =
            fields.py().import("json")?.call_method1("dumps", (fields,))?.extract()?;
        let known = game::named_in(fields)?.read_position(&line).map_err(bad_value)?;
        let seed = fields.get_item("seed").and_then(|seed| seed.extract()).ok();
        Ok(Self { known, seed: seed.filter(|&seed| seed != 0) })
    }

    /// The name of the game.
    #[getter]
    fn game(&self) -> &'static str {
        self.known.game()
    }

    /// The seat whose position this is, from 0.
    #[getter]
    fn seat(&self) -> usize {
        self.known.seat()
    }

    /// The seat to move, or None once the hand is over.
    #[getter]
    fn to_move(&self) -> Option<usize> {
        self.known.to_move()
    }

    /// The cards that the seat holds.
    #[getter]
    fn hand(&self) -> Vec<String> {
        self.known.hand()
    }

    /// The cards that may be in other seats' hands, the stock or face down.
    #[getter]
    fn unseen(&self) -> Vec<String> {
        self.known.unseen()
    }

    /// Every move of this hand so far, by all seats.
    #[getter]
    fn moves(&self) -> Vec<String> {
        self.known.moves()
    }

    /// A number from the seat's own stream when an agent is asked to move, and otherwise 0.
    ///
    /// A tournament repeats if its agents take all their chance from this.
    #[getter]
    fn seed(&self) -> u64 {
        self.seed.unwrap_or(0)
    }

    /// Every legal move, written as in a log; none unless the seat is to move.
    fn legal_moves(&self) -> Vec<String> {
        self.known.legal_moves()
    }

    /// The legal moves that built-in search tries: one for each choice that makes a difference.
    fn short_list(&self) -> Vec<String> {
        self.known.short_list()
    }

    /// A typed move as `legal_moves` writes it. ValueError says why it is illegal.
    fn parse_move(&self, text: &str) -> PyResult<String> {
        self.known.parse_move(text).map_err(bad_value)
    }

    /// The rules, what the seat knows and its legal moves, as text for a language model.
    fn describe(&self) -> String {
        self.known.describe()
    }

    /// The fields of the bot protocol.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        py.import("json")?.call_method1("loads", (self.known.to_json(self.seed()),))
    }

    /// What the seat knows as a new array of int8, laid out as `cardlab.encoding(game)` says.
    fn observation<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i8>> {
        PyArray1::from_vec(py, self.known.encode().0)
    }

    /// For each action, whether it is legal.
    fn mask<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        PyArray1::from_vec(py, self.known.encode().1)
    }

    /// The move that an action plays. ValueError if the action is illegal.
    fn move_of(&self, action: Whole) -> PyResult<String> {
        self.known.move_of(action.size()).map_err(bad_value)
    }

    /// The legal action that comes closest to a legal move.
    fn action_of(&self, r#move: &str) -> PyResult<usize> {
        self.known.action_of(r#move).map_err(bad_value)
    }

    /// A Match that fits what this seat knows, with the hidden cards drawn uniformly by `seed`.
    fn sample(&self, seed: Whole) -> Match {
        Match(self.known.sample(seed.0))
    }

    fn __eq__(&self, other: &Self) -> bool {
        (self.game(), self.known.key()) == (other.game(), other.known.key())
    }

    fn __hash__(&self) -> u64 {
        self.known.key() as u64
    }

    fn __copy__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    fn __deepcopy__(slf: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
        slf
    }

    /// The pickle holds a guess at the hidden cards, and so gives nothing away.
    #[allow(clippy::type_complexity)]
    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyAny>, (Match, usize, Option<u64>))> {
        Ok((
            py.get_type::<Self>().getattr("_restore")?,
            (self.sample(Whole(0)), self.seat(), self.seed),
        ))
    }

    #[classmethod]
    fn _restore(
        _class: &Bound<'_, PyType>,
        guess: &Match,
        seat: Whole,
        seed: Option<u64>,
    ) -> PyResult<Self> {
        Ok(Self { seed, ..guess.0.first_hand_position(guess.check_seat(seat)?) })
    }

    fn __repr__(&self) -> String {
        let hand = self.hand().join(" ");
        let moves = self.moves().len();
        format!(
            "<cardlab.Position of {}: seat {} holds [{hand}] at move {moves}>",
            self.game(),
            self.seat()
        )
    }
}

/// The round's value and exploitability, and each move with its probability and value.
type Solved = (f64, f64, Vec<(String, f64, f64)>);

#[pyfunction]
pub fn solve(py: Python<'_>, position: &Position, iterations: Option<Whole>) -> PyResult<Solved> {
    let Some(known) = (&*position.known as &dyn Any).downcast_ref::<PositionBuf<Pishti>>() else {
        return Err(bad_value(format!("{} has no solver", position.game())));
    };
    let iterations = iterations.map(|count| u32::try_from(count.0).unwrap_or(u32::MAX));
    let solution =
        py.detach(|| cardlab::solve(&known.position(), iterations)).map_err(bad_value)?;
    let moves = solution.moves.iter().map(|it| (it.mv.to_string(), it.probability, it.value));
    Ok((solution.value, solution.exploitability, moves.collect()))
}
