//! How each game trains.

use super::{
    actor_critic::{ActorCritic, Recipe},
    examples::Examples,
    imitation::Imitation,
    trainer::{Task, Trainer},
};
use crate::{
    agents::{Policies, learned::Learnable},
    error::Result,
    rules::{pishti_teams::PishtiTeams, pits::Pits},
};

pub(crate) trait Trainable: Learnable + Policies {
    /// The hands for which an agent is watched, at 100 percent, to make a model of it.
    const WATCHED_HANDS: u64;
    /// Whether [`Self::trainer`] can reply to a quick policy itself, which then needs no model.
    const MEETS_POLICIES: bool = true;

    fn trainer(task: Task<Self>) -> Result<Box<dyn Trainer>>;
    /// Always [`Imitation::boxed`], which only a game can call, as it knows the widths of its network.
    fn imitator(task: Task<Self>, examples: Examples) -> Result<Box<dyn Trainer>>;

    /// The agent that `exploit` plays, given the path of the reply's weights.
    fn attacker(weights: &str) -> String {
        format!("learned:weights={weights}")
    }
}

impl Trainable for PishtiTeams {
    const WATCHED_HANDS: u64 = 10_000;

    fn trainer(task: Task<Self>) -> Result<Box<dyn Trainer>> {
        let recipe = Recipe {
            hands: 2_500_000,
            reply_hands: 1_500_000,
            games_one_in: 100,
            reward_scale: 10.0,
            learning_rate: 0.003,
            entropy: [0.04, 0.012],
            lambda: 0.8,
        };
        ActorCritic::boxed(task, recipe)
    }

    fn imitator(task: Task<Self>, examples: Examples) -> Result<Box<dyn Trainer>> {
        Imitation::boxed(task, examples)
    }
}

impl Trainable for Pits {
    const WATCHED_HANDS: u64 = 10_000;

    fn trainer(task: Task<Self>) -> Result<Box<dyn Trainer>> {
        let recipe = Recipe {
            hands: 6_000_000,
            reply_hands: 3_000_000,
            games_one_in: 40,
            reward_scale: 1.0,
            learning_rate: 0.003,
            entropy: [0.1, 0.025],
            lambda: 0.93,
        };
        ActorCritic::boxed(task, recipe)
    }

    fn imitator(task: Task<Self>, examples: Examples) -> Result<Box<dyn Trainer>> {
        Imitation::boxed(task, examples)
    }
}
