//! How figures are rounded and written.

use std::fmt;

pub(super) use crate::results::{stored, stored_estimate};
use crate::{results::Metric, stats::Estimate};

/// A cell of a table: words or a figure, and the figure's interval.
#[derive(Debug, Clone)]
pub(crate) struct Printed {
    pub(super) text: String,
    pub(super) interval: Option<String>,
}

impl Printed {
    /// A dash stands for a figure that is undefined.
    pub(super) fn of(estimate: Option<Estimate>, show: impl Fn(f64) -> String) -> Self {
        let estimate = estimate.map(stored_estimate);
        let interval = estimate.and_then(|estimate| estimate.interval);
        Self {
            text: estimate.map_or("-".to_owned(), |estimate| show(estimate.value)),
            interval: interval.map(|[low, high]| format!("({} to {})", show(low), show(high))),
        }
    }

    /// The value alone.
    pub(super) fn bare(self) -> Self {
        self.text.into()
    }
}

impl From<String> for Printed {
    fn from(text: String) -> Self {
        Self { text, interval: None }
    }
}

impl fmt::Display for Printed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)?;
        self.interval.iter().try_for_each(|interval| write!(f, " {interval}"))
    }
}

pub(super) fn p_value(p: f64) -> String {
    if p < 0.001 { "<0.001".to_owned() } else { format!("{:.3}", stored(p)) }
}

impl Metric {
    pub(super) fn column(self) -> &'static str {
        match self {
            Self::WinRate => "win_rate",
            Self::Margin => "margin",
            Self::AivatMargin => "aivat_margin",
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::WinRate => "win rate",
            Self::Margin => "margin",
            Self::AivatMargin => "luck-free margin",
        }
    }

    /// What a value is multiplied by for people to read.
    pub(super) fn factor(self) -> f64 {
        if self == Self::WinRate { 100.0 } else { 1.0 }
    }

    /// Writes values with enough decimals to show the width of `estimate`'s interval, and which
    /// side of `null` each end is on.
    pub(super) fn writer(self, estimate: Estimate, null: f64) -> impl Fn(f64) -> String {
        let factor = self.factor();
        let finest = stored_estimate(estimate).interval.map_or(1.0, |[low, high]| {
            factor * ((high - low) / 10.0).min((low - null).abs()).min((high - null).abs())
        });
        let decimals = 2 + [5e-3, 5e-4, 5e-5, 5e-6]
            .into_iter()
            .filter(|&step| 0.0 < finest && finest <= step)
            .count();
        move |value| match self {
            Self::WinRate => format!("{:.decimals$}%", factor * stored(value)),
            Self::Margin | Self::AivatMargin => format!("{:+.decimals$}", stored(value)),
        }
    }

    pub(super) fn show(self, estimate: Option<Estimate>, null: f64) -> Printed {
        Printed::of(estimate, self.writer(estimate.unwrap_or(Estimate::bare(null)), null))
    }
}
