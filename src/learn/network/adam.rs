//! Gradient descent by Adam (Kingma and Ba, 2015), with decoupled weight decay.

use rayon::prelude::*;

use super::{Network, file::Weights};
use crate::{
    cpu::{apply, multiversioned},
    error::Result,
};

const BETA1: f32 = 0.9;
const BETA2: f32 = 0.998;
const EPSILON: f32 = 1e-8;
/// A moment below this is dropped. Left to fade, it would become a slow subnormal number.
const NEGLIGIBLE: f32 = 1e-24;

/// A network in training, with Adam's state.
pub(crate) struct Learner<const FIRST: usize, const SECOND: usize> {
    pub(crate) network: Network<FIRST, SECOND>,
    pub(crate) weight_decay: f32,
    first_moment: Network<FIRST, SECOND>,
    second_moment: Network<FIRST, SECOND>,
    /// Each beta to the power of the steps taken, for the bias correction.
    powers: [f32; 2],
    /// One for each chunk of a batch. They are zero between updates.
    gradients: Vec<Network<FIRST, SECOND>>,
}

impl<const FIRST: usize, const SECOND: usize> Learner<FIRST, SECOND> {
    pub(crate) fn new(network: Network<FIRST, SECOND>) -> Self {
        let zero = network.zeroed();
        Self {
            network,
            weight_decay: 0.0,
            first_moment: zero.clone(),
            second_moment: zero.clone(),
            powers: [1.0; 2],
            gradients: vec![zero],
        }
    }

    /// One step down the gradient of a batch. `work(chunk, network, gradient)` adds the gradient of
    /// one of the batch's `chunks`, on any thread of the current pool. They are summed in order, so
    /// the number of threads changes no bit. Returns what each call returned.
    pub(crate) fn update<T: Send>(
        &mut self,
        chunks: usize,
        learning_rate: f32,
        work: impl Fn(usize, &Network<FIRST, SECOND>, &mut Network<FIRST, SECOND>) -> T + Sync,
    ) -> Vec<T> {
        let (network, gradients) = self.batch(chunks);
        let gradients = gradients.par_iter_mut().enumerate();
        let results = gradients.map(|(chunk, gradient)| work(chunk, network, gradient)).collect();
        self.step(learning_rate);
        results
    }

    /// The first half of [`Self::update`]: the network, and a gradient to add to for each chunk.
    pub(crate) fn batch(
        &mut self,
        chunks: usize,
    ) -> (&Network<FIRST, SECOND>, &mut [Network<FIRST, SECOND>]) {
        self.gradients.resize_with(chunks.max(1), || self.network.zeroed());
        (&self.network, &mut self.gradients[..chunks])
    }

    /// The second half: a step down the sum of those gradients.
    pub(crate) fn step(&mut self, learning_rate: f32) {
        step(self, learning_rate);
    }

    /// Stores the network as `name`, with all that is needed to go on training it.
    pub(crate) fn save(&self, name: &str, weights: &mut Weights) {
        weights.insert(name, &self.network);
        weights.insert(&format!("adam.{name}.m"), &self.first_moment);
        weights.insert(&format!("adam.{name}.v"), &self.second_moment);
        weights.insert_numbers(&format!("adam.{name}.powers"), &self.powers);
    }

    /// Takes up the state that [`Self::save`] stored.
    pub(crate) fn restore(&mut self, name: &str, weights: &Weights) -> Result<()> {
        weights.fill(name, &mut self.network)?;
        weights.fill(&format!("adam.{name}.m"), &mut self.first_moment)?;
        weights.fill(&format!("adam.{name}.v"), &mut self.second_moment)?;
        self.powers.copy_from_slice(weights.numbers(&format!("adam.{name}.powers"), &[2])?);
        Ok(())
    }
}

#[inline(always)]
fn flushed(moment: f32) -> f32 {
    if moment.abs() < NEGLIGIBLE { 0.0 } else { moment }
}

#[apply(multiversioned)]
fn step<const FIRST: usize, const SECOND: usize>(
    learner: &mut Learner<FIRST, SECOND>,
    learning_rate: f32,
) {
    let Some((total, others)) = learner.gradients.split_first_mut() else { return };
    for other in others {
        for (sums, terms) in total.rows_mut().zip(other.rows_mut()) {
            for (sum, term) in sums.iter_mut().zip(terms) {
                *sum += std::mem::take(term);
            }
        }
    }
    learner.powers = [flushed(learner.powers[0] * BETA1), flushed(learner.powers[1] * BETA2)];
    let step_size = learning_rate * (1.0 - learner.powers[1]).sqrt() / (1.0 - learner.powers[0]);
    let kept = 1.0 - learning_rate * learner.weight_decay;
    let moments = learner.first_moment.rows_mut().zip(learner.second_moment.rows_mut());
    for ((weights, gradient), (first, second)) in
        learner.network.rows_mut().zip(total.rows_mut()).zip(moments)
    {
        for ((weight, derivative), (m, v)) in
            weights.iter_mut().zip(gradient).zip(first.iter_mut().zip(second))
        {
            let derivative = std::mem::take(derivative);
            *m = flushed(BETA1 * *m + (1.0 - BETA1) * derivative);
            *v = flushed(BETA2 * *v + (1.0 - BETA2) * (derivative * derivative));
            *weight = flushed(kept * *weight - step_size * *m / (v.sqrt() + EPSILON));
        }
    }
    learner.network.transpose();
}
