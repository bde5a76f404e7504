//! All the networks in a file of Pishti weights.

use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

use super::{
    features::{INPUTS, Knowledge, SCORES, STYLE_INPUTS, TABLE_INPUTS},
    policy::{Choice, PolicyNetwork},
    styles::{STYLES, Styles},
    value::ValueNetwork,
};
use crate::{
    cards::Card,
    cpu::{apply, multiversioned},
    error::Result,
    games::pishti::rules::Pishti,
    learn::{ActionFeatures, Policy, network::Weights, weights},
    rng::Rng,
};

/// A policy, and the temperature that turns its scores into chances.
#[derive(Debug, Clone)]
pub(crate) struct Tempered {
    pub(crate) policy: PolicyNetwork,
    pub(crate) temperature: f32,
}

impl Tempered {
    pub(crate) fn read(weights: &Weights) -> Result<Self> {
        Self::read_as(weights, "policy", "temperature")
    }

    /// What `learned` plays in a single hand.
    pub(crate) fn played(weights: &Weights) -> Result<Self> {
        if weights.has_network("strategy") {
            Self::read_as(weights, "strategy", "strategy.temperature")
        } else {
            Self::read(weights)
        }
    }

    /// Draws a card, at a multiple of the temperature.
    pub(crate) fn draw(&self, knowledge: &Knowledge<'_>, looseness: f32, rng: &mut Rng) -> Card {
        let choice = self.choice(knowledge);
        choice.cards[choice.pick(looseness * self.temperature, rng.fraction() as f32)]
    }

    /// The scores of each kind of card, with vector instructions whatever the caller has.
    pub(crate) fn choice(&self, knowledge: &Knowledge<'_>) -> Choice {
        #[apply(multiversioned)]
        fn score(policy: &PolicyNetwork, knowledge: &Knowledge<'_>) -> Choice {
            Choice::new(policy, knowledge)
        }
        score(&self.policy, knowledge)
    }

    fn read_as(weights: &Weights, policy: &str, temperature: &str) -> Result<Self> {
        Ok(Self {
            policy: weights.network(policy, INPUTS, 1)?,
            temperature: weights.positive(temperature)?,
        })
    }
}

/// `learned` plays the distilled strategy, if the file has one. That knows nothing of the scores,
/// so near the end of a game it plays the policy of self-play.
pub(crate) struct PlayedPolicy {
    for_margin: Tempered,
    for_game: Tempered,
}

impl Policy for PlayedPolicy {
    fn read(weights: &Weights, _: usize) -> Result<Self> {
        Ok(Self { for_margin: Tempered::played(weights)?, for_game: Tempered::read(weights)? })
    }

    /// The scores are for the temperature of self-play.
    #[inline(always)]
    fn score<M: Copy>(&self, action_features: &mut ActionFeatures<M>) {
        let shared = action_features.features[action_features.shared()].iter();
        let is_close = shared.fold(false, |any, &input| any | SCORES.contains(&input.into()));
        let played = if is_close { &self.for_game } else { &self.for_margin };
        played.policy.score(action_features);
        let scale = self.for_game.temperature / played.temperature;
        action_features.scores.iter_mut().for_each(|score| *score *= scale);
    }
}

/// What self-play or the training of a best response makes. Imitation makes only a policy.
#[derive(Debug, Clone)]
pub(crate) struct Networks {
    pub(crate) own: Tempered,
    pub(crate) value: ValueNetwork,
    pub(crate) styles: Styles,
    /// The one opponent that a best response was trained against.
    pub(crate) opponent: Option<Tempered>,
}

impl Networks {
    /// Those in a file, or else the built-in ones, which a process reads only once.
    pub(crate) fn load(path: Option<&Path>) -> Result<Arc<Self>> {
        static BUILT_IN: OnceLock<Result<Arc<Networks>>> = OnceLock::new();
        let read = || {
            let weights = weights::<Pishti>(path)?;
            let advice =
                "Weights that imitate a log hold only a policy, which only `learned` can play.";
            Self::read(&weights)
                .map(Arc::new)
                .map_err(|why| if weights.has_network("value") { why } else { why.hint(advice) })
        };
        if path.is_some() { read() } else { BUILT_IN.get_or_init(read).clone() }
    }

    pub(crate) fn read(weights: &Weights) -> Result<Self> {
        let is_response = weights.has_network("opponent");
        Ok(Self {
            own: Tempered::read(weights)?,
            value: weights.network("value", TABLE_INPUTS, 1)?,
            styles: weights.network("styles", STYLE_INPUTS, STYLES)?,
            opponent: is_response
                .then(|| Tempered::read_as(weights, "opponent", "opponent.temperature"))
                .transpose()?,
        })
    }

    pub(crate) fn write(&self, weights: &mut Weights) {
        weights.insert("policy", &self.own.policy);
        weights.insert_numbers("temperature", &[self.own.temperature]);
        weights.insert("value", &self.value);
        weights.insert("styles", &self.styles);
        if let Some(opponent) = &self.opponent {
            weights.insert("opponent", &opponent.policy);
            weights.insert_numbers("opponent.temperature", &[opponent.temperature]);
        }
    }
}
