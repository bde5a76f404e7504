//! The one kind of network that every game uses: inputs that are on or off, two rectified hidden
//! layers, and linear outputs.
//!
//! Each sum is taken in an order that the code fixes, and no product is fused with a sum, so every
//! processor gives the same bits. All is inlined, to take the instructions of a `multiversioned`
//! caller. Loops count by index, since in a test build `zip` stays a call, which hides the length
//! of a row.

mod adam;
mod file;
#[cfg(test)]
mod tests;

pub(crate) use adam::Learner;
pub(crate) use file::{Contents, Metadata, Tensor, Weights, read_bytes};
use wide::u8x16;

use crate::rng::Rng;

/// The floats in a vector register.
const LANES: usize = 8;
/// Marks an input that is switched off again, so that a move can list just how it differs from the
/// others. Every input's number is below it.
pub(crate) const LACKING: u16 = 1 << 15;

/// The number of an input, and 1 or, if it is [`LACKING`], −1.
#[inline(always)]
fn signed(input: u16) -> (usize, f32) {
    let sign = u32::from(input & LACKING) << 16;
    (usize::from(input & !LACKING), f32::from_bits(sign | 1f32.to_bits()))
}

/// A value for each unit of a layer. It takes no more cache lines than it must.
#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(align(64))]
pub(crate) struct Row<const N: usize>(pub(crate) [f32; N]);

impl<const N: usize> Row<N> {
    pub(crate) const ZERO: Self = Self([0.0; N]);

    #[inline(always)]
    pub(crate) fn add(&mut self, other: &Self) {
        for unit in 0..N {
            self.0[unit] += other.0[unit];
        }
    }

    #[inline(always)]
    pub(crate) fn add_scaled(&mut self, other: &Self, scale: f32) {
        for unit in 0..N {
            self.0[unit] += scale * other.0[unit];
        }
    }

    #[inline(always)]
    fn dot(&self, other: &Self) -> f32 {
        let mut lanes = Row([0.0; LANES]);
        for chunk in 0..N / LANES {
            for lane in 0..LANES {
                lanes.0[lane] += self.0[LANES * chunk + lane] * other.0[LANES * chunk + lane];
            }
        }
        // Without this barrier the compiler works lane by lane.
        let lanes = &std::hint::black_box(&lanes).0;
        let half: [f32; 4] = std::array::from_fn(|lane| lanes[lane] + lanes[lane + 4]);
        (half[0] + half[2]) + (half[1] + half[3])
    }

    #[inline(always)]
    fn rectified(mut self) -> Self {
        for unit in &mut self.0 {
            *unit = if *unit > 0.0 { *unit } else { 0.0 };
        }
        self
    }

    /// A bit for each of the 64 units from `start` that is above zero. Most are not, and can be
    /// skipped.
    #[inline(always)]
    fn active(&self, start: usize) -> u64 {
        let mut masks = [0; 64];
        #[expect(clippy::needless_range_loop, reason = "see the head of this file")]
        for unit in 0..64.min(N - start) {
            masks[unit] = 0u8.wrapping_sub((self.0[start + unit] > 0.0).into());
        }
        let of_sixteen = |part: usize| u8x16::from(masks.as_chunks().0[part]).to_bitmask();
        (0..4).fold(0, |bits, part| bits | u64::from(of_sixteen(part)) << (16 * part))
    }
}

/// What a forward pass leaves for the backward one.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Activations<const FIRST: usize, const SECOND: usize> {
    /// Before it is rectified.
    first: Row<FIRST>,
    second: Row<SECOND>,
}

/// `FIRST`, a multiple of 32, and `SECOND`, a multiple of 8 up to 64, are the widths of the hidden
/// layers. The first has no bias, since any group of one-hot inputs is one. A gradient has this
/// type too.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Network<const FIRST: usize, const SECOND: usize> {
    /// What each input adds to the first layer.
    inputs: Vec<Row<FIRST>>,
    /// What each unit of the first layer adds to the second, and then the second's bias.
    hidden: Vec<Row<SECOND>>,
    /// `hidden` by the units of the second layer, so that a backward pass adds rows and takes no
    /// dot product.
    transposed: Vec<Row<FIRST>>,
    outputs: Vec<Row<SECOND>>,
    output_bias: Vec<f32>,
    /// Whether the first layer's units are squared once they are rectified. That gives the product
    /// of any two inputs, which plain rectifiers are slow to learn.
    is_squared: bool,
}

