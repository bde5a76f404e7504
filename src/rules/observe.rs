//! How a game is shown to outside programs, and read back from them.

use serde::Serialize;

use super::{Engine, Game, Position, Start, View};
use crate::{
    cards::{Card, CardSet},
    error::{Result, refuse},
    text::counted,
};

/// What a position says of the hand so far. Seats are in range and the hand's cards differ; the rest
/// is unchecked.
#[derive(Debug, Clone)]
pub struct Claim {
    /// `None` for whichever seat is to move.
    pub(crate) seat: Option<usize>,
    pub(crate) start: Start,
    pub(crate) hand: CardSet,
    pub(crate) moves: Vec<String>,
    pub(crate) table: Option<Vec<Card>>,
}

impl Claim {
    /// Checks that the claimed seat is the one that the moves lead to.
    pub(crate) fn check_turn(&self, mover: usize) -> Result<usize> {
        match self.seat {
            Some(seat) if seat != mover => {
                let after = counted(self.moves.len(), "move");
                refuse!(
                    "after {after} with seat {} dealing, seat {mover} is to move, not seat {seat}",
                    self.start.dealer
                )
            }
            _ => Ok(mover),
        }
    }
}

/// A claim that some deal could have led to.
#[derive(Debug, Clone)]
pub struct Observed<G: Engine> {
    pub(crate) seat: usize,
    pub(crate) table: G::Table,
    pub(crate) peeked: CardSet,
    pub(crate) start: Start,
    pub(crate) moves: Vec<G::Move>,
}

pub trait Observable: Engine {
    /// Whether every move is one card, so that a list of moves needs no commas.
    const MOVES_ARE_CARDS: bool;

    /// The fields that the game adds to a position.
    fn facts(position: &Position<'_, Self>) -> impl Serialize
    where
        Self: Game;
    /// How a hand starts if the seats finished the last one in the order of `places`.
    fn start_after(_dealer: usize, _places: &[usize]) -> Result<Start> {
        refuse!("`places` belongs to Pits, and not to {}", Self::NAME)
    }

    /// Works out the table from a claim, or says why it is impossible.
    fn observe(rules: Self::Rules, claim: &Claim) -> Result<Observed<Self>>;

    /// Cards in the order that a player would hold them.
    fn sorted(cards: CardSet) -> Vec<Card> {
        cards.into_iter().collect()
    }

    /// Reads a move that must be legal.
    fn read_move(view: View<'_, Self>, text: &str) -> Result<Self::Move> {
        let mv = Self::parse_move(view.table, text)?;
        Self::check(view, mv).and(Ok(mv))
    }
}
