//! A small dense network with one output, and its training by Adam.
//!
//! Its inputs are real numbers and its units are smooth, since it must learn from few examples.
//! Sums have a fixed order and no product is fused with a sum, so every processor gives the same
//! bits.

#![expect(clippy::needless_range_loop, reason = "in a test build, `zip` hides the length of a row")]

use super::features::{Features, INPUTS};
use crate::{
    cpu::{apply, multiversioned},
    rng::Rng,
};

const FIRST: usize = 96;
const SECOND: usize = 32;
/// Where the second layer, its bias, the output and the inputs' direct weights start. One input is
/// always 1, and is the bias of the first layer and the output.
const HIDDEN: usize = INPUTS * FIRST;
const BIAS: usize = HIDDEN + FIRST * SECOND;
const OUTPUT: usize = BIAS + SECOND;
const DIRECT: usize = OUTPUT + SECOND;
pub(super) const WEIGHTS: usize = DIRECT + INPUTS;

const BATCH: usize = 64;

/// Inputs, and the output that they should give.
pub(super) type Example = (Features, f32);

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Network(pub(super) Box<[f32; WEIGHTS]>);

/// A layer's units, and the gradient of each by its sum.
struct Layer<const N: usize> {
    units: [f32; N],
    gradients: [f32; N],
}

impl<const N: usize> Layer<N> {
    #[inline(always)]
    fn new(mut sums: [f32; N], weights: &[f32], inputs: &[f32]) -> Self {
        let rows = &weights.as_chunks::<N>().0[..inputs.len()];
        for input in 0..inputs.len() {
            add_scaled(&mut sums, &rows[input], inputs[input]);
        }
        let mut layer = Self { units: sums, gradients: sums };
        for unit in 0..N {
            // A sum times a sigmoid of itself, with a square root in place of an exponential.
            let sum = sums[unit];
            let inverse = 1.0 / (1.0 + sum * sum).sqrt();
            let gate = 0.5 + 0.5 * sum * inverse;
            layer.units[unit] = sum * gate;
            layer.gradients[unit] = gate + 0.5 * sum * inverse * inverse * inverse;
        }
        layer
    }
}

#[inline(always)]
fn add_scaled<const N: usize>(sums: &mut [f32; N], row: &[f32; N], scale: f32) {
    for unit in 0..N {
        sums[unit] += scale * row[unit];
    }
}

#[inline(always)]
fn dot<const N: usize>(first: &[f32; N], second: &[f32; N]) -> f32 {
    let mut lanes = [0.0; 8];
    for chunk in 0..N / 8 {
        for lane in 0..8 {
            lanes[lane] += first[8 * chunk + lane] * second[8 * chunk + lane];
        }
    }
    // Without this barrier the compiler works lane by lane.
    let [a, b, c, d, e, f, g, h] = *std::hint::black_box(&lanes);
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

#[inline(always)]
fn row<const N: usize>(weights: &[f32], start: usize) -> &[f32; N] {
    &weights[start..].as_chunks().0[0]
}

#[inline(always)]
fn add_to_row<const N: usize>(weights: &mut [f32], start: usize, terms: &[f32; N], scale: f32) {
    let mut sums = *row(weights, start);
    add_scaled(&mut sums, terms, scale);
    weights[start..][..N].copy_from_slice(&sums);
}

impl Network {
    pub(super) fn random(rng: &mut Rng) -> Self {
        Self(Box::new(std::array::from_fn(|index| {
            let bound = match index {
                ..BIAS => 0.25,
                OUTPUT..DIRECT => 0.1,
                _ => 0.0,
            };
            (2.0 * rng.fraction() - 1.0) as f32 * bound
        })))
    }

    pub(super) fn output(&self, features: &Features) -> f32 {
        #[apply(multiversioned)]
        fn output(network: &Network, features: &Features) -> f32 {
            network.forward(features).2
        }
        output(self, features)
    }

    #[inline(always)]
    fn forward(&self, features: &Features) -> (Layer<FIRST>, Layer<SECOND>, f32) {
        let weights = &self.0[..];
        let first = Layer::new([0.0; FIRST], weights, features);
        let second = Layer::new(*row(weights, BIAS), &weights[HIDDEN..], &first.units);
        let output = dot(row(weights, OUTPUT), &second.units) + dot(row(weights, DIRECT), features);
        (first, second, output)
    }

    /// Adds the gradient of one example's loss, which is the squared error up to `LIMIT`.
    #[inline(always)]
    fn backward(&self, features: &Features, target: f32, gradient: &mut [f32]) {
        const LIMIT: f32 = 0.5;
        let (first, second, output) = self.forward(features);
        let error = (output - target).clamp(-LIMIT, LIMIT);
        add_to_row(gradient, DIRECT, features, error);
        add_to_row(gradient, OUTPUT, &second.units, error);
        let mut by_second = second.gradients;
        for unit in 0..SECOND {
            by_second[unit] *= error * self.0[OUTPUT + unit];
        }
        add_to_row(gradient, BIAS, &by_second, 1.0);
        let mut by_first = first.gradients;
        for unit in 0..FIRST {
            let start = HIDDEN + unit * SECOND;
            add_to_row(gradient, start, &by_second, first.units[unit]);
            by_first[unit] *= dot(row(&self.0[..], start), &by_second);
        }
        for input in 0..INPUTS {
            add_to_row(gradient, input * FIRST, &by_first, features[input]);
        }
    }
}

/// Takes `steps` steps of Adam on random batches, at a rate that falls evenly to zero.
#[apply(multiversioned)]
pub(super) fn train(
    network: &mut Network,
    examples: &[Example],
    steps: u32,
    rate: f32,
    decay: f32,
    rng: &mut Rng,
) {
    /// Keeps the moments of an input that is always zero from becoming slow subnormal numbers.
    const TINY: f32 = 1e-12;
    let mut gradient = vec![0.0; WEIGHTS];
    let mut means = vec![0.0; WEIGHTS];
    let mut squares = vec![0.0; WEIGHTS];
    for step in 0..steps {
        for _ in 0..BATCH {
            let (features, target) = &examples[rng.below(examples.len())];
            network.backward(features, *target, &mut gradient);
        }
        // A slow start stands in for Adam's correction of bias.
        let rate = rate * (step as f32 / 500.0).min(1.0 - step as f32 / steps as f32);
        for index in 0..WEIGHTS {
            let gradient = std::mem::take(&mut gradient[index]) + TINY;
            means[index] = 0.9 * means[index] + 0.1 * gradient;
            squares[index] = 0.995 * squares[index] + 0.005 * gradient * gradient;
            let change = means[index] / (squares[index].sqrt() + 1e-4);
            network.0[index] -= rate * (change + decay * network.0[index]);
        }
    }
}
