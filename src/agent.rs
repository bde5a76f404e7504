//! What an agent is, and all that it is shown.

use crate::{
    cards::CardSet,
    error::Result,
    rng::Rng,
    rules::{Game, Scale, Stakes, Start, Unit, View},
};

/// A player of the game `G`.
///
/// The harness makes a new one for each seat of each game. For a run to repeat, all its random
/// choices must come from the stream that it is handed.
pub trait Agent<G: Game>: Send {
    /// Picks one of [`Position::legal_moves`].
    fn choose(&mut self, position: &Position<'_, G>, rng: &mut Rng) -> G::Move;
}

/// All that one seat knows when it is to move. It holds no hidden card.
#[derive(Debug, Clone, Copy)]
pub struct Position<'a, G: Game> {
    pub(crate) view: View<'a, G>,
    pub(crate) seat: usize,
    pub(crate) start: Start,
    pub(crate) stakes: Stakes,
    pub(crate) moves: &'a [G::Move],
}

impl<G: Game> Position<'_, G> {
    /// The seat to move, from 0.
    pub fn seat(&self) -> usize {
        self.seat
    }

    /// The seat that dealt this hand.
    pub fn dealer(&self) -> usize {
        self.start.dealer
    }

    /// The cards that the seat holds.
    pub fn hand(&self) -> CardSet {
        self.view.hand
    }

    /// Every move of this hand so far, by all seats.
    pub fn moves(&self) -> &[G::Move] {
        self.moves
    }

    /// Each seat's points before this hand.
    pub fn scores(&self) -> &[u32] {
        &self.stakes.scores[..G::SEATS]
    }

    /// The points that end the game, or `None` in a single hand.
    pub fn target(&self) -> Option<u32> {
        (self.stakes.unit == Unit::Game).then_some(self.stakes.target)
    }

    /// Every legal move.
    pub fn legal_moves(&self) -> Vec<G::Move> {
        legal_moves(self.view)
    }

    /// Guesses the hidden cards, uniformly among the ways that fit what the seat knows.
    pub fn sample(&self, rng: &mut Rng) -> World<G> {
        World(G::sample(&mut G::sampler(self.view), rng))
    }
}

fn legal_moves<G: Game>(view: View<'_, G>) -> Vec<G::Move> {
    let mut moves = Vec::new();
    G::legal_moves(view, &mut moves);
    moves
}

/// A guess at the whole hand, to play out in search.
#[derive(Debug, Clone, Copy)]
pub struct World<G: Game>(G::State);

impl<G: Game> World<G> {
    /// The seat to move, or `None` once the hand is over.
    pub fn to_move(&self) -> Option<usize> {
        G::to_move(&self.0)
    }

    /// The legal moves of the seat to move; none once the hand is over.
    pub fn legal_moves(&self) -> Vec<G::Move> {
        self.to_move().map_or(Vec::new(), |_| legal_moves(G::view(&self.0)))
    }

    /// Plays a move, or says why it is illegal.
    pub fn play(&mut self, mv: G::Move) -> Result<()> {
        if self.to_move().is_none() {
            crate::error::refuse!("the hand is over");
        }
        G::check(G::view(&self.0), mv)?;
        G::play(&mut self.0, mv);
        Ok(())
    }

    /// Each seat's points for the hand, once it is over.
    pub fn points(&self) -> Option<Vec<u32>> {
        self.to_move().is_none().then(|| G::points(&self.0)[..G::SEATS].to_vec())
    }
}

/// A built-in agent that weighs its moves. It keeps nothing but scratch memory between decisions, so
/// one serves every seat and game of a thread.
pub(crate) trait Thinker<G: Game>: Send {
    /// Rates the moves that it considers, best first. There is at least one, even after a halt.
    fn assess(&mut self, position: &Position<'_, G>, rng: &mut Rng) -> Assessment<G::Move>;

    /// The move to play.
    fn choose(&mut self, position: &Position<'_, G>, rng: &mut Rng) -> G::Move {
        self.assess(position, rng).moves[0].mv
    }
}

/// An agent that is shown the hidden cards. No other kind is ever handed a state.
pub(crate) trait Cheater<G: Game>: Send {
    fn choose(&mut self, truth: &G::State, stakes: Stakes, rng: &mut Rng) -> G::Move;
}

#[derive(Debug, Clone)]
pub(crate) struct Assessment<M> {
    pub(crate) scale: Scale,
    pub(crate) moves: Vec<Rated<M>>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Rated<M> {
    pub(crate) mv: M,
    pub(crate) value: Option<f64>,
    /// The standard error of `value`.
    pub(crate) error: Option<f64>,
}
