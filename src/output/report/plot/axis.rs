//! Scales and their ticks.

use maud::{Markup, html};

use super::svg::{GRID, WIDTH, fitted, px, segment, text, width_of};

/// The room that [`Axis::across`] takes below a plot.
pub(super) const AXIS_HEIGHT: f64 = 40.0;

/// A range of values laid along a range of pixels.
pub(super) struct Axis {
    values: [f64; 2],
    pixels: [f64; 2],
    logarithmic: bool,
}

impl Axis {
    /// A logarithmic axis needs values above zero.
    pub(super) fn covering(
        values: impl IntoIterator<Item = f64>,
        pixels: [f64; 2],
        logarithmic: bool,
    ) -> Self {
        let warp = |value| if logarithmic { libm::log10(value) } else { value };
        let warped: Vec<f64> = values.into_iter().map(warp).filter(|at| at.is_finite()).collect();
        let low = warped.iter().copied().reduce(f64::min).unwrap_or(0.0);
        let high = warped.iter().copied().reduce(f64::max).unwrap_or(1.0);
        let size = high.abs().max(1.0);
        let room = if high - low > 1e-9 * size { (high - low) * 0.05 } else { size };
        Self { values: [low - room, high + room], pixels, logarithmic }
    }

    pub(super) fn place(&self, value: f64) -> f64 {
        let [low, high] = self.values;
        let [start, end] = self.pixels;
        let value = if self.logarithmic { libm::log10(value) } else { value };
        start + (value - low) / (high - low) * (end - start)
    }

    /// A few round values, each with its place and its label.
    pub(super) fn ticks(&self) -> Vec<(f64, String)> {
        let [low, high] = self.values;
        let values: Vec<f64> = if self.logarithmic {
            let multiples: &[f64] = match high - low {
                ..1.0 => &[1.0, 1.5, 2.0, 3.0, 5.0, 7.0],
                ..2.5 => &[1.0, 3.0],
                _ => &[1.0],
            };
            let powers =
                (low.floor() as i32..=high.ceil() as i32).map(|power| libm::exp10(power.into()));
            powers
                .flat_map(|power| multiples.iter().map(move |multiple| multiple * power))
                .filter(|&value| (low..=high).contains(&libm::log10(value)))
                .collect()
        } else {
            let power = libm::exp10(libm::log10((high - low) / 6.0).floor());
            let mut steps = [1.0, 2.0, 5.0].into_iter().map(|multiple| multiple * power);
            let step = steps.find(|step| (high - low) / step <= 6.0).unwrap_or(10.0 * power);
            let counts = (low / step).ceil() as i64..=(high / step).floor() as i64;
            counts.map(|count| count as f64 * step).collect()
        };
        let label = |value: f64| match value {
            1e6.. => format!("{}M", px(value / 1e6)),
            1e4.. => format!("{}k", px(value / 1e3)),
            1e-300..1e-4 => format!("{:e}", value as f32),
            _ => ((value * 1e6).round() / 1e6).to_string(),
        };
        values.into_iter().map(|value| (self.place(value), label(value))).collect()
    }

    /// For an axis that runs across: upright rules over `heights`, and below them the values and
    /// `name`.
    pub(super) fn across(&self, [top, bottom]: [f64; 2], name: &str) -> Markup {
        let ticks = self.ticks();
        let room = 8.0 + ticks.iter().map(|(_, label)| width_of(label)).fold(0.0, f64::max);
        let gap = ticks.windows(2).map(|pair| pair[1].0 - pair[0].0).fold(room, f64::min);
        let every = (room / gap.max(1.0)).ceil() as usize;
        let zero = ticks.iter().position(|(_, label)| label == "0").unwrap_or(0);
        let scale = if self.logarithmic { " (log scale)" } else { "" };
        let name = fitted(name, self.pixels[1] - width_of(scale)) + scale;
        html! {
            @for (number, (x, label)) in ticks.iter().enumerate() {
                (segment([*x, top], [*x, bottom], GRID, 1.0))
                @if number % every == zero % every && x + width_of(label) / 2.0 < WIDTH {
                    (text([*x, bottom + 10.0], "middle", label))
                }
            }
            (text([self.pixels[1], bottom + 28.0], "end", &name))
        }
    }
}
