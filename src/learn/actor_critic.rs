//! Training for any game: a policy gradient with a bonus for entropy, whose critic sees every hand
//! and values it for every side. Advantages are estimated as by Schulman et al. (2016).

use rayon::prelude::*;

use super::{
    Critic, CriticNetwork, Learn, Opponent, Policy, Recipe, Task, Trainer, ValueFunction,
    episode::{ActorAndCritic, Episode, Rival},
    network::{Learner, Network, Weights},
};
use crate::{
    error::Result,
    game::{Game, Match, Unit},
    rng::Key,
    settings::Settings,
};

/// A batch is played in this many parts, so this many threads can share it.
const CHUNKS: usize = 4;
const HANDS_PER_CHUNK: u64 = 32;
/// A longer training takes smaller steps, so that its weights average out the luck of more hands.
const HANDS_AT_FULL_RATE: f32 = 2.5e6;
/// Draws weights towards zero, or they grow until the policy can no longer change.
const WEIGHT_DECAY: f32 = 0.02;
/// The trained policy explores less than it did in training.
const TEMPERATURE: f32 = 0.25;

fn learner<const FIRST: usize, const SECOND: usize>(
    network: Network<FIRST, SECOND>,
) -> Learner<FIRST, SECOND> {
    let mut learner = Learner::new(network);
    learner.weight_decay = WEIGHT_DECAY;
    learner
}

pub(crate) struct ActorCritic<G: Game, const FIRST: usize, const SECOND: usize> {
    actor: Learner<FIRST, SECOND>,
    critic: Learner<64, 32>,
    recipe: Recipe,
    options: Settings,
    key: Key,
    updates: u64,
    rival: Option<Rival<G, FIRST, SECOND>>,
}

impl<G, const FIRST: usize, const SECOND: usize> ActorCritic<G, FIRST, SECOND>
where
    G: Learn,
{
    pub(crate) fn boxed(task: Task<G>, mut recipe: Recipe) -> Result<Box<dyn Trainer>> {
        let key = Key::new("actor-critic", task.seed);
        let mut rng = key.stream();
        let mut actor = Network::random(G::INPUTS, 1, &mut rng).squared(recipe.is_squared);
        let mut critic =
            CriticNetwork::random(G::CRITIC_INPUTS, G::SIDES, &mut rng).squared(recipe.is_squared);
        if let Some(start) = &task.start {
            actor = Network::read(start, G::INPUTS)?;
            critic = Critic::<G>::read(start)?.map_or(critic, |critic| critic.network);
            // What a good start knows should not be shaken out of it.
            recipe.learning_rate /= 3.0;
            recipe.entropy[0] = 1.5 * recipe.entropy[1];
        }
        let rival = match task.opponent {
            Some(Opponent::Model(model)) => Some(Rival::Model(
                Network::read(&model, G::INPUTS)?,
                model.positive("temperature")?,
            )),
            Some(Opponent::Policy(policy)) => Some(Rival::Policy(policy)),
            None => None,
        };
        if rival.is_some() {
            // Only one side's decisions are steps now.
            recipe.lambda = (1..G::SIDES).fold(recipe.lambda, |power, _| power * recipe.lambda);
        }
        let hands = if rival.is_some() { recipe.response_hands } else { recipe.hands };
        let hands = hands * task.percent / 100;
        let updates = hands.div_ceil(CHUNKS as u64 * HANDS_PER_CHUNK);
        recipe.learning_rate *= (HANDS_AT_FULL_RATE / hands as f32).min(1.0).sqrt();
        let actor = learner(actor);
        let critic = learner(critic);
        Ok(Box::new(Self { actor, critic, recipe, options: task.options, key, updates, rival }))
    }
}

