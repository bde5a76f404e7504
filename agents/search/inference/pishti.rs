//! Who leaves a match on the table seldom holds that rank.

use super::Inference;
use crate::{
    cards::CardSet,
    rules::{
        Position,
        pishti::{Fishing, JACKS, Table},
    },
};

/// How much less likely another seat is to hold a rank that they did not match.
const LEFT_MATCH: f32 = 0.08;
/// The same for a jack, when they left a pile with points.
const LEFT_POINTS: f32 = 0.3;

impl<G: Fishing> Inference for G {
    /// Each seat with cards that it would have played this round, and their factor.
    type Evidence = Vec<(usize, CardSet, f32)>;

    fn evidence(position: &Position<'_, G>) -> Self::Evidence {
        let mut table = Table::new(position.rules(), position.dealer(), position.opening_card());
        let round = |turn: usize| turn / (4 * G::SEATS);
        let mut clues = Vec::new();
        for (turn, &card) in position.moves.iter().enumerate() {
            let seat = (position.dealer() + 1 + turn) % G::SEATS;
            if round(turn) == round(position.moves.len()) && seat != position.seat && !table.matching().contains(card) {
                clues.push((seat, table.matching(), LEFT_MATCH));
                if table.pile.points() > 0 && !JACKS.contains(card) {
                    clues.push((seat, JACKS, LEFT_POINTS));
                }
            }
            table.play(card);
        }
        clues
    }

    #[inline(always)]
    fn likelihood(clues: &Self::Evidence, world: &G::State) -> f32 {
        let holds = |seat, cards: CardSet| !(cards & G::view_of(world, seat).hand).is_empty();
        clues.iter().map(|&(seat, cards, factor)| if holds(seat, cards) { factor } else { 1.0 }).product()
    }
}
