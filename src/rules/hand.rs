//! A hand being played or replayed, with what a position needs beside the state.

use crate::{
    agent::Position,
    cards::Card,
    rules::{Game, Points, Stakes, Start},
};

#[derive(Debug, Clone)]
pub(crate) struct Hand<G: Game> {
    pub(crate) state: G::State,
    pub(crate) start: Start,
    pub(crate) stakes: Stakes,
    pub(crate) moves: Vec<G::Move>,
}

impl<G: Game> Hand<G> {
    pub(crate) fn deal(rules: G::Rules, deck: &[Card], start: Start, stakes: Stakes) -> Self {
        Self { state: G::deal(rules, deck, start), start, stakes, moves: Vec::with_capacity(128) }
    }

    /// The position of the seat to move, or `None` once the hand is over.
    pub(crate) fn position(&self) -> Option<Position<'_, G>> {
        let seat = G::to_move(&self.state)?;
        Some(Position { view: G::view(&self.state), seat, start: self.start, stakes: self.stakes, moves: &self.moves })
    }

    /// Plays a legal move.
    pub(crate) fn play(&mut self, mv: G::Move) {
        G::play(&mut self.state, mv);
        self.moves.push(mv);
    }

    pub(crate) fn is_over(&self) -> bool {
        G::to_move(&self.state).is_none()
    }

    /// The stakes with the points of the finished hand.
    pub(crate) fn stakes_after(&self) -> Stakes {
        let mut stakes = self.stakes;
        stakes.add(self.points());
        stakes
    }

    /// The points of the finished hand.
    pub(crate) fn points(&self) -> Points {
        G::points(&self.state)
    }
}
