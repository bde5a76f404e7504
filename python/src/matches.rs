//! `cardlab.Match`.

use cardlab::{
    Card, Encoding, Error, Game, Halt, LogLine, Match as GameMatch, Player, Rng, TRAINING_DEALS,
};
use numpy::PyArray1;
use pyo3::{prelude::*, types::PyType};

use crate::{
    agents::PlayerCache,
    convert::{Rules, Whole, bad_value, texts},
    game::{self, Terms},
    position::Position,
};

pub trait AnyMatch: Send + Sync {
    fn game(&self) -> &'static str;
    fn seats(&self) -> usize;
    fn copy(&self) -> Box<dyn AnyMatch>;
    fn to_move(&self) -> Option<usize>;
    fn scores(&self) -> Vec<u32>;
    fn margins(&self) -> Vec<f64>;
    fn winner(&self) -> Option<usize>;
    fn hand_number(&self) -> usize;
    fn hands(&self) -> Vec<Vec<String>>;
    fn decks(&self) -> Vec<Vec<String>>;
    fn moves(&self) -> Vec<String>;
    fn legal_moves(&self) -> Vec<String>;
    fn play(&mut self, mv: &str) -> Result<(), Error>;
    fn position(&self, seat: usize) -> Position;
    fn state(&self) -> Vec<i8>;
    /// A guess at a finished hand may have gone on to another.
    fn first_hand_position(&self, seat: usize) -> Position;
    fn to_log(&self, agents: &[&str]) -> String;
    /// Has an agent make one move, and returns it.
    fn play_by(&mut self, players: &mut PlayerCache, rng: &mut Rng) -> Result<String, Error>;
    fn finish_hand_by(&mut self, players: &mut PlayerCache, rng: &mut Rng) -> Result<(), Error>;
    fn examples(&self, line: &LogLine) -> Result<ExampleRows, Error>;
}

/// A row for each move that an agent chose in the finished hands.
#[derive(Default)]
pub struct ExampleRows {
    pub sizes: [usize; 2],
    pub observations: Vec<i8>,
    pub masks: Vec<bool>,
    pub actions: Vec<usize>,
    pub exact: Vec<bool>,
    pub seats: Vec<usize>,
    pub hands: Vec<usize>,
    pub outcomes: Vec<f32>,
}

fn over() -> Error {
    Error::bad_input("the match is over")
}

fn advance_by<G: Game>(
    game: &mut GameMatch<G>,
    player: &mut Player<G>,
    halt: &Halt,
    rng: &mut Rng,
) -> Result<G::Move, Error> {
    let mv = player.choose_in(game.world(), rng)?;
    // A search that was halted may have returned any move.
    if halt.is_raised() {
        return Err(Error::interrupted("halted"));
    }
    game.advance(mv).and(Ok(mv))
}

