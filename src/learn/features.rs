//! What a game gives for a network to learn it.

use super::ActionFeatures;
use crate::game::{Encode, Encoder, Encoding, Position, Recall, margin_spread};

/// How a game trains, by actor-critic.
#[derive(Debug, Clone, Copy)]
pub struct Recipe {
    /// The hands of self-play, at 100 percent.
    pub hands: u64,
    /// The hands of a best response, at 100 percent.
    pub response_hands: u64,
    /// In self-play, one match in this many is a whole game, and the rest are single hands.
    pub games_one_in: usize,
    /// About the standard deviation of a hand's margin, in points.
    pub reward_scale: f32,
    /// It falls to zero in a straight line. Beyond 2.5 million hands, it starts lower by the square
    /// root of their number.
    pub learning_rate: f32,
    /// The weight of entropy at the start and at the end, in units of `reward_scale`. It starts
    /// high, or the policy sets hard on its first good habits.
    pub entropy: [f32; 2],
    /// How far a decision is judged by what followed the next one, and not by the critic's guess
    /// there.
    pub lambda: f32,
    /// The least chance that a decision which is learned from departs from the best move. Surer
    /// decisions are learned from less often and depart more when they are, which saves work and
    /// leaves each move's chance as it is. At 0, every decision is learned from.
    pub exploration: f32,
    /// Whether new networks square their first layer.
    pub is_squared: bool,
}

/// What `train`, `learned` and `exploit` need of a game. Every item has a default that follows from
/// its encoding, so `impl Learn for MyGame {}` is enough, and features made for the game do better.
///
/// A feature is a number below [`Self::INPUTS`], which is there or not.
pub trait Learn: Encode {
    /// Raised whenever a feature changes its meaning. Weights of another version are refused.
    const VERSION: u32 = Self::ENCODING_VERSION;
    /// Every feature of [`Self::features`] is below this, which is at most 32,768.
    const INPUTS: usize = LEVELS * Self::OBSERVATION_SIZE + Self::ACTIONS;
    /// Every feature of [`Self::hidden_features`] is below this.
    const CRITIC_INPUTS: usize = Self::INPUTS + Self::SEATS * CARDS;
    /// A file that `train` made, for `learned` to play by when it is given none.
    const WEIGHTS: &'static [u8] = &[];
    /// That of `learned`. Raise it with each change of [`Self::WEIGHTS`], so that no run blends two.
    const REVISION: u32 = 1;

    /// How much to train, and how.
    fn recipe() -> Recipe {
        Recipe {
            hands: 1_000_000,
            response_hands: 300_000,
            games_one_in: usize::MAX,
            reward_scale: margin_spread::<Self>() as f32,
            learning_rate: 0.002,
            entropy: [0.08, 0.02],
            lambda: 0.95,
            exploration: 0.0,
            is_squared: false,
        }
    }

    /// Describes the position, and then offers and describes each move that the network may choose.
    fn features(position: &Position<'_, Self>, features: &mut ActionFeatures<Self::Move>) {
        let mut observation = vec![0; Self::OBSERVATION_SIZE];
        let recall: Recall = Self::recall(position);
        (Encoder::<Self>::NEW.encode)(
            position,
            &recall,
            &mut observation,
            &mut vec![false; Self::ACTIONS],
        );
        for (place, &entry) in observation.iter().enumerate() {
            (0..entry.min(Encoding::HIGHEST))
                .for_each(|level| features.describe(LEVELS * place + level as usize));
        }
        for (action, mv) in position.actions() {
            features.offer(mv);
            features.describe(LEVELS * Self::OBSERVATION_SIZE + action);
        }
    }

    /// The only move, where that is much quicker to see than the features.
    #[inline(always)]
    fn forced(_position: &Position<'_, Self>) -> Option<Self::Move> {
        None
    }

    /// The points that a side has made sure of, if the game scores as it goes. The critic then has
    /// only what is still to come to learn.
    #[inline(always)]
    fn points_so_far(_state: &Self::State, _side: usize) -> Option<i32> {
        None
    }

    /// What the critic sees beside the position: features of the hidden cards too. It sees no move,
    /// so they may have a move's numbers. Unless told, they are the cards of each seat, counted
    /// from the mover.
    #[inline(always)]
    fn hidden_features(state: &Self::State, mover: usize, mut add: impl FnMut(usize)) {
        for step in 0..Self::SEATS {
            for card in Self::view(state, (mover + step) % Self::SEATS).hand {
                add(Self::INPUTS + step * CARDS + card.index());
            }
        }
    }
}

const LEVELS: usize = Encoding::HIGHEST as usize;
const CARDS: usize = 54;