impl<G, const FIRST: usize, const SECOND: usize> Trainer for ActorCritic<G, FIRST, SECOND>
where
    G: Learn,
{
    fn updates(&self) -> u64 {
        self.updates
    }

    fn update(&mut self, index: u64) {
        let Recipe { entropy: [first, last], games_one_in, learning_rate, .. } = self.recipe;
        let left = 1.0 - index as f32 / self.updates as f32;
        let entropy = last + (first - last) * left * left;
        let (actor, by_actor) = self.actor.batch(CHUNKS);
        let (critic, by_critic) = self.critic.batch(CHUNKS);
        by_actor.par_iter_mut().zip(by_critic).enumerate().for_each(
            |(chunk, (by_actor, by_critic))| {
                let mut rng = self.key.with(index).with(chunk as u64).stream();
                let mut episode = Episode::new(
                    ActorAndCritic { actor, critic, by_actor, by_critic },
                    self.recipe,
                    entropy,
                );
                let mut hands = 0;
                while hands < HANDS_PER_CHUNK {
                    let unit = if self.rival.is_none() && rng.below(games_one_in) == 0 {
                        Unit::Game
                    } else {
                        Unit::Hand
                    };
                    // With a seed of its own, no match has the decks of any tournament.
                    let mut game = Match::<G>::new(&self.options, unit, rng.word(), 0).forgetful();
                    let rival = self.rival.as_ref().map(|rival| (rival, rng.below(G::SIDES)));
                    loop {
                        episode.learn_from(game.world_mut(), rival, &mut rng);
                        hands += 1;
                        // A game with a far target would make a batch of one game alone.
                        if unit == Unit::Hand || hands >= 2 * HANDS_PER_CHUNK || !game.next_hand() {
                            break;
                        }
                    }
                }
            },
        );
        self.actor.step(learning_rate * left);
        self.critic.step(learning_rate * left / 2.0);
    }

    fn save(&self, checkpoint: &mut Weights) {
        self.actor.save("policy", checkpoint);
        self.critic.save("critic", checkpoint);
    }

    fn restore(&mut self, checkpoint: &Weights) -> Result<()> {
        self.actor.restore("policy", checkpoint)?;
        self.critic.restore("critic", checkpoint)
    }

    fn finish(&self, weights: &mut Weights) {
        weights.insert("policy", &self.actor.network);
        weights.insert("critic", &self.critic.network);
        weights.insert_numbers("temperature", &[TEMPERATURE]);
        weights.insert_numbers("reward_scale", &[self.recipe.reward_scale]);
        // At the optimum, the log odds of two moves are their gap in value over the weight of
        // entropy.
        weights.insert_numbers(
            "reward_per_score",
            &[self.recipe.reward_scale * self.recipe.entropy[1]],
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::Game,
        games::pits::rules::Pits,
        learn::{Model, Standard, network::Metadata},
        testing::{options, policy, trained_in_pieces},
    };

    const RECIPE: Recipe = Recipe {
        hands: 512,
        response_hands: 6400,
        games_one_in: 10,
        reward_scale: 1.0,
        learning_rate: 0.01,
        entropy: [0.1, 0.025],
        lambda: 0.93,
        exploration: 0.25,
        is_squared: true,
    };

    fn trainer(seed: u64, opponent: Option<Opponent<Pits>>) -> Box<dyn Trainer> {
        ActorCritic::<_, 64, 32>::boxed(
            Task { options: options::<Pits>(""), seed, percent: 100, start: None, opponent },
            RECIPE,
        )
        .unwrap()
    }

    #[test]
    fn self_play_hangs_on_the_seed_and_not_on_threads_or_a_stop() {
        let [whole, pieces] = trained_in_pieces(|| trainer(1, None), 4);
        assert!(whole == pieces && whole != trained_in_pieces(|| trainer(2, None), 4)[0]);
    }

    #[test]
    fn a_best_response_learns_from_nothing_to_beat_random() {
        let mut trainer = trainer(1, Some(Opponent::Policy(policy("random").unwrap())));
        (0..trainer.updates()).for_each(|index| trainer.update(index));
        let mut weights = Weights::new(Metadata::default());
        trainer.finish(&mut weights);
        let model = Model::<Standard<Pits>>::new(&weights).unwrap();
        let mut action_features = Default::default();
        let mut rng = crate::rng::Rng::new(1);
        let mut points = 0;
        for deal in 0..500 {
            let mut world = *Match::<Pits>::hand(1, deal).world();
            while let Some(position) = world.position() {
                world.step(if position.seat == 2 {
                    model.score(&position, &mut action_features);
                    action_features.moves[action_features.ranking()[0]]
                } else {
                    Pits::random_move(position.view, &mut rng)
                });
            }
            points += world.points().unwrap()[2];
        }
        // Par is 300.
        assert!(points > 700, "{points}");
    }
}
