//! The layers of a graph: as a file has them, checked, and at work.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{
    activation::Activation,
    linear::{Linear, Sums},
};
use crate::{
    error::{Result, refuse},
    learn::network::Tensor,
    text::quoted,
};

const WIDTH_LIMIT: usize = 1 << 16;

/// A layer in a file. `of` numbers what it reads: 0 is the observation, and `n` the result of the
/// `n`th layer. A row may be several groups of units, which a layer then treats alike.
#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum StoredLayer {
    Linear {
        of: usize,
        weight: String,
        bias: Option<String>,
    },
    /// Multiplies and adds, unit by unit.
    Affine {
        of: usize,
        weight: Option<String>,
        bias: Option<String>,
    },
    Activation {
        of: usize,
        function: Activation,
    },
    /// Gives each group a mean square of 1, and if it is `centred` a mean of 0.
    Normalize {
        of: usize,
        group: usize,
        epsilon: f32,
        centred: bool,
    },
    Add {
        of: [usize; 2],
    },
    Multiply {
        of: [usize; 2],
    },
    /// Picks units from several results that are laid end to end.
    Select {
        of: Vec<usize>,
        units: Vec<usize>,
    },
}

pub(super) struct Layer {
    operation: Operation,
    /// What it reads first.
    of: usize,
    pub(super) width: usize,
}

enum Operation {
    Linear(Linear),
    Affine { weight: Vec<f32>, bias: Vec<f32> },
    Activation(Activation),
    Normalize { group: usize, epsilon: f32, is_centred: bool },
    Add(usize),
    Multiply(usize),
    Select(Vec<Span>),
}

/// Units that lie side by side in a result.
struct Span {
    of: usize,
    start: usize,
    length: usize,
}

/// What a layer is built from.
pub(super) struct Materials<'a> {
    pub(super) tensors: &'a BTreeMap<String, Tensor>,
    /// Of the observation, and of each layer so far.
    pub(super) widths: &'a [usize],
}

impl Materials<'_> {
    fn width(&self, of: usize) -> Result<usize> {
        let Some(&width) = self.widths.get(of) else { refuse!("it reads a later layer, {of}") };
        Ok(width)
    }

    /// How many groups of this size a result has.
    fn groups(&self, of: usize, size: usize) -> Result<usize> {
        let width = self.width(of)?;
        if !width.is_multiple_of(size) {
            refuse!("it takes {size} inputs, and is given {width}");
        }
        Ok(width / size)
    }

    fn same_width(&self, [first, second]: [usize; 2]) -> Result<usize> {
        let width = self.width(first)?;
        if width != self.width(second)? {
            refuse!("it joins {width} units with {}", self.width(second)?);
        }
        Ok(width)
    }

    fn tensor(&self, name: &str) -> Result<&Tensor> {
        let Some(tensor) = self.tensors.get(name) else {
            refuse!("there is no tensor {}", quoted(name))
        };
        Ok(tensor)
    }

    /// A number for each unit of a result, from a tensor for one group.
    fn by_unit(&self, of: usize, name: Option<String>, default: f32) -> Result<Vec<f32>> {
        let Some(name) = name else { return Ok(vec![default; self.width(of)?]) };
        let values = &self.tensor(&name)?.values;
        Ok(values.repeat(self.groups(of, values.len())?))
    }

    fn linear(&self, weight: &str, bias: Option<&str>) -> Result<Linear> {
        let Tensor { shape, values } = self.tensor(weight)?;
        let [outputs @ 1..=WIDTH_LIMIT, inputs @ 1..=WIDTH_LIMIT] = shape[..] else {
            refuse!("{} has the shape {shape:?}", quoted(weight));
        };
        let bias = bias.map(|name| self.tensor(name)).transpose()?;
        if let Some(bias) = bias.filter(|bias| bias.shape != [outputs]) {
            refuse!("its bias has the shape {:?}, not [{outputs}]", bias.shape);
        }
        Ok(Linear::new(values, bias.map_or(&[], |bias| &bias.values), inputs))
    }

    fn spans(&self, sources: &[usize], units: &[usize]) -> Result<Vec<Span>> {
        let mut starts = vec![0];
        for &of in sources {
            starts.push(starts[starts.len() - 1] + self.width(of)?);
        }
        let mut spans: Vec<Span> = Vec::new();
        for &unit in units {
            let place = starts.partition_point(|&start| start <= unit) - 1;
            let Some(&of) = sources.get(place) else { refuse!("there is no unit {unit}") };
            let start = unit - starts[place];
            match spans.last_mut() {
                Some(last) if last.of == of && last.start + last.length == start => {
                    last.length += 1;
                }
                _ => spans.push(Span { of, start, length: 1 }),
            }
        }
        Ok(spans)
    }
}

