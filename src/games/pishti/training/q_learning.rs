//! Boltzmann Q-learning, by self-play or in response to a fixed policy.

use super::rounds::{Players, fit_value, play_hand};
use crate::{
    error::Result,
    game::{Game, Stakes, Start, Unit, shuffled_deck},
    games::pishti::{
        learned::{
            features::{INPUTS, NAMES, ROLES, TABLE_INPUTS},
            networks::Tempered,
            policy::{FIRST, PolicyNetwork, SECOND},
            value::ValueNetwork,
        },
        rules::{Pishti, Rules},
    },
    learn::network::{Learner, Weights},
    rng::{Key, Rng},
};

/// The chunks of a batch, which is the most threads that can help, and the hands in each.
const CHUNKS: usize = 6;
const CHUNK_HANDS: usize = 24;

/// In points. It falls from the first to the last over training from scratch.
const TEMPERATURES: [f32; 2] = [0.4, 0.08];
/// A best response has nothing to hide, as its opponent never changes.
const RESPONSE_TEMPERATURE: f32 = 0.01;
/// It falls to zero in a straight line.
const LEARNING_RATE: f32 = 2e-3;
/// What a good start knows should not be shaken out of it.
const LEARNING_RATE_FROM_START: f32 = 7e-4;
/// The value network's targets hold all the luck of a deal, so it must average over more of them.
const VALUE_SLOWNESS: f32 = 3.0;
const WEIGHT_DECAY: f32 = 0.05;
const WARM_UP_UPDATES: f32 = 100.0;

/// In self-play, one hand in this many is played near the end of a game, and one in this many with
/// each rule of scoring changed.
const GAME_HANDS: usize = 6;
const VARIANT_HANDS: usize = 16;

const ONE_HAND: Stakes = Stakes::level(Unit::Hand, 101);

pub(super) struct QLearning {
    pub(super) policy: Learner<FIRST, SECOND>,
    pub(super) value: Learner<64, 16>,
    /// The policy to respond to, or none in self-play.
    pub(super) opponent: Option<Tempered>,
    pub(super) updates: u64,
    rules: Rules,
    key: Key,
    temperatures: [f32; 2],
    learning_rate: f32,
}

impl QLearning {
    pub(super) fn new(
        rules: Rules,
        key: Key,
        updates: u64,
        start: Option<&Weights>,
        opponent: Option<Tempered>,
    ) -> Result<Self> {
        let rng = &mut key.stream();
        let mut policy = PolicyNetwork::random(INPUTS, 1, rng);
        let mut value = ValueNetwork::random(TABLE_INPUTS, 1, rng);
        policy.clear_inputs(NAMES);
        value.clear_inputs(ROLES);
        let mut temperatures = TEMPERATURES;
        let mut learning_rate = LEARNING_RATE;
        if let Some(start) = start {
            policy = Tempered::read(start)?.policy;
            if start.has_network("value") {
                value = start.network("value", TABLE_INPUTS, 1)?;
            }
            temperatures[0] = 2.0 * temperatures[1];
            learning_rate = LEARNING_RATE_FROM_START;
        }
        if opponent.is_some() {
            temperatures = [RESPONSE_TEMPERATURE; 2];
        }
        let mut policy = Learner::new(policy);
        let mut value = Learner::new(value);
        policy.weight_decay = WEIGHT_DECAY;
        value.weight_decay = WEIGHT_DECAY;
        Ok(Self { policy, value, opponent, updates, rules, key, temperatures, learning_rate })
    }

    /// The policy to play with.
    pub(super) fn result(&self) -> Tempered {
        Tempered { policy: self.policy.network.clone(), temperature: self.temperatures[1] }
    }

    pub(super) fn update(&mut self, update: u64) {
        let done = update as f32 / self.updates as f32;
        let [first, last] = self.temperatures;
        let learning_rate =
            self.learning_rate * (1.0 - done).min((update + 1) as f32 / WARM_UP_UPDATES);
        let temperature = first * libm::powf(last / first, done.sqrt());
        let value = &self.value.network;
        let opponent = self.opponent.as_ref();
        let rules = self.rules;
        let key = self.key.with(update);
        let targets = self.policy.update(CHUNKS, learning_rate, |chunk, policy, gradient| {
            let players = Players { policy, value, temperature, opponent };
            let rng = &mut key.with(chunk as u64).stream();
            let mut targets = Vec::new();
            for _ in 0..CHUNK_HANDS {
                let (rules, stakes) =
                    if opponent.is_some() { (rules, ONE_HAND) } else { varied(rules, rng) };
                let deck = shuffled_deck::<Pishti>(rules, rng);
                let deal = Pishti::deal(rules, &deck, Start::new(1));
                play_hand(&players, &deal, stakes, rng, gradient, &mut targets);
            }
            targets
        });
        self.value.update(CHUNKS, learning_rate / VALUE_SLOWNESS, |chunk, value, gradient| {
            fit_value(value, &targets[chunk], gradient);
        });
    }
}

/// Rules and stakes for a hand of self-play, so that one network serves them all.
fn varied(mut rules: Rules, rng: &mut Rng) -> (Rules, Stakes) {
    rules.jack_on_single ^= rng.below(VARIANT_HANDS) == 0;
    rules.last_card_pishti ^= rng.below(VARIANT_HANDS) == 0;
    let mut stakes = ONE_HAND;
    if rng.below(GAME_HANDS) == 0 {
        let reach = Pishti::MATCH_EQUITY.map_or(0, |equity| equity.reach as usize);
        let need = rng.below(reach).min(rng.below(reach)) as u32 + 1;
        let behind = rng.below(reach).min(rng.below(reach)) as u32;
        let leader = rng.below(2);
        stakes.unit = Unit::Game;
        stakes.scores[leader] = stakes.target - need;
        stakes.scores[1 - leader] = stakes.target - need - behind;
    }
    (rules, stakes)
}
