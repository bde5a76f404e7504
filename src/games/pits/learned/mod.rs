//! The features of Pits.

mod features;
mod history;

pub(crate) use history::MoveSummary;

use self::features::{every_hand, moves, position};
use super::rules::{Move, Pits, State, Table};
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

    fn recipe() -> Recipe {
        Recipe {
            hands: 8_500_000,
            response_hands: 2_000_000,
            games_one_in: 40,
            reward_scale: 1.0,
            learning_rate: 0.002,
            entropy: [0.08, 0.02],
            lambda: 0.95,
            is_squared: true,
        }
    }

    #[inline(always)]
    fn features(position: &Position<'_, Self>, action_features: &mut ActionFeatures<Move>) {
        encode(position.view, &history(position), &position.stakes, action_features);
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

pub(crate) fn history(position: &Position<'_, Pits>) -> MoveSummary {
    let mut table = Table::new(position.view.table.rules, position.start);
    let mut history = MoveSummary::default();
    for &mv in position.moves {
        history.note(&table, mv);
        table.play(mv);
    }
    history
}

/// [`Learn::features`], for a caller that keeps up the history itself.
#[apply(multiversioned)]
pub(crate) fn encode(
    view: View<'_, Pits>,
    history: &MoveSummary,
    stakes: &Stakes,
    action_features: &mut ActionFeatures<Move>,
) {
    position::describe(
        view,
        history,
        stakes,
        #[inline(always)]
        |feature| action_features.describe(feature),
    );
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
    let mover = moves::Mover::new(view);
    action_features.describe_each(
        #[inline(always)]
        |mv, features| {
            mover.describe(
                mv,
                #[inline(always)]
                |feature| features.push(feature as u16),
            );
        },
    );
}
