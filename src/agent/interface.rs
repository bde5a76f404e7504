//! The one interface of every agent.

use std::sync::Arc;

use crate::{
    error::Result,
    game::{Game, Position, Scale},
    rng::Rng,
};

/// Each move that an agent might play, with its chance.
pub type Chances<M> = Vec<(M, f64)>;

/// A player of the game `G`. Only [`Self::choose`] is required.
///
/// For a run to repeat, all its random choices must come from the stream that it is handed. It is
/// only asked about positions whose seat is to move.
///
/// ```
/// use cardlab::{Agent, Chances, Error, Game, Match, Position, Rng};
///
/// /// Plays any move of the short list, and can say so.
/// struct Even;
///
/// impl<G: Game> Agent<G> for Even {
///     fn choose(&mut self, position: &Position<G>, rng: &mut Rng) -> G::Move {
///         let moves = position.short_list();
///         moves[rng.below(moves.len())]
///     }
///
///     fn chances(&mut self, position: &Position<G>) -> Result<Option<Chances<G::Move>>, Error> {
///         let moves = position.short_list();
///         Ok(Some(moves.iter().map(|&mv| (mv, 1.0 / moves.len() as f64)).collect()))
///     }
/// }
///
/// let mut game = Match::<cardlab::Pits>::hand(1, 0);
/// let mv = Even.choose(&game.position().unwrap(), &mut Rng::new(1));
/// game.play(mv)?;
/// # Ok::<(), Error>(())
/// ```
pub trait Agent<G: Game>: Send {
    /// Picks one of [`Position::legal_moves`].
    fn choose(&mut self, position: &Position<'_, G>, rng: &mut Rng) -> G::Move;

    /// What cardlab calls for a move. An agent that can fail does its work here, and has
    /// [`Self::choose`] unwrap the result.
    ///
    /// # Errors
    ///
    /// Whatever keeps the agent from moving. A run stops with it, or counts a fault, as `on_fault`
    /// says.
    fn try_choose(&mut self, position: &Position<'_, G>, rng: &mut Rng) -> Result<G::Move> {
        Ok(self.choose(position, rng))
    }

    /// A move for each of `turns`, which are from different games. A run asks for many at once if
    /// the agent is [`batched`](crate::Definition::batched). Each move must depend on its own turn
    /// alone.
    ///
    /// # Errors
    ///
    /// As for [`Self::try_choose`].
    fn choose_batch(&mut self, turns: &mut [Turn<'_, G>]) -> Result<Vec<G::Move>> {
        let choose = |turn: &mut Turn<'_, G>| {
            let chosen = self.try_choose(&turn.position, turn.rng);
            turn.remarks = self.remarks();
            chosen
        };
        turns.iter_mut().map(choose).collect()
    }

    /// What it has to say of the move that it has just made, or failed to make.
    fn remarks(&mut self) -> Remarks {
        Remarks::default()
    }

    /// Its move, where that needs no place in a batch, as when there is no choice. It must be the
    /// move of [`Self::choose_batch`], by the same draws.
    fn forced_move(&mut self, _position: &Position<'_, G>, _rng: &mut Rng) -> Option<G::Move> {
        None
    }

    /// Takes the place of what [`batched`](crate::Definition::batched) said, for an agent that
    /// knows its best batch only once it is built.
    fn batch_size(&self) -> Option<usize> {
        None
    }

    /// Takes the place of [`shared`](crate::Definition::shared), for an agent that knows only once
    /// it is built that it remembers. Each seat of each game then gets an instance from this.
    #[expect(clippy::type_complexity, reason = "an alias would be one more public name")]
    fn maker(&self) -> Option<Arc<dyn Fn() -> Result<Box<dyn Agent<G>>> + Send + Sync>> {
        None
    }

    /// The values of the moves that it weighs, best first, or `None` if it has no values.
    ///
    /// # Errors
    ///
    /// As for [`Self::try_choose`].
    fn rate(
        &mut self,
        _position: &Position<'_, G>,
        _rng: &mut Rng,
    ) -> Result<Option<Assessment<G::Move>>> {
        Ok(None)
    }

    /// The exact chance of each move that it might play, or `None` if it does not know them.
    ///
    /// # Errors
    ///
    /// As for [`Self::try_choose`].
    fn chances(&mut self, _position: &Position<'_, G>) -> Result<Option<Chances<G::Move>>> {
        Ok(None)
    }

    /// [`Self::chances`] for several positions of one seat, which `exploit` asks for by the million.
    ///
    /// # Errors
    ///
    /// As for [`Self::try_choose`].
    fn chances_batch(
        &mut self,
        positions: &[Position<'_, G>],
    ) -> Result<Option<Vec<Chances<G::Move>>>> {
        positions.iter().map(|position| self.chances(position)).collect()
    }

    /// The door through which `cheat` sees the hidden cards. No other crate can name its key.
    #[doc(hidden)]
    fn cheat(
        &mut self,
        position: &Position<'_, G>,
        _truth: Truth<'_, G>,
        rng: &mut Rng,
    ) -> Result<G::Move> {
        self.try_choose(position, rng)
    }
}

/// What an agent says beside a move.
///
/// ```
/// use cardlab::{Agent, Card, Pishti, Position, Remarks, Rng};
///
/// struct First;
///
/// impl Agent<Pishti> for First {
///     fn choose(&mut self, position: &Position<Pishti>, _: &mut Rng) -> Card {
///         position.legal_moves()[0]
///     }
///
///     fn remarks(&mut self) -> Remarks {
///         Remarks::noting("It was the first.")
///     }
/// }
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remarks {
    /// Text for the log, such as its reasons. The middle of one above 4,096 bytes is left out.
    pub note: Option<String>,
    /// How often it asked something outside the program, which the progress bar counts.
    pub calls: u32,
    /// How many of those calls asked again, which the summary counts.
    pub retries: u32,
}

impl Remarks {
    /// A note alone.
    pub fn noting(note: impl Into<String>) -> Self {
        Self { note: Some(note.into()), ..Self::default() }
    }
}

/// The hidden cards, for an agent that is labelled as cheating.
pub struct Truth<'a, G: Game>(pub(crate) &'a G::State);

/// [`Agent::choose`] for a built-in agent that can fail. A [`Player`](crate::Player) never calls
/// it.
pub(crate) fn or_panic<M>(chosen: Result<M>) -> M {
    chosen.unwrap_or_else(|error| panic!("{error}"))
}

/// One question of a batch.
#[derive(Debug)]
#[non_exhaustive]
pub struct Turn<'a, G: Game> {
    /// What the seat to move knows.
    pub position: Position<'a, G>,
    /// That seat's own stream.
    pub rng: &'a mut Rng,
    /// For the agent to fill in, if it likes.
    pub remarks: Remarks,
}

