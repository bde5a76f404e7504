//! Statistics: numbers in, numbers out. Every function of a real number comes from `libm`, so that
//! all processors print the same digits.

mod floor;
mod matrix;
mod paired;
mod ratings;
mod ratio;
mod sprt;
mod student;

use std::cmp::Ordering;

pub(crate) use floor::Floor;
pub(crate) use paired::{Share, holm, paired_difference};
pub(crate) use ratings::{Contest, ratings, win_chance};
pub(crate) use ratio::Ratio;
pub(crate) use sprt::{Decision, Pentanomial};

/// The chance of a false finding that each test allows, and that each interval leaves out.
pub(crate) const ALPHA: f64 = 0.05;

/// The chance that at least `misses` of `count` independent intervals miss the truth.
pub(crate) fn chance_of_misses(misses: usize, count: usize) -> f64 {
    let mut exactly = libm::pow(1.0 - ALPHA, count as f64);
    let mut fewer = 0.0;
    for missed in 0..misses {
        fewer += exactly;
        exactly *= (count - missed) as f64 / (missed + 1) as f64 * ALPHA / (1.0 - ALPHA);
    }
    (1.0 - fewer).max(0.0)
}

/// A figure with its 95% interval, where there is enough data for one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Estimate {
    pub(crate) value: f64,
    pub(crate) interval: Option<[f64; 2]>,
}

impl Estimate {
    /// From a standard error that rests on `samples` independent samples. An error of zero says
    /// only that nothing has varied yet, so it gives no interval.
    fn new(value: f64, error: f64, samples: u64) -> Self {
        let reach =
            (samples > 1 && error > 0.0).then(|| student::critical_value(samples - 1) * error);
        Self { value, interval: reach.map(|reach| [value - reach, value + reach]) }
    }

    /// A value with no interval.
    pub(crate) fn bare(value: f64) -> Self {
        Self { value, interval: None }
    }

    /// The interval, or else the value at both ends.
    pub(crate) fn ends(self) -> [f64; 2] {
        self.interval.unwrap_or([self.value; 2])
    }

    /// The mean of independent samples.
    pub(crate) fn mean(samples: &[f64]) -> Self {
        let count = samples.len() as f64;
        let mean = samples.iter().sum::<f64>() / count;
        let squares: f64 = samples.iter().map(|sample| (sample - mean) * (sample - mean)).sum();
        Self::new(mean, (squares / (count - 1.0) / count).sqrt(), samples.len() as u64)
    }

    /// The interval, unless it has no width, as in files that version 0.1.0 wrote.
    pub(crate) fn range(self) -> Option<[f64; 2]> {
        self.interval.filter(|[low, high]| low < high)
    }

    /// Which side of `null` the interval lies on; equal if it holds it, or there is none.
    pub(crate) fn side_of(self, null: f64) -> Ordering {
        match self.range() {
            Some([low, _]) if low > null => Ordering::Greater,
            Some([_, high]) if high < null => Ordering::Less,
            _ => Ordering::Equal,
        }
    }

    /// The p-value of `null` that the interval implies, if it rests on `samples` samples.
    pub(crate) fn p_value(self, null: f64, samples: u64) -> Option<f64> {
        // More degrees of freedom cost time, and change little.
        let freedom = samples.checked_sub(1).filter(|&freedom| freedom > 0)?.min(1000);
        let [low, high] = self.range()?;
        let arm = if null < self.value { self.value - low } else { high - self.value };
        let t = student::critical_value(freedom) * (self.value - null) / arm;
        Some(if arm > 0.0 { student::two_sided_p(t, freedom) } else { 1.0 })
    }

    /// The difference, with an interval that is safe however the two depend on each other.
    pub(crate) fn less(self, other: Self) -> Self {
        let ends = |(own, other): ([f64; 2], [f64; 2])| [own[0] - other[1], own[1] - other[0]];
        let interval = self.range().zip(other.range()).map(ends);
        Self { value: self.value - other.value, interval }
    }

    /// The difference of two independent figures, by Newcombe's square-and-add, which keeps the
    /// skew of a win rate's interval.
    pub(crate) fn less_independent(self, other: Self) -> Self {
        let value = self.value - other.value;
        let ends = |(own, theirs): ([f64; 2], [f64; 2])| {
            let below = libm::hypot(self.value - own[0], theirs[1] - other.value);
            let above = libm::hypot(own[1] - self.value, other.value - theirs[0]);
            [value - below, value + above]
        };
        Self { value, interval: self.range().zip(other.range()).map(ends) }
    }

    pub(crate) fn scaled(self, factor: f64) -> Self {
        let scale = |[low, high]: [f64; 2]| {
            if factor < 0.0 { [high * factor, low * factor] } else { [low * factor, high * factor] }
        };
        Self { value: self.value * factor, interval: self.interval.map(scale) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn independent_arms_add_as_squares() {
        let first = Estimate { value: 10.0, interval: Some([7.0, 15.0]) };
        let second = Estimate { value: 2.0, interval: Some([-10.0, 6.0]) };
        assert_eq!(first.less_independent(second).interval, Some([3.0, 21.0]));
    }

    #[test]
    fn the_chance_of_misses_is_the_binomial_tail() {
        assert!((chance_of_misses(7, 36) - 0.001_808_07).abs() < 1e-7);
        assert_eq!(chance_of_misses(0, 36), 1.0);
    }
}