impl<G: Game> AnyMatch for GameMatch<G> {
    fn game(&self) -> &'static str {
        G::NAME
    }

    fn seats(&self) -> usize {
        G::SEATS
    }

    fn copy(&self) -> Box<dyn AnyMatch> {
        Box::new(self.clone())
    }

    fn to_move(&self) -> Option<usize> {
        self.to_move()
    }

    fn scores(&self) -> Vec<u32> {
        self.scores()
    }

    fn margins(&self) -> Vec<f64> {
        self.margins()
    }

    fn winner(&self) -> Option<usize> {
        self.winner()
    }

    fn hand_number(&self) -> usize {
        self.hand_number()
    }

    fn hands(&self) -> Vec<Vec<String>> {
        self.world().hands().into_iter().map(texts).collect()
    }

    fn decks(&self) -> Vec<Vec<String>> {
        self.hands().map(|(_, deck)| texts(deck)).collect()
    }

    fn moves(&self) -> Vec<String> {
        texts(self.world().moves())
    }

    fn legal_moves(&self) -> Vec<String> {
        texts(self.legal_moves())
    }

    fn play(&mut self, mv: &str) -> Result<(), Error> {
        self.advance(self.position().ok_or_else(over)?.parse_move(mv)?)
    }

    fn position(&self, seat: usize) -> Position {
        Position::new(self.position_of(seat), None)
    }

    fn state(&self) -> Vec<i8> {
        self.world().encode(self.to_move().unwrap_or(0))
    }

    fn first_hand_position(&self, seat: usize) -> Position {
        Position::new(
            self.hands().next().map_or(self.world(), |(hand, _)| hand).position_of(seat),
            None,
        )
    }

    fn to_log(&self, agents: &[&str]) -> String {
        self.to_log(agents)
    }

    fn play_by(&mut self, players: &mut PlayerCache, rng: &mut Rng) -> Result<String, Error> {
        let halt = players.halt.clone();
        let player = players.at(&self.position().ok_or_else(over)?)?;
        advance_by(self, player, &halt, rng).map(|mv| mv.to_string())
    }

    fn finish_hand_by(&mut self, players: &mut PlayerCache, rng: &mut Rng) -> Result<(), Error> {
        let Some(position) = self.position() else { return Ok(()) };
        let halt = players.halt.clone();
        let player = players.at(&position)?;
        let hand = self.hand_number();
        while !self.is_over() && self.hand_number() == hand {
            advance_by(self, player, &halt, rng)?;
        }
        players.at(&self.position_of(self.to_move().unwrap_or(0))).map(drop)
    }

    fn examples(&self, line: &LogLine) -> Result<ExampleRows, Error> {
        let mut rows = ExampleRows { sizes: Encoding::sizes::<G>(), ..ExampleRows::default() };
        let mut again = self.clone();
        let [size, actions] = rows.sizes;
        again.restart(self.origin().1);
        for (number, (hand, _)) in self.hands().enumerate().filter(|(_, (hand, _))| hand.is_over())
        {
            let first = rows.seats.len();
            let before = again.margins();
            for (turn, &mv) in hand.moves().iter().enumerate() {
                if line.is_fault(number, turn) {
                    again.advance(mv)?;
                    continue;
                }
                let row = rows.seats.len();
                rows.observations.resize((row + 1) * size, 0);
                rows.masks.resize((row + 1) * actions, false);
                let position = again.position().ok_or_else(over)?;
                position.encode(
                    &mut rows.observations[row * size..][..size],
                    &mut rows.masks[row * actions..][..actions],
                );
                let action = position.action_of(mv)?;
                rows.actions.push(action);
                rows.exact.push(position.move_of(action)? == mv);
                rows.seats.push(position.seat());
                rows.hands.push(number);
                again.advance(mv)?;
            }
            let after = again.margins();
            rows.outcomes.extend(
                rows.seats[first..].iter().map(|&seat| (after[seat] - before[seat]) as f32),
            );
        }
        Ok(rows)
    }
}

/// A single hand, or with `unit="game"` a whole game, that you step move by move.
///
/// It has the decks that a tournament with this `seed` has on this `deal`, or with `training` those
/// of an environment. `decks` gives your own for the first hands, each a list of cards in the order
/// that they are dealt. It can be copied and pickled.
#[pyclass(module = "cardlab")]
pub struct Match(pub Box<dyn AnyMatch>);

impl Match {
    pub fn check_seat(&self, seat: Whole) -> PyResult<usize> {
        let no_such = || {
            bad_value(format!(
                "{} has the seats 0 to {}, not {}",
                self.game(),
                self.seats() - 1,
                seat.0
            ))
        };
        Some(seat.size()).filter(|&seat| seat < self.seats()).ok_or_else(no_such)
    }
}

