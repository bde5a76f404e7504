//! The policy network: a score in points for each kind of card, and chances that are their softmax.

use super::features::{Knowledge, MoveFeatures, PositionFeatures};
use crate::{
    cards::Card,
    learn::network::{Network, Row},
};

pub(crate) const FIRST: usize = 128;
pub(crate) const SECOND: usize = 32;
pub(crate) type PolicyNetwork = Network<FIRST, SECOND>;

/// The kinds of card in a hand, and what a policy makes of them.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Choice {
    pub(crate) count: usize,
    /// The lowest card of each kind.
    pub(crate) cards: [Card; 4],
    /// In points, up to a constant. Places from `count` on are far below any other.
    pub(crate) scores: [f32; 4],
    pub(crate) position: PositionFeatures,
    pub(crate) moves: [MoveFeatures; 4],
}

impl Choice {
    /// The choice with its features, but no scores yet.
    #[inline(always)]
    pub(crate) fn unscored(knowledge: &Knowledge<'_>) -> Self {
        let mut count = 0;
        let mut cards = [knowledge.hand.lowest(); 4];
        let mut moves = [MoveFeatures::NONE; 4];
        let position = knowledge.describe(
            #[inline(always)]
            |card, features| {
                cards[count] = card;
                moves[count] = features;
                count += 1;
            },
        );
        Self { count, cards, scores: [0.0, -1e9, -1e9, -1e9], position, moves }
    }

    #[inline(always)]
    pub(crate) fn new(policy: &PolicyNetwork, knowledge: &Knowledge<'_>) -> Self {
        let mut choice = Self::unscored(knowledge);
        if choice.count > 1 {
            let shared = policy.sum(Row::ZERO, &choice.position);
            for index in 0..choice.count {
                choice.scores[index] =
                    policy.output(&policy.forward(policy.sum(shared, &choice.moves[index])), 0);
            }
        }
        choice
    }

    /// The odds of each kind against the best.
    #[inline(always)]
    pub(crate) fn odds(&self, temperature: f32) -> [f32; 4] {
        let mut odds = self.scores;
        let best = odds[0].max(odds[1]).max(odds[2].max(odds[3]));
        for odds in &mut odds[..] {
            *odds = exp((*odds - best) / temperature);
        }
        odds[self.count..].fill(0.0);
        odds
    }

    #[inline(always)]
    pub(crate) fn chances(&self, temperature: f32) -> [f32; 4] {
        let [a, b, c, d] = self.odds(temperature);
        let total = (a + b) + (c + d);
        [a / total, b / total, c / total, d / total]
    }

    /// The index of the kind that a uniform `draw` from 0 to 1 picks.
    #[inline(always)]
    pub(crate) fn pick(&self, temperature: f32, draw: f32) -> usize {
        let [a, b, c, d] = self.odds(temperature);
        let draw = draw * (a + b + c + d);
        (usize::from(draw >= a) + usize::from(draw >= a + b) + usize::from(draw >= a + b + c))
            .min(self.count - 1)
    }
}

/// e to the `power`, held within ±40, to five digits. Unlike `libm`'s, it has no branch, so a loop
/// of it becomes vector instructions.
#[inline(always)]
pub(crate) fn exp(power: f32) -> f32 {
    // Adding this leaves a float no bits for a fraction, so the whole part lands in its low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let twos = power.clamp(-40.0, 40.0) * std::f32::consts::LOG2_E;
    let shifted = twos + ROUNDER;
    let x = (twos - (shifted - ROUNDER)) * std::f32::consts::LN_2;
    let series =
        1.0 + x * (1.0 + x * (1.0 / 2.0 + x * (1.0 / 6.0 + x * (1.0 / 24.0 + x * (1.0 / 120.0)))));
    f32::from_bits(series.to_bits().wrapping_add(shifted.to_bits() << 23))
}
