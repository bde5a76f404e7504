//! One decision as a network sees it.

use std::ops::Range;

use super::network::{Network, Row, Weights};
use crate::{
    cpu::{apply, multiversioned},
    error::Result,
    rng::Rng,
};

/// A move whose log odds lag the best by more has no chance, which spares many calls of `exp`.
const HOPELESS_LAG: f32 = 10.0;

/// The moves of a decision with their features and, once a policy has seen them, their scores.
#[derive(Debug, Clone)]
pub struct ActionFeatures<M> {
    pub(crate) moves: Vec<M>,
    pub(crate) scores: Vec<f32>,
    /// Those of the position, those that most moves have, and then each move's own.
    pub(crate) features: Vec<u16>,
    /// How many most moves have. A move that lacks one lists it as [`LACKING`](super::LACKING).
    usual: usize,
    /// Where each move's features start.
    starts: Vec<usize>,
}

impl<M> Default for ActionFeatures<M> {
    fn default() -> Self {
        Self { moves: vec![], scores: vec![], features: vec![], usual: 0, starts: vec![] }
    }
}

impl<M: Copy> ActionFeatures<M> {
    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.moves.clear();
        self.scores.clear();
        self.features.clear();
        self.usual = 0;
        self.starts.clear();
    }

    /// Adds a feature of the move that was last offered or, before the first, of the position.
    #[inline(always)]
    pub fn describe(&mut self, feature: usize) {
        self.features.push(feature as u16);
    }

    /// Adds a move that the network may choose.
    #[inline(always)]
    pub fn offer(&mut self, mv: M) {
        self.moves.push(mv);
        self.starts.push(self.features.len());
    }

    /// Describes a position and its moves, which were all offered first.
    #[inline(always)]
    pub(crate) fn describe_offered(
        &mut self,
        position: &[u16],
        usual: &[u16],
        mut describe: impl FnMut(M, &mut Vec<u16>),
    ) {
        self.features.extend_from_slice(position);
        self.features.extend_from_slice(usual);
        self.usual = usual.len();
        for (&mv, start) in self.moves.iter().zip(&mut self.starts) {
            *start = self.features.len();
            describe(mv, &mut self.features);
        }
    }

    #[inline(always)]
    pub(crate) fn best(&self) -> usize {
        highest(&self.scores)
    }

    /// The places of the moves, by falling score.
    pub(crate) fn ranking(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.moves.len()).collect();
        order.sort_by(|&a, &b| self.scores[b].total_cmp(&self.scores[a]));
        order
    }

    /// Where the position's features are.
    #[inline(always)]
    pub(crate) fn position(&self) -> Range<usize> {
        0..self.shared().end - self.usual
    }

    /// Where the features are that every move starts from.
    #[inline(always)]
    pub(crate) fn shared(&self) -> Range<usize> {
        0..self.starts.first().copied().unwrap_or(self.features.len())
    }

    /// Where the features of the move at `index` are.
    #[inline(always)]
    pub(crate) fn own(&self, index: usize) -> Range<usize> {
        self.starts[index]..self.starts.get(index + 1).copied().unwrap_or(self.features.len())
    }
}

/// A [`Network`] of any width, as a policy: one pass for each move, with one output.
pub(crate) trait Policy: Sized + Send + Sync {
    fn read(weights: &Weights, inputs: usize) -> Result<Self>;
    /// Fills in the scores.
    fn score<M: Copy>(&self, action_features: &mut ActionFeatures<M>);
}

impl<const FIRST: usize, const SECOND: usize> Policy for Network<FIRST, SECOND> {
    fn read(weights: &Weights, inputs: usize) -> Result<Self> {
        weights.network("policy", inputs, 1)
    }

    #[inline(always)]
    fn score<M: Copy>(&self, action_features: &mut ActionFeatures<M>) {
        if action_features.moves.len() == 1 {
            action_features.scores.push(0.0)
        } else {
            score(self, action_features)
        }
    }
}

#[apply(multiversioned)]
fn score<M: Copy, const FIRST: usize, const SECOND: usize>(
    network: &Network<FIRST, SECOND>,
    action_features: &mut ActionFeatures<M>,
) {
    let shared = network.sum(Row::ZERO, &action_features.features[action_features.shared()]);
    for index in 0..action_features.moves.len() {
        let sum = network.signed_sum(shared, &action_features.features[action_features.own(index)]);
        action_features.scores.push(network.output(&network.forward(sum), 0));
    }
}

/// The place of the first of the highest values.
#[inline(always)]
pub(super) fn highest(values: &[f32]) -> usize {
    (1..values.len()).fold(0, |best, next| if values[next] > values[best] { next } else { best })
}

/// Turns scores into chances, which are the more even the higher the temperature.
#[inline(always)]
pub(crate) fn softmax(scores: &mut [f32], temperature: f32) {
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    let mut total = 0.0;
    for score in scores.iter_mut() {
        let lag = (best - *score) / temperature;
        *score = match lag {
            0.0 => 1.0,
            ..HOPELESS_LAG => libm::expf(-lag),
            _ => 0.0,
        };
        total += *score;
    }
    for score in scores {
        *score /= total;
    }
}

/// An index, drawn by `chances`. One with no chance is never drawn, however the sum is rounded.
#[inline(always)]
pub(crate) fn draw(chances: &[f32], rng: &mut Rng) -> usize {
    let mut point = rng.fraction() as f32;
    let mut drawn = 0;
    for (index, &chance) in chances.iter().enumerate() {
        if chance > 0.0 && point >= 0.0 {
            point -= chance;
            drawn = index;
        }
    }
    drawn
}
