//! What a move is worth in one world.

use super::{beliefs::Guess, styles::Style};
use crate::{
    agent::Policies,
    game::{Game, Goal, Stakes},
    games::pits::{
        learned::{MoveSummary, encode},
        policies::PitsPolicy,
        rules::{Move, Pits, SEATS},
    },
    learn::{ActionFeatures, Critic, Model, Policy, Standard, par},
    rng::Rng,
};

/// After this many choices the critic's guess replaces the rest of the hand, which would cost time
/// and add more luck than knowledge.
const HORIZON: usize = 12;

pub(super) struct PolicyRollouts<'a> {
    pub(super) model: &'a Model<Standard<Pits>>,
    pub(super) critic: &'a Critic<Pits>,
    pub(super) history: MoveSummary,
    pub(super) stakes: Stakes,
    pub(super) goal: Goal,
    pub(super) action_features: ActionFeatures<Move>,
}

impl PolicyRollouts<'_> {
    /// The mover's reward for `first`, with every seat then playing in its style.
    pub(super) fn reward(&mut self, guess: &Guess, first: Move) -> f32 {
        let mut state = guess.state;
        let mut history = self.history;
        let mut rng = Rng::new(guess.common_seed);
        let seat = state.table.mover();
        let action_features = &mut self.action_features;
        // The critic knows only how hands go among copies of the policy.
        let mut choices_left =
            if guess.styles == [Style::Sound; SEATS] { HORIZON } else { usize::MAX };
        let mut mv = first;
        loop {
            history.note(&state.table, mv);
            Pits::play(&mut state, mv);
            if Pits::is_settled(&state, &self.goal) {
                return self.goal.rewards::<Pits>(&state)[seat];
            }
            let view = Pits::mover_view(&state);
            let mover = state.table.mover();
            // In a single hand, nothing that follows its going out changes a seat's reward.
            let is_decided = state.table.counts[seat] == 0 && !self.goal.is_whole_game();
            mv = match if is_decided { Style::Greedy } else { guess.styles[mover] } {
                Style::Greedy => Pits::follow(PitsPolicy::Greedy, view, &mut rng),
                Style::Random => Pits::follow(PitsPolicy::Random, view, &mut rng),
                Style::Sound if view.is_plainly_stuck() => Move::Pass,
                Style::Sound => {
                    action_features.clear();
                    encode(view, &history, &self.stakes, action_features);
                    if action_features.moves.len() > 1 {
                        // Once a seat is out, the rest is short and turns on single cards.
                        if choices_left == 0 && state.table.out == 0 {
                            let value = self.critic.value(
                                &state,
                                mover,
                                &action_features.features[action_features.position()],
                                seat,
                            );
                            return par::<Pits>(&self.goal)[seat] + value;
                        }
                        choices_left = choices_left.saturating_sub(1);
                    }
                    self.model.policy.score(action_features);
                    action_features.moves[action_features.best()]
                }
            };
        }
    }
}
