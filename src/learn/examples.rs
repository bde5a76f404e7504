//! Decisions, as examples to imitate.

use std::ops::Range;

use super::{ActionFeatures, Learn};
use crate::game::Position;

pub(crate) struct Example {
    /// A range of [`Examples::features`].
    pub(super) shared: Range<u32>,
    /// A range of [`Examples::moves`].
    pub(super) moves: Range<u32>,
}

#[derive(Default)]
pub(crate) struct Examples {
    pub(crate) training: Vec<Example>,
    pub(crate) test: Vec<Example>,
    /// Each move's features, and its chance.
    moves: Vec<(Range<u32>, f32)>,
    features: Vec<u16>,
    /// Of the lines that were read.
    pub(crate) sha256: String,
}

impl Examples {
    #[inline(always)]
    pub(super) fn features(&self, range: &Range<u32>) -> &[u16] {
        &self.features[range.start as usize..range.end as usize]
    }

    #[inline(always)]
    pub(super) fn moves(&self, example: &Example) -> &[(Range<u32>, f32)] {
        &self.moves[example.moves.start as usize..example.moves.end as usize]
    }

    /// Stores a decision, unless there was no choice or nothing like it is on the short list.
    pub(crate) fn add<G: Learn>(
        &mut self,
        position: &Position<'_, G>,
        chances: &[(G::Move, f64)],
        action_features: &mut ActionFeatures<G::Move>,
    ) -> Option<Example> {
        action_features.clear();
        G::features(position, action_features);
        action_features.scores.resize(action_features.moves.len(), 0.0);
        for &(mv, chance) in chances {
            let place_of = |mv| action_features.moves.iter().position(|&listed| listed == mv);
            if let Some(place) =
                place_of(mv).or_else(|| place_of(G::representative(position.view, mv)?))
            {
                action_features.scores[place] += chance as f32;
            }
        }
        let total: f32 = action_features.scores.iter().sum();
        if action_features.moves.len() == 1 || total == 0.0 {
            return None;
        }
        let start = self.features.len();
        let first = self.moves.len() as u32;
        let moved = |range: Range<usize>| (start + range.start) as u32..(start + range.end) as u32;
        self.features.extend_from_slice(&action_features.features);
        self.moves.extend(
            action_features
                .scores
                .iter()
                .enumerate()
                .map(|(index, chance)| (moved(action_features.own(index)), chance / total)),
        );
        Some(Example {
            shared: moved(action_features.shared()),
            moves: first..self.moves.len() as u32,
        })
    }
}