impl<const FIRST: usize, const SECOND: usize> Network<FIRST, SECOND> {
    pub(crate) fn zero(inputs: usize, outputs: usize) -> Self {
        const { assert!(FIRST.is_multiple_of(32) && SECOND.is_multiple_of(LANES) && SECOND <= 64) };
        Self {
            inputs: vec![Row::ZERO; inputs],
            hidden: vec![Row::ZERO; FIRST + 1],
            transposed: vec![Row::ZERO; SECOND],
            outputs: vec![Row::ZERO; outputs],
            output_bias: vec![0.0; outputs],
            is_squared: false,
        }
    }

    /// A network to start training from. Inputs start small, so that a rare one adds little noise.
    pub(crate) fn random(inputs: usize, outputs: usize, rng: &mut Rng) -> Self {
        let mut network = Self::zero(inputs, outputs);
        let mut fill = |row: &mut [f32], bound: f32| {
            row.fill_with(|| (2.0 * rng.fraction() - 1.0) as f32 * bound);
        };
        network.inputs.iter_mut().for_each(|row| fill(&mut row.0, 0.1));
        network.hidden[..FIRST]
            .iter_mut()
            .for_each(|row| fill(&mut row.0, (6.0 / FIRST as f32).sqrt()));
        network.outputs.iter_mut().for_each(|row| fill(&mut row.0, (1.0 / SECOND as f32).sqrt()));
        network.transpose();
        network
    }

    pub(crate) fn squared(self, is_squared: bool) -> Self {
        Self { is_squared, ..self }
    }

    /// Must follow any change of the weights.
    fn transpose(&mut self) {
        for (unit, row) in self.transposed.iter_mut().enumerate() {
            row.0 = std::array::from_fn(|first| self.hidden[first].0[unit]);
        }
    }

    pub(crate) fn zeroed(&self) -> Self {
        Self::zero(self.inputs.len(), self.outputs.len())
    }

    /// Makes some inputs count for nothing, until they are trained.
    pub(crate) fn clear_inputs(&mut self, inputs: std::ops::Range<usize>) {
        self.inputs[inputs].fill(Row::ZERO);
    }

    /// The first layer's `sum` with the inputs `on` added. Moves can share the sum of their
    /// position.
    #[inline(always)]
    pub(crate) fn sum(&self, mut sum: Row<FIRST>, on: &[u16]) -> Row<FIRST> {
        for &input in on {
            sum.add(&self.inputs[usize::from(input)]);
        }
        sum
    }

    /// As [`Self::sum`], where inputs may be [`LACKING`].
    #[inline(always)]
    pub(crate) fn signed_sum(&self, mut sum: Row<FIRST>, inputs: &[u16]) -> Row<FIRST> {
        for &input in inputs {
            let (input, sign) = signed(input);
            sum.add_scaled(&self.inputs[input], sign);
        }
        sum
    }

    /// What each unit of the first layer gives, if it is above zero.
    #[inline(always)]
    fn units(&self, first: &Row<FIRST>) -> Row<FIRST> {
        let mut units = *first;
        if self.is_squared {
            units.0.iter_mut().for_each(|unit| *unit *= *unit);
        }
        units
    }

    #[inline(always)]
    pub(crate) fn forward(&self, first: Row<FIRST>) -> Activations<FIRST, SECOND> {
        let hidden = &self.hidden[..=FIRST];
        let mut second = hidden[FIRST];
        let units = self.units(&first);
        for start in (0..FIRST).step_by(64) {
            let mut active = first.active(start);
            while active != 0 {
                let unit = (start + active.trailing_zeros() as usize) % FIRST;
                second.add_scaled(&hidden[unit], units.0[unit]);
                active &= active - 1;
            }
        }
        Activations { first, second: second.rectified() }
    }