#[pymethods]
impl Match {
    #[new]
    #[pyo3(
        signature = (
            game, *, seed = Whole(1), deal = Whole(0), unit = "hand", rules = None, decks = None,
            training = false
        ),
        text_signature = "(game, *, seed=1, deal=0, unit='hand', rules=None, decks=None, \
         training=False)"
    )]
    fn new(
        game: &str,
        seed: Whole,
        deal: Whole,
        unit: &str,
        rules: Option<Rules>,
        decks: Option<Vec<Vec<String>>>,
        training: bool,
    ) -> PyResult<Self> {
        let deal = if training { deal.0 | TRAINING_DEALS } else { deal.0 };
        let read = |deck: &Vec<String>| {
            deck.iter().map(|card| card.parse::<Card>().map_err(bad_value)).collect()
        };
        let decks = decks.iter().flatten().map(read).collect::<PyResult<_>>()?;
        let terms = Terms {
            unit: game::unit(unit)?,
            rules: rules.unwrap_or_default(),
            seed: seed.0,
            deal,
            decks,
        };
        game::find(game)?.start(&terms).map(Self).map_err(bad_value)
    }

    /// Plays one line of a log through. An unfinished match can then go on.
    #[classmethod]
    fn from_log(class: &Bound<'_, PyType>, line: &str) -> PyResult<Self> {
        let line = line.trim_start_matches('\u{feff}');
        let fields = class.py().import("json")?.call_method1("loads", (line,))?;
        game::named_in(&fields)?.read_log(line).map(Self).map_err(bad_value)
    }

    /// The name of the game.
    #[getter]
    fn game(&self) -> &'static str {
        self.0.game()
    }

    /// The number of seats.
    #[getter]
    fn seats(&self) -> usize {
        self.0.seats()
    }

    /// The seat to move, or None once the match is over.
    #[getter]
    fn to_move(&self) -> Option<usize> {
        self.0.to_move()
    }

    /// Whether the match is over.
    #[getter]
    fn is_over(&self) -> bool {
        self.0.to_move().is_none()
    }

    /// Each seat's points from the finished hands. Partners have the same.
    #[getter]
    fn scores(&self) -> Vec<u32> {
        self.0.scores()
    }

    /// Each seat's score less the mean of the other sides'.
    #[getter]
    fn margins(&self) -> Vec<f64> {
        self.0.margins()
    }

    /// The side that is alone in the lead once the match is over, or None.
    #[getter]
    fn winner(&self) -> Option<usize> {
        self.0.winner()
    }

    /// The number of the present hand, from 0.
    #[getter]
    fn hand_number(&self) -> usize {
        self.0.hand_number()
    }

    /// The cards that each seat holds.
    #[getter]
    fn hands(&self) -> Vec<Vec<String>> {
        self.0.hands()
    }

    /// The deck of each hand so far.
    #[getter]
    fn decks(&self) -> Vec<Vec<String>> {
        self.0.decks()
    }

    /// Every move of the present hand so far.
    #[getter]
    fn moves(&self) -> Vec<String> {
        self.0.moves()
    }

    /// The legal moves of the seat to move, written as in a log; none once the match is over.
    fn legal_moves(&self) -> Vec<String> {
        self.0.legal_moves()
    }

    /// Plays a move, and deals the next hand if that is due. ValueError says why a move is illegal.
    fn play(&mut self, r#move: &str) -> PyResult<()> {
        self.0.play(r#move).map_err(bad_value)
    }

    /// What a seat knows; by default, the seat to move.
    #[pyo3(signature = (seat = None))]
    fn position(&self, seat: Option<Whole>) -> PyResult<Position> {
        let seat = seat.map(|seat| self.check_seat(seat)).transpose()?.or(self.to_move());
        Ok(self.0.position(seat.ok_or_else(|| {
            bad_value("the match is over, so say which seat's position you want")
        })?))
    }

    /// For a critic: the observation of the seat to move, or at the end seat 0, and every hand.
    fn state<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i8>> {
        PyArray1::from_vec(py, self.0.state())
    }

    /// The match as one line of a log, for `cardlab replay` or `Match.from_log`. `agents` names the
    /// seats.
    #[pyo3(signature = (agents = None))]
    fn to_log(&self, agents: Option<Vec<String>>) -> String {
        self.0.to_log(&Vec::from_iter(agents.iter().flatten().map(String::as_str)))
    }

    /// A match that goes on from here by itself.
    fn copy(&self) -> Self {
        Self(self.0.copy())
    }

    fn __copy__(&self) -> Self {
        self.copy()
    }

    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        self.copy()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        Ok((py.get_type::<Self>().getattr("from_log")?, (self.0.to_log(&[]),)))
    }

    fn __repr__(&self) -> String {
        let turn = self.to_move().map_or("over".to_owned(), |seat| format!("seat {seat} to move"));
        format!(
            "<cardlab.Match of {}: hand {}, {turn}, scores {:?}>",
            self.game(),
            self.hand_number(),
            self.scores()
        )
    }
}