impl<'a, G: Game> Turn<'a, G> {
    /// A question for [`Agent::choose_batch`].
    pub fn new(position: Position<'a, G>, rng: &'a mut Rng) -> Self {
        Self { position, rng, remarks: Remarks::default() }
    }
}

/// An agent's opinion of some moves.
///
/// ```
/// use cardlab::{Assessment, Match, Pishti, Rated, Scale};
///
/// let cards = Match::<Pishti>::hand(1, 0).legal_moves();
/// let opinion =
///     Assessment::new(Scale::Margin, vec![Rated::new(cards[2], 1.5), Rated::new(cards[0], -2.0)]);
/// assert_eq!(opinion.moves[0].value, Some(1.5));
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Assessment<M> {
    /// What the values measure.
    pub scale: Scale,
    /// Best first.
    pub moves: Vec<Rated<M>>,
}

impl<M> Assessment<M> {
    /// From moves that are in order, best first.
    pub fn new(scale: Scale, moves: Vec<Rated<M>>) -> Self {
        Self { scale, moves }
    }
}

/// A move and what it is worth.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Rated<M> {
    /// The move.
    pub mv: M,
    /// Its value, if the agent weighed it.
    pub value: Option<f64>,
    /// The standard error of `value`, if that is a mean of independent samples.
    pub error: Option<f64>,
}

impl<M> Rated<M> {
    /// A move with a value, or with `None`.
    pub fn new(mv: M, value: impl Into<Option<f64>>) -> Self {
        Self { mv, value: value.into(), error: None }
    }
}