    /// One output. Those that nobody asks for cost nothing.
    #[inline(always)]
    pub(crate) fn output(&self, activations: &Activations<FIRST, SECOND>, output: usize) -> f32 {
        self.outputs[output].dot(&activations.second) + self.output_bias[output]
    }

    /// Backpropagates the loss's gradient by some outputs into `gradient`, as far as the first
    /// layer. Returns the gradient by that layer's sum, for [`Self::add_to_inputs`].
    #[inline(always)]
    pub(crate) fn backward(
        &self,
        activations: &Activations<FIRST, SECOND>,
        derivatives: &[(usize, f32)],
        gradient: &mut Self,
    ) -> Row<FIRST> {
        let Activations { first, second } = activations;
        let mut by_second = Row::ZERO;
        for &(output, delta) in derivatives {
            gradient.outputs[output].add_scaled(second, delta);
            gradient.output_bias[output] += delta;
            by_second.add_scaled(&self.outputs[output], delta);
        }
        for unit in 0..SECOND {
            by_second.0[unit] = if second.0[unit] > 0.0 { by_second.0[unit] } else { 0.0 };
        }
        // Without this barrier the compiler splits the row into single floats.
        let by_second = *std::hint::black_box(&by_second);
        let by_hidden = &mut gradient.hidden[..=FIRST];
        let units = self.units(first);
        by_hidden[FIRST].add(&by_second);
        for start in (0..FIRST).step_by(64) {
            let mut active = first.active(start);
            while active != 0 {
                let unit = (start + active.trailing_zeros() as usize) % FIRST;
                let mut row = by_hidden[unit];
                row.add_scaled(&by_second, units.0[unit]);
                by_hidden[unit] = row;
                active &= active - 1;
            }
        }
        let mut by_first = Row::ZERO;
        let mut active = second.active(0);
        while active != 0 {
            let unit = active.trailing_zeros() as usize % SECOND;
            by_first.add_scaled(&self.transposed[unit], by_second.0[unit]);
            active &= active - 1;
        }
        for unit in 0..FIRST {
            let steepness = if self.is_squared { 2.0 * first.0[unit] } else { 1.0 };
            by_first.0[unit] = if first.0[unit] > 0.0 { steepness * by_first.0[unit] } else { 0.0 };
        }
        by_first
    }

    /// Ends a backward pass, on the gradient: each input that was `on` gets the first layer's
    /// gradient, `delta`.
    #[inline(always)]
    pub(crate) fn add_to_inputs(&mut self, on: &[u16], delta: &Row<FIRST>) {
        for &input in on {
            let (input, sign) = signed(input);
            self.inputs[input].add_scaled(delta, sign);
        }
    }

    /// Every parameter, in the order of [`Self::tensors`].
    #[inline(always)]
    fn rows(&self) -> impl Iterator<Item = &[f32]> {
        let second = self.hidden.iter().chain(&self.outputs).map(|row| &row.0[..]);
        self.inputs.iter().map(|row| &row.0[..]).chain(second).chain([&self.output_bias[..]])
    }

    #[inline(always)]
    fn rows_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let second = self.hidden.iter_mut().chain(&mut self.outputs).map(|row| &mut row.0[..]);
        self.inputs
            .iter_mut()
            .map(|row| &mut row.0[..])
            .chain(second)
            .chain([&mut self.output_bias[..]])
    }

    /// The name and shape of each tensor in a file.
    fn tensors(&self) -> [(&'static str, Vec<usize>); 5] {
        [
            ("input.weight", vec![self.inputs.len(), FIRST]),
            ("hidden.weight", vec![FIRST, SECOND]),
            ("hidden.bias", vec![SECOND]),
            ("output.weight", vec![self.outputs.len(), SECOND]),
            ("output.bias", vec![self.outputs.len()]),
        ]
    }
}
