//! How each game trains.

use super::{
    actor_critic::{ActorCritic, Recipe},
    examples::Examples,
    imitation::Imitation,
    pishti::PishtiTrainer,
    trainer::{Task, Trainer},
};
use crate::{
    agents::{
        Policies,
        learned::{Learnable, pishti::styles::IMITATED},
    },
    error::Result,
    rules::{pishti::Pishti, pishti_teams::PishtiTeams, pits::Pits},
};

pub(crate) trait Trainable: Learnable + Policies {
    /// The hands for which an agent is watched, at 100 percent, to make a model of it.
    const WATCHED_HANDS: u64;
    /// Whether [`Self::trainer`] can reply to a quick policy itself, which then needs no model.
    const MEETS_POLICIES: bool = true;

    /// The built-in agents that self-play watches.
    fn teachers() -> Vec<&'static str> {
        Vec::new()
    }

    fn trainer(task: Task<Self>) -> Result<Box<dyn Trainer>>;
    /// Always [`Imitation::boxed`], which only a game can call, as it knows the widths of its network.
    fn imitator(task: Task<Self>, examples: Examples) -> Result<Box<dyn Trainer>>;

    /// The agent that `exploit` plays, given the path of the reply's weights.
    fn attacker(weights: &str) -> String {
        format!("learned:weights={weights}")
    }
}

impl Trainable for Pishti {
    const WATCHED_HANDS: u64 = 20_000;
    const MEETS_POLICIES: bool = false;

    fn teachers() -> Vec<&'static str> {
        IMITATED.iter().map(|imitated| imitated.agent).collect()
    }

    fn trainer(task: Task<Self>) -> Result<Box<dyn Trainer>> {
        PishtiTrainer::boxed(task)
    }

    fn imitator(task: Task<Self>, examples: Examples) -> Result<Box<dyn Trainer>> {
        Imitation::boxed(task, examples)
    }

    /// A search with the model's exact beliefs finds much more than the reply's policy alone.
    fn attacker(weights: &str) -> String {
        format!("expert:effort=1000,weights={weights}")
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
            learning_rate: 0.005,
            entropy: [0.05, 0.012],
            lambda: 0.85,
            is_squared: false,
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
            hands: 8_500_000,
            reply_hands: 2_000_000,
            games_one_in: 40,
            reward_scale: 1.0,
            learning_rate: 0.002,
            entropy: [0.08, 0.02],
            lambda: 0.95,
            is_squared: true,
        };
        ActorCritic::boxed(task, recipe)
    }

    fn imitator(task: Task<Self>, examples: Examples) -> Result<Box<dyn Trainer>> {
        Imitation::boxed(task, examples)
    }
}
