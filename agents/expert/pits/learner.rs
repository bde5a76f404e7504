//! Gradient ascent on a network, by Adam (Kingma and Ba, 2015).

use super::network::{Network, Row, rectified};
use crate::rng::Rng;

const MOMENTUM: f32 = 0.9;
const MEMORY: f32 = 0.998;
/// Stands in for the squared gradient of a weight that has had none.
const LEAST_SQUARE: f32 = 1e-6;
/// Draws weights towards zero, or they grow until the policy can no longer change.
const DECAY: f32 = 0.02;
/// The weights start within this of zero.
const FIRST_SPREAD: f64 = 0.1;

pub(super) struct Learner {
    pub(super) network: Network,
    gradient: Network,
    mean: Network,
    mean_square: Network,
}

impl Learner {
    pub(super) fn new(features: usize, rng: &mut Rng) -> Self {
        let zero = Network::zero(features);
        let mut network = zero.clone();
        for weight in network.rows_mut().flat_map(|row| &mut row.0) {
            *weight = ((2.0 * rng.fraction() - 1.0) * FIRST_SPREAD) as f32;
        }
        Self { network, gradient: zero.clone(), mean: zero.clone(), mean_square: zero }
    }

    #[inline(always)]
    pub(super) fn hidden(&self, mut sum: Row, features: &[u16]) -> Row {
        for &feature in features {
            sum.add(&self.network.inputs[usize::from(feature)]);
        }
        sum
    }

    /// Asks for the score of `hidden` to rise by `push`, and returns what that asks of each unit.
    #[inline(always)]
    pub(super) fn push_output(&mut self, hidden: &Row, push: f32) -> Row {
        let mut pushes = Row::ZERO;
        for (unit, &value) in hidden.0.iter().enumerate() {
            self.gradient.output.0[unit] += push * rectified(value);
            pushes.0[unit] = if value > 0.0 { push * self.network.output.0[unit] } else { 0.0 };
        }
        pushes
    }

    #[inline(always)]
    pub(super) fn push_inputs(&mut self, features: &[u16], pushes: &Row) {
        for &feature in features {
            self.gradient.inputs[usize::from(feature)].add(pushes);
        }
    }

    /// Moves each weight by about `rate` at most, as the pushes since the last step ask.
    #[inline(always)]
    pub(super) fn step(&mut self, rate: f32) {
        let moments = self.mean.rows_mut().zip(self.mean_square.rows_mut());
        for ((weights, gradient), (mean, square)) in self.network.rows_mut().zip(self.gradient.rows_mut()).zip(moments)
        {
            for unit in 0..weights.0.len() {
                let slope = std::mem::take(&mut gradient.0[unit]);
                let drift = MOMENTUM * mean.0[unit] + (1.0 - MOMENTUM) * slope;
                // Left to fade, it would become a slow subnormal number.
                mean.0[unit] = if drift.abs() < 1e-12 { 0.0 } else { drift };
                square.0[unit] = MEMORY * square.0[unit] + (1.0 - MEMORY) * (slope * slope + LEAST_SQUARE);
                weights.0[unit] += rate * (mean.0[unit] / square.0[unit].sqrt() - DECAY * weights.0[unit]);
            }
        }
    }
}
