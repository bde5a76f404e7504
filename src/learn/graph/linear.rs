//! A linear layer that skips the inputs which are zero, as most of an observation is, and half of
//! what a rectifier gives.
//!
//! Each output adds its products in the order of the inputs, by fused multiply-adds, which round
//! alike on every processor. So its bits depend on neither the instructions nor the batch.

use wide::f32x8;

/// The outputs that are worked on together.
const PANEL: usize = 128;
/// The outputs whose weights are stored together, so that a strip of a panel has no gaps.
const PIECE: usize = 32;
/// The inputs that are worked on together. Their weights in one strip fit in the first cache.
const BLOCK: usize = u64::BITS as usize;
/// The rows that share the cost of fetching those.
const ROWS: usize = 128;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Panel([f32; PANEL]);

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Piece([f32; PIECE]);

pub(super) struct Linear {
    pub(super) inputs: usize,
    pub(super) outputs: usize,
    /// By block of inputs within each panel, then by piece, and then by input.
    weights: Vec<[[Piece; BLOCK]; PANEL / PIECE]>,
    bias: Vec<Panel>,
}

#[derive(Default)]
pub(super) struct Sums {
    /// By row.
    panels: Vec<Panel>,
    /// By row and block, a bit for each input that is not zero.
    active: Vec<u64>,
}

impl Linear {
    /// `weights` has a row for each output, and `bias` may be empty.
    pub(super) fn new(weights: &[f32], bias: &[f32], inputs: usize) -> Self {
        let outputs = weights.len() / inputs;
        let panels = outputs.div_ceil(PANEL);
        let blocks = inputs.div_ceil(BLOCK);
        let mut layer = Self {
            inputs,
            outputs,
            weights: vec![[[Piece([0.0; PIECE]); BLOCK]; _]; panels * blocks],
            bias: vec![Panel([0.0; PANEL]); panels],
        };
        for (output, row) in weights.chunks(inputs).enumerate() {
            layer.bias[output / PANEL].0[output % PANEL] = bias.get(output).map_or(0.0, |&it| it);
            for (input, &weight) in row.iter().enumerate() {
                let block = &mut layer.weights[output / PANEL * blocks + input / BLOCK];
                block[output % PANEL / PIECE][input % BLOCK].0[output % PIECE] = weight;
            }
        }
        layer
    }

    /// How many floats a layer of this shape takes.
    pub(super) fn size(inputs: usize, outputs: usize) -> usize {
        inputs.next_multiple_of(BLOCK) * outputs.next_multiple_of(PANEL)
    }

    /// Fills `out` with a row for each of `rows`. Unless `wanted` is empty, only the outputs that
    /// it marks need be right. `STRIP` floats must fit in the vector registers.
    #[inline(always)]
    pub(super) fn apply<const STRIP: usize>(
        &self,
        rows: &[f32],
        wanted: &[bool],
        out: &mut [f32],
        Sums { panels, active }: &mut Sums,
    ) {
        let Self { inputs, outputs, .. } = *self;
        let blocks = inputs.div_ceil(BLOCK);
        for (pass, rows) in rows.chunks(ROWS * inputs).enumerate() {
            let count = rows.len() / inputs;
            active.clear();
            for row in rows.chunks(inputs) {
                for block in row.chunks(BLOCK) {
                    active.push(nonzero(block));
                }
            }
            for (panel, weights) in self.weights.chunks(blocks).enumerate() {
                let width = PANEL.min(outputs - panel * PANEL);
                let start = |row: usize| (pass * ROWS + row) * outputs + panel * PANEL;
                let mut is_wanted = [true; ROWS];
                for (row, is_wanted) in is_wanted[..count].iter_mut().enumerate() {
                    if let Some(marks) = wanted.get(start(row)..start(row) + width) {
                        *is_wanted = marks.iter().fold(false, |any, &mark| any | mark);
                    }
                }
                panels.clear();
                panels.resize(count, self.bias[panel]);
                for (block, weights) in weights.iter().enumerate() {
                    for (strip, weights) in weights.chunks_exact(STRIP / PIECE).enumerate() {
                        for row in 0..count {
                            let bits = active[row * blocks + block];
                            if is_wanted[row] && bits != 0 {
                                let sums = &mut panels[row].0.as_chunks_mut::<STRIP>().0[strip];
                                let values = &rows[row * inputs + block * BLOCK..];
                                accumulate(sums, weights, values, bits);
                            }
                        }
                    }
                }
                for (row, sums) in panels.iter().enumerate() {
                    out[start(row)..][..width].copy_from_slice(&sums.0[..width]);
                }
            }
        }
    }
}

#[inline(always)]
fn nonzero(values: &[f32]) -> u64 {
    let (vectors, rest) = values.as_chunks::<8>();
    let mut bits = rest.iter().rfold(0, |bits, &value| bits << 1 | u64::from(value != 0.0));
    for &vector in vectors.iter().rev() {
        let zeros = f32x8::from(vector).simd_eq(f32x8::ZERO).to_bitmask();
        bits = bits << 8 | u64::from(zeros ^ 0xff);
    }
    bits
}

#[inline(always)]
fn accumulate<const STRIP: usize>(
    stored: &mut [f32; STRIP],
    weights: &[[Piece; BLOCK]],
    values: &[f32],
    mut bits: u64,
) {
    let weights = &weights[..STRIP / PIECE];
    let mut sums = *stored;
    while bits != 0 {
        let input = bits.trailing_zeros() as usize % BLOCK;
        let value = values[input];
        for piece in 0..STRIP / PIECE {
            for unit in 0..PIECE {
                let sum = &mut sums[piece * PIECE + unit];
                *sum = value.mul_add(weights[piece][input].0[unit], *sum);
            }
        }
        bits &= bits - 1;
    }
    *stored = sums;
}