impl Layer {
    pub(super) fn new(stored: StoredLayer, materials: &Materials<'_>) -> Result<Self> {
        let layer = |of, width, operation| Self { operation, of, width };
        let layer = match stored {
            StoredLayer::Linear { of, weight, bias } => {
                let linear = materials.linear(&weight, bias.as_deref())?;
                let width = materials.groups(of, linear.inputs)? * linear.outputs;
                layer(of, width, Operation::Linear(linear))
            }
            StoredLayer::Affine { of, weight, bias } => {
                let weight = materials.by_unit(of, weight, 1.0)?;
                let bias = materials.by_unit(of, bias, 0.0)?;
                layer(of, weight.len(), Operation::Affine { weight, bias })
            }
            StoredLayer::Activation { of, function } => {
                layer(of, materials.width(of)?, Operation::Activation(function))
            }
            StoredLayer::Normalize { of, group, epsilon, centred } => {
                let width = materials.groups(of, group)? * group;
                layer(of, width, Operation::Normalize { group, epsilon, is_centred: centred })
            }
            StoredLayer::Add { of } => {
                layer(of[0], materials.same_width(of)?, Operation::Add(of[1]))
            }
            StoredLayer::Multiply { of } => {
                layer(of[0], materials.same_width(of)?, Operation::Multiply(of[1]))
            }
            StoredLayer::Select { of, units } => {
                layer(0, units.len(), Operation::Select(materials.spans(&of, &units)?))
            }
        };
        if !(1..=WIDTH_LIMIT).contains(&layer.width) {
            refuse!("it has {} units, and a layer may have 1 to {WIDTH_LIMIT}", layer.width);
        }
        Ok(layer)
    }

    /// How many floats its weights take.
    pub(super) fn size(&self) -> usize {
        match &self.operation {
            Operation::Linear(linear) => Linear::size(linear.inputs, linear.outputs),
            _ => self.width,
        }
    }

    /// Fills the rows of `out` from those of the `results` so far. Unless `wanted` is empty, only
    /// the units that it marks need be right.
    #[inline(always)]
    pub(super) fn apply<const STRIP: usize>(
        &self,
        results: &[Vec<f32>],
        wanted: &[bool],
        out: &mut [f32],
        sums: &mut Sums,
    ) {
        let values = &results[self.of][..];
        match &self.operation {
            Operation::Linear(linear) => linear.apply::<STRIP>(values, wanted, out, sums),
            Operation::Affine { weight, bias } => {
                for (out, values) in out.chunks_mut(self.width).zip(values.chunks(self.width)) {
                    for unit in 0..self.width {
                        out[unit] = values[unit].mul_add(weight[unit], bias[unit]);
                    }
                }
            }
            Operation::Activation(function) => function.apply(values, out),
            &Operation::Normalize { group, epsilon, is_centred } => {
                for (out, values) in out.chunks_mut(group).zip(values.chunks(group)) {
                    let centre = if is_centred { mean(values, |value| value) } else { 0.0 };
                    let spread = mean(values, |value| (value - centre) * (value - centre));
                    let scale = 1.0 / (spread + epsilon).sqrt();
                    for (unit, value) in out.iter_mut().zip(values) {
                        *unit = (value - centre) * scale;
                    }
                }
            }
            &Operation::Add(other) => join(values, &results[other], out, |a, b| a + b),
            &Operation::Multiply(other) => join(values, &results[other], out, |a, b| a * b),
            Operation::Select(spans) => select(spans, results, out, self.width),
        }
    }
}

#[inline(always)]
fn join(first: &[f32], second: &[f32], out: &mut [f32], by: impl Fn(f32, f32) -> f32) {
    for (unit, (&first, &second)) in out.iter_mut().zip(first.iter().zip(second)) {
        *unit = by(first, second);
    }
}

#[inline(always)]
fn mean(values: &[f32], of: impl Fn(f32) -> f32) -> f32 {
    const LANES: usize = 16;
    let (vectors, rest) = values.as_chunks::<LANES>();
    let mut lanes = [0.0; LANES];
    for vector in vectors {
        for lane in 0..LANES {
            lanes[lane] += of(vector[lane]);
        }
    }
    let total = rest.iter().fold(lanes.iter().sum::<f32>(), |total, &value| total + of(value));
    total / values.len() as f32
}

fn select(spans: &[Span], results: &[Vec<f32>], out: &mut [f32], width: usize) {
    let rows = out.len() / width;
    let mut place = 0;
    for &Span { of, start, length } in spans {
        let values = results[of].chunks(results[of].len() / rows);
        for (out, values) in out.chunks_mut(width).zip(values) {
            match length {
                1 => out[place] = values[start],
                _ => out[place..][..length].copy_from_slice(&values[start..][..length]),
            }
        }
        place += length;
    }
}
