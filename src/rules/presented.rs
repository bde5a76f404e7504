//! How a game is shown to people and to outside programs, and read back from them.

use serde::Serialize;

use super::{Game, Start, View};
use crate::{
    agent::Position,
    cards::{Card, CardSet},
    error::{Result, refuse},
    text::counted,
};

/// What a position says of the hand so far. Seats are in range and the hand's cards differ; the rest
/// is unchecked.
#[derive(Debug, Clone)]
pub(crate) struct Claim {
    /// `None` for whichever seat is to move.
    pub(crate) seat: Option<usize>,
    pub(crate) dealer: usize,
    pub(crate) hand: CardSet,
    pub(crate) moves: Vec<String>,
    pub(crate) table: Option<Vec<Card>>,
    pub(crate) places: Option<Vec<usize>>,
}

impl Claim {
    /// Checks that the claimed seat is the one that the moves lead to.
    pub(crate) fn check_turn(&self, mover: usize) -> Result<usize> {
        match self.seat {
            Some(seat) if seat != mover => {
                let after = counted(self.moves.len(), "move");
                refuse!("after {after} with seat {} dealing, seat {mover} is to move, not seat {seat}", self.dealer)
            }
            _ => Ok(mover),
        }
    }
}

/// A claim that some deal could have led to.
#[derive(Debug, Clone)]
pub(crate) struct Observed<G: Game> {
    pub(crate) seat: usize,
    pub(crate) table: G::Table,
    pub(crate) peeked: CardSet,
    pub(crate) start: Start,
    pub(crate) moves: Vec<G::Move>,
}

pub(crate) trait Presented: Game {
    /// The default rules in brief, for a player at the terminal. Long lines are broken when shown.
    const RULES: &'static str;

    /// Whether every move is one card, so that a list of moves needs no commas.
    const MOVES_ARE_CARDS: bool;

    /// The fields that the game adds to a position.
    fn facts(position: &Position<'_, Self>) -> impl Serialize;
    /// How many cards each seat holds.
    fn counts(table: &Self::Table) -> Vec<usize>;
    /// Works out the table from a claim, or says why it is impossible.
    fn observe(rules: Self::Rules, claim: &Claim) -> Result<Observed<Self>>;

    /// Cards in the order that a player would hold them.
    fn sorted(cards: CardSet) -> Vec<Card> {
        cards.into_iter().collect()
    }

    /// What a replay shows before this move, if cards were just dealt.
    fn dealt(state: &Self::State, moves_made: usize, names: &[String]) -> Vec<String>;
    /// What the seat to move sees on the table.
    fn situation(position: &Position<'_, Self>, names: &[String]) -> Vec<String>;
    /// What a move led to, from public facts alone; empty if nothing much.
    fn consequence(before: &Self::Table, mv: Self::Move, names: &[String]) -> String;
    /// What a replay adds after a move, from the position that follows it.
    fn aftermath(_position: &Position<'_, Self>) -> String {
        String::new()
    }

    /// How one seat fared in a finished hand.
    fn result(state: &Self::State, seat: usize) -> String;
    /// The heading that a move stands under in a list.
    fn heading(mv: Self::Move) -> String;

    /// The legal moves that a player's words may mean, or why there is none.
    fn meanings(view: View<'_, Self>, text: &str) -> Result<Vec<Self::Move>> {
        Ok(vec![Self::read_move(view, text)?])
    }

    /// Reads a move that must be legal.
    fn read_move(view: View<'_, Self>, text: &str) -> Result<Self::Move> {
        let mv = Self::parse_move(view.table, text)?;
        Self::check(view, mv).and(Ok(mv))
    }
}
