//! Statistics: numbers in, numbers out. Every function of a real number comes from `libm`, so that
//! all processors print the same digits.

mod matrix;
mod paired;
mod ratings;
mod ratio;
mod sprt;
mod student;

pub(crate) use matrix::Cholesky;
pub(crate) use paired::{Share, holm, paired_difference};
pub(crate) use ratings::{Contest, ratings};
pub(crate) use ratio::Ratio;
pub(crate) use sprt::{Decision, PairCounts};

/// A figure with its 95% interval, where there is enough data for one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Estimate {
    pub(crate) value: f64,
    pub(crate) interval: Option<[f64; 2]>,
}

impl Estimate {
    /// From a standard error that rests on `samples` independent samples.
    fn new(value: f64, error: f64, samples: u64) -> Self {
        let reach = (samples > 1).then(|| student::critical_value(samples - 1) * error);
        Self { value, interval: reach.map(|reach| [value - reach, value + reach]) }
    }

    pub(crate) fn scaled(self, factor: f64) -> Self {
        let scale = |[low, high]: [f64; 2]| {
            if factor < 0.0 { [high * factor, low * factor] } else { [low * factor, high * factor] }
        };
        Self { value: self.value * factor, interval: self.interval.map(scale) }
    }
}
