//! Training for two-player Pishti. The policy and the value network learn by play, and then the
//! network of styles, which `expert` searches with, imitates its teachers. A second
//! training distils the strategy that `learned` plays.

mod behaviour_cloning;
mod distillation;
mod lessons;
mod q_learning;
mod rounds;
#[cfg(test)]
mod tests;

pub(super) use self::distillation::Distillation;
use self::{behaviour_cloning::BehaviourCloning, q_learning::QLearning};
use super::{
    learned::{
        networks::{Networks, PlayedPolicy, Tempered},
        policy,
        styles::IMITATED,
    },
    rules::Pishti,
};
use crate::{
    error::Result,
    game::GameExt,
    learn::{Examples, Imitation, Method, Opponent, Task, Trainer, network::Weights},
    rng::Key,
};

/// The updates at 100 percent: of play, and of the styles.
const SELF_PLAY: [u64; 2] = [50_000, 2_000];
const BEST_RESPONSE: [u64; 2] = [3_000, 500];

pub(super) struct PishtiTrainer {
    play: QLearning,
    styles: BehaviourCloning,
}

impl PishtiTrainer {
    pub(super) fn boxed(task: Task<Pishti>) -> Result<Box<dyn Trainer>> {
        let opponent = match &task.opponent {
            Some(Opponent::Model(weights)) => Some(Tempered::played(weights)?),
            Some(Opponent::Policy(_)) => unreachable!("Pishti meets every agent through a model"),
            None => None,
        };
        let updates = if opponent.is_some() { BEST_RESPONSE } else { SELF_PLAY };
        let [play, styles] = updates.map(|updates| (updates * task.percent).div_ceil(100));
        let rules = Pishti::rules(&task.options);
        let start = task.start.as_ref();
        Ok(Box::new(Self {
            play: QLearning::new(
                rules,
                Key::new("pishti training", task.seed),
                play,
                start,
                opponent,
            )?,
            styles: BehaviourCloning::new(
                rules,
                Key::new("pishti styles", task.seed),
                styles,
                start,
            )?,
        }))
    }
}

impl Trainer for PishtiTrainer {
    fn updates(&self) -> u64 {
        self.play.updates + self.styles.updates
    }

    fn update(&mut self, index: u64) {
        match index.checked_sub(self.play.updates) {
            None => self.play.update(index),
            Some(index) => {
                self.styles.update(index, &self.play.result(), self.play.opponent.as_ref())
            }
        }
    }

    fn save(&self, checkpoint: &mut Weights) {
        self.play.policy.save("policy", checkpoint);
        self.play.value.save("value", checkpoint);
        self.styles.learner.save("styles", checkpoint);
    }

    fn restore(&mut self, checkpoint: &Weights) -> Result<()> {
        self.play.policy.restore("policy", checkpoint)?;
        self.play.value.restore("value", checkpoint)?;
        self.styles.learner.restore("styles", checkpoint)
    }

    fn finish(&self, weights: &mut Weights) {
        let value = self.play.value.network.clone();
        let styles = self.styles.learner.network.clone();
        Networks { own: self.play.result(), value, styles, opponent: self.play.opponent.clone() }
            .write(weights);
    }
}

impl Method for Pishti {
    type Game = Self;
    type Network = PlayedPolicy;
    type Value = Networks;
    const WATCHED_HANDS: u64 = 20_000;
    const MEETS_POLICIES: bool = false;

    fn teachers() -> Vec<&'static str> {
        IMITATED.iter().map(|imitated| imitated.agent).collect()
    }

    fn trainer(task: Task<Self>) -> Result<Box<dyn Trainer>> {
        PishtiTrainer::boxed(task)
    }

    fn imitator(task: Task<Self>, examples: Examples) -> Result<Box<dyn Trainer>> {
        Imitation::<{ policy::FIRST }, { policy::SECOND }>::boxed(task, examples)
    }

    /// A search with the model's exact beliefs finds much more than the response's policy alone.
    fn attacker(weights: &str) -> String {
        format!("expert:effort=1000,weights={weights}")
    }
}
