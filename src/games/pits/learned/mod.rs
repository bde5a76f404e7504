//! The features of Pits.

mod features;
mod history;

pub(crate) use history::MoveSummary;

use self::features::{List, every_hand, moves, position};
use super::{
    counter::Split,
    rules::{Move, Pits, State},
};
use crate::{
    cpu::{apply, multiversioned},
    game::{Position, Stakes, View},
    learn::{ActionFeatures, Learn, Recipe},
};

impl Learn for Pits {
    const VERSION: u32 = 2;
    const INPUTS: usize = moves::END;
    const CRITIC_INPUTS: usize = every_hand::END;
    const WEIGHTS: &'static [u8] = include_bytes!("weights.safetensors");
    const REVISION: u32 = 2;

    fn recipe() -> Recipe {
        Recipe {
            hands: 8_500_000,
            response_hands: 2_000_000,
            games_one_in: 40,
            reward_scale: 1.0,
            learning_rate: 0.002,
            entropy: [0.08, 0.02],
            lambda: 0.95,
            exploration: 0.25,
            is_squared: true,
        }
    }

    #[inline(always)]
    fn features(position: &Position<'_, Self>, action_features: &mut ActionFeatures<Move>) {
        encode(position.view, &MoveSummary::of(position), &position.stakes, action_features);
    }

    #[inline(always)]
    fn forced(position: &Position<'_, Self>) -> Option<Move> {
        position.view.is_plainly_stuck().then_some(Move::Pass)
    }

    #[inline(always)]
    fn hidden_features(state: &State, _mover: usize, add: impl FnMut(usize)) {
        every_hand::describe(state, add);
    }
}

/// [`Learn::features`], for a caller that keeps up the history itself.
#[apply(multiversioned)]
pub(crate) fn encode(
    view: View<'_, Pits>,
    history: &MoveSummary,
    stakes: &Stakes,
    action_features: &mut ActionFeatures<Move>,
) {
    // Going out is never worse than staying in, so nothing else is offered.
    if let Some(meld) = view.way_out() {
        return action_features.offer(Move::Play(meld));
    }
    view.for_each_candidate(
        #[inline(always)]
        |mv| {
            let is_suited = matches!(mv, Move::Play(meld) if meld.is_suited());
            if !(is_suited && action_features.moves.contains(&mv)) {
                action_features.offer(mv);
            }
        },
    );
    if action_features.moves.len() == 1 {
        return;
    }
    let mut shared = List::EMPTY;
    let mut own = List::EMPTY;
    let mut usual = List::EMPTY;
    let split = Split::fewest(view.hand);
    position::describe(view, split, history, stakes, &mut shared);
    let mover = moves::Mover::new(view, split, &mut usual);
    action_features.describe_offered(
        shared.take(),
        usual.take(),
        #[inline(always)]
        |mv, features| {
            mover.describe(mv, &mut own);
            features.extend_from_slice(own.take());
        },
    );
}
