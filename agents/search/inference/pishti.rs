//! Who leaves a match on the table seldom holds that rank.

use super::Inference;
use crate::{
    cards::CardSet,
    rules::{
        Position,
        pishti::{JACKS, Pishti, ROUND, State, Table},
    },
};

/// How much less likely the opponent is to hold a rank that they did not match.
const LEFT_MATCH: f32 = 0.08;
/// The same for a jack, when they left a pile with points.
const LEFT_POINTS: f32 = 0.3;

impl Inference for Pishti {
    /// Cards that the opponent would have played this round, each set with its factor.
    type Evidence = Vec<(CardSet, f32)>;

    fn evidence(position: &Position<'_, Self>) -> Self::Evidence {
        let now = position.view.table;
        let mut table = Table::new(now.rules, now.dealer.into(), now.face_up);
        let mut clues = Vec::new();
        for &card in position.moves {
            let theirs_this_round = table.turn / ROUND == now.turn / ROUND && table.mover() != position.seat;
            if theirs_this_round && !table.matching().contains(card) {
                clues.push((table.matching(), LEFT_MATCH));
                if table.pile.points() > 0 && !JACKS.contains(card) {
                    clues.push((JACKS, LEFT_POINTS));
                }
            }
            table.play(card);
        }
        clues
    }

    #[inline(always)]
    fn likelihood(clues: &Self::Evidence, world: &State) -> f32 {
        clues.iter().map(|&(cards, factor)| if (cards & world.hands[1]).is_empty() { 1.0 } else { factor }).product()
    }
}
