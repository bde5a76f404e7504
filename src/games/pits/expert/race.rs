//! A race between moves: all play out the same worlds, and those that fall clearly behind drop out.

use super::{
    beliefs::{Beliefs, Guess},
    rollout::PolicyRollouts,
    styles::Style,
};
use crate::{
    game::ValueSum,
    games::pits::rules::{Move, SEATS},
    halt::Halt,
    learn::ActionFeatures,
    rng::Rng,
};

/// The worlds between two looks at the standings.
const LAP: usize = 8;
const MOST_RUNNERS: usize = 6;
/// The policy's opinion of a move counts as this many worlds, and as half as many against weak
/// players.
const PRIOR_WORLDS: f32 = 40.0;
/// About the variance of the gap between two moves in one world.
const GAP_VARIANCE: f32 = 0.4;
/// How many standard errors behind the leader a move drops out.
const CONFIDENCE: f32 = 1.75;

struct Runner {
    mv: Move,
    /// The head start and the rewards.
    total: f32,
    /// The reward in each world so far.
    rewards: Vec<f32>,
}

impl Runner {
    fn can_catch(&self, leader: &Self, confidence: f32) -> bool {
        let squares: f32 = self
            .rewards
            .iter()
            .zip(&leader.rewards)
            .map(|(own, other)| (own - other) * (own - other))
            .sum();
        leader.total - self.total <= confidence * (squares + PRIOR_WORLDS * GAP_VARIANCE).sqrt()
    }
}

pub(super) struct Race<'a> {
    pub(super) rollouts: PolicyRollouts<'a>,
    pub(super) beliefs: Beliefs,
    pub(super) halt: &'a Halt,
}

impl Race<'_> {
    /// The best move of a scored list, once one is left or about `budget` rollouts are spent.
    pub(super) fn winner(
        &mut self,
        action_features: &ActionFeatures<Move>,
        budget: usize,
        rng: &mut Rng,
    ) -> Move {
        let mut lap = self.lap(rng);
        let sound = lap.iter().filter(|guess| guess.styles == [Style::Sound; SEATS]).count();
        let head_start = PRIOR_WORLDS * (LAP + sound) as f32 / (2 * LAP) as f32
            * self.rollouts.critic.reward_per_score;
        let runner = |index: usize| Runner {
            mv: action_features.moves[index],
            total: head_start * action_features.scores[index],
            rewards: Vec::new(),
        };
        let mut runners: Vec<Runner> =
            action_features.ranking().into_iter().take(MOST_RUNNERS).map(runner).collect();
        let mut spent = 0;
        while spent < budget && !self.halt.is_raised() {
            // As the budget runs out, a smaller lead is enough to be safe.
            let confidence = CONFIDENCE * (1.0 - 0.5 * spent as f32 / budget as f32);
            let leader = runners.remove(0);
            runners.retain(|runner| runner.can_catch(&leader, confidence));
            runners.insert(0, leader);
            if runners.len() == 1 {
                break;
            }
            if spent > 0 {
                lap = self.lap(rng);
            }
            for runner in &mut runners {
                for guess in &lap {
                    let reward = self.rollouts.reward(guess, runner.mv);
                    runner.total += reward;
                    runner.rewards.push(reward);
                }
            }
            runners.sort_by(|a, b| b.total.total_cmp(&a.total));
            spent += runners.len() * LAP;
        }
        runners[0].mv
    }

    fn lap(&mut self, rng: &mut Rng) -> [Guess; LAP] {
        std::array::from_fn(|_| self.beliefs.draw(rng))
    }

    /// The rewards of each of `moves` in the same `worlds`.
    pub(super) fn values(&mut self, moves: &[Move], worlds: usize, rng: &mut Rng) -> Vec<ValueSum> {
        let mut values = vec![ValueSum::default(); moves.len()];
        for _ in (0..worlds).take_while(|_| !self.halt.is_raised()) {
            let guess = self.beliefs.draw(rng);
            moves
                .iter()
                .zip(&mut values)
                .for_each(|(&mv, value)| value.add(self.rollouts.reward(&guess, mv)));
        }
        values
    }
}
