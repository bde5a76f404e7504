//! A network with one hidden layer and inputs that are on or off, so that a pass through it is a sum
//! of a few rows.

use std::fmt::Write;

const HIDDEN: usize = 32;
/// Sums are taken in this many lanes, in an order that does not depend on the processor.
const LANES: usize = 8;
/// Weights are written in whole numbers of this fraction.
const PRECISION: f32 = 100.0;

/// A value for each hidden unit.
#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(align(32))]
pub(super) struct Row(pub(super) [f32; HIDDEN]);

impl Row {
    pub(super) const ZERO: Self = Self([0.0; HIDDEN]);

    #[inline(always)]
    pub(super) fn add(&mut self, other: &Self) {
        for (sum, term) in self.0.iter_mut().zip(&other.0) {
            *sum += term;
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Network {
    pub(super) output: Row,
    /// What each feature adds to the hidden units.
    pub(super) inputs: Vec<Row>,
}

impl Network {
    pub(super) fn zero(features: usize) -> Self {
        Self { output: Row::ZERO, inputs: vec![Row::ZERO; features] }
    }

    #[inline(always)]
    pub(super) fn score(&self, hidden: &Row) -> f32 {
        let mut terms = *hidden;
        for (term, weight) in terms.0.iter_mut().zip(&self.output.0) {
            *term = rectified(*term) * weight;
        }
        // Without this barrier the compiler works unit by unit.
        let terms = std::hint::black_box(&terms).0.as_chunks::<LANES>().0;
        let mut lanes = terms[0];
        for more in &terms[1..] {
            lanes = std::array::from_fn(|lane| lanes[lane] + more[lane]);
        }
        let half: [f32; 4] = std::array::from_fn(|lane| lanes[lane] + lanes[lane + 4]);
        (half[0] + half[2]) + (half[1] + half[3])
    }

    pub(super) fn rows_mut(&mut self) -> impl Iterator<Item = &mut Row> {
        std::iter::once(&mut self.output).chain(&mut self.inputs)
    }

    /// A line for the output, then one for each feature.
    pub(super) fn to_text(&self) -> String {
        let mut text = String::new();
        for row in std::iter::once(&self.output).chain(&self.inputs) {
            let words = row.0.map(|weight| (libm::roundf(weight * PRECISION) as i32).to_string());
            let _ = writeln!(text, "{}", words.join(" "));
        }
        text
    }

    /// Reads [`Self::to_text`], and skips lines that start with `#`.
    pub(super) fn from_text(text: &str) -> Option<Self> {
        let row = |line: &str| {
            let weights = line.split(' ').map(|word| Some(word.parse::<i32>().ok()? as f32 / PRECISION));
            Some(Row(weights.collect::<Option<Vec<f32>>>()?.try_into().ok()?))
        };
        let mut rows = text.lines().filter(|line| !line.starts_with('#')).map(row);
        Some(Self { output: rows.next()??, inputs: rows.collect::<Option<_>>()? })
    }
}

#[inline(always)]
pub(super) fn rectified(unit: f32) -> f32 {
    if unit > 0.0 { unit } else { 0.0 }
}
