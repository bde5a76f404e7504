//! Who passes on a single seldom holds a plain card above it.

use super::Inference;
use crate::{
    cards::CardSet,
    rules::{
        Position,
        pits::{Move, Pits, State, Table, WILD},
    },
};

/// How much less likely a seat is to hold a card that it could have played when it passed.
const PASSED: f32 = 0.3;

impl Inference for Pits {
    /// Each seat with cards that it would have played.
    type Evidence = Vec<(usize, CardSet)>;

    fn evidence(position: &Position<'_, Self>) -> Self::Evidence {
        let mut table = Table::new(position.view.table.rules, position.start);
        let mut clues = Vec::new();
        for &mv in position.moves {
            if let (Move::Pass, Some(beat)) = (mv, table.beat)
                && beat.is_single()
                && table.mover() != position.seat
            {
                clues.push((table.mover(), beat.outranked_by(position.view.unseen() - WILD)));
            }
            table.play(mv);
        }
        clues
    }

    #[inline(always)]
    fn likelihood(clues: &Self::Evidence, world: &State) -> f32 {
        clues.iter().map(|&(seat, cards)| if (cards & world.hands[seat]).is_empty() { 1.0 } else { PASSED }).product()
    }
}
