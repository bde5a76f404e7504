//! A file of weights, made ready to play.

use std::{
    any::Any,
    path::Path,
    sync::{Arc, Mutex, PoisonError},
};

use super::{ActionFeatures, Learn, Method, Policy, ValueFunction, network::Weights};
use crate::{
    error::{Result, refuse},
    game::Position,
};

pub(crate) struct Model<M: Method> {
    pub(crate) policy: M::Network,
    /// The chances are the softmax of the scores over this.
    pub(crate) temperature: f32,
    pub(crate) value_function: Option<M::Value>,
}

/// The weights in a file, or else the built-in ones.
pub(crate) fn weights<G: Learn>(path: Option<&Path>) -> Result<Weights> {
    match path {
        Some(path) => Weights::read(path, G::NAME, G::VERSION),
        None if G::WEIGHTS.is_empty() => {
            refuse!(
                "{0} has no built-in weights: make some with `train {0} --out FILE`, and name \
                 `learned:weights=FILE`",
                G::NAME
            )
        }
        None => Weights::from_bytes(G::WEIGHTS, "the built-in weights", G::NAME, G::VERSION),
    }
}

impl<G: Learn, M: Method<Game = G>> Model<M> {
    pub(crate) fn new(weights: &Weights) -> Result<Self> {
        let policy = M::Network::read(weights, G::INPUTS)?;
        let temperature = weights.positive("temperature")?;
        Ok(Self { policy, temperature, value_function: M::Value::read(weights)? })
    }

    /// The model in a file, or else the built-in one, which a process reads only once.
    pub(crate) fn load(path: Option<&Path>) -> Result<Arc<Self>> {
        static BUILT_IN: Mutex<Vec<Arc<dyn Any + Send + Sync>>> = Mutex::new(Vec::new());
        let read = || Self::new(&weights::<G>(path)?).map(Arc::new);
        if path.is_some() {
            return read();
        }
        let mut known = BUILT_IN.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(model) = known.iter().find_map(|model| Arc::clone(model).downcast().ok()) {
            return Ok(model);
        }
        read().inspect(|model| known.push(Arc::<Self>::clone(model)))
    }

    /// Fills `action_features` with the moves of a position, and their scores.
    #[inline(always)]
    pub(crate) fn score(
        &self,
        position: &Position<'_, G>,
        action_features: &mut ActionFeatures<G::Move>,
    ) {
        action_features.clear();
        G::features(position, action_features);
        self.policy.score(action_features);
    }
}
