//! What the plots share. They are written with the report's template engine, so that labels are
//! escaped, and are narrow, so that their text stays readable on a phone.

use maud::{Markup, html};

pub(super) const WIDTH: f64 = 440.0;
pub(super) const INK: &str = "#1a1a1a";
pub(super) const GRID: &str = "#e2e2e2";
/// About the width of a letter.
pub(super) const LETTER: f64 = 7.2;
/// The palette of Okabe and Ito, less the yellow, which is faint on white.
const PALETTE: [&str; 7] = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"];
const DASHES: [&str; 3] = ["none", "6 3", "2 3"];

pub(super) fn colour(series: usize) -> &'static str {
    PALETTE[series % PALETTE.len()]
}

/// Tells series apart in print, and once the colours run out.
pub(super) fn dashes(series: usize) -> &'static str {
    DASHES[series % DASHES.len()]
}

/// A coordinate, to a tenth of a pixel.
pub(super) fn px(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

pub(super) fn canvas(title: &str, width: f64, height: f64, content: &Markup) -> Markup {
    let style = format!("max-width:{:.0}px;min-width:{:.0}px", 1.4 * width, 0.7 * width);
    html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (px(width)) " " (px(height)) } style=(style) role="img"
            font-family="system-ui, sans-serif" font-size="12" fill=(INK) {
            title { (title) }
            rect width="100%" height="100%" fill="#fff" {}
            (content)
        }
    }
}

pub(super) fn segment([x1, y1]: [f64; 2], [x2, y2]: [f64; 2], colour: &str, width: f64) -> Markup {
    html! { line x1=(px(x1)) y1=(px(y1)) x2=(px(x2)) y2=(px(y2)) stroke=(colour) stroke-width=(width) {} }
}

/// Text whose middle is at height `y`. `anchor` is `start`, `middle` or `end`.
pub(super) fn text([x, y]: [f64; 2], anchor: &str, words: &str) -> Markup {
    html! { text x=(px(x)) y=(px(y + 4.0)) text-anchor=(anchor) { (words) } }
}

/// Cuts a label to `most` letters: first its parameters' names, then its middle, since a sweep's
/// labels differ in their values.
pub(super) fn shortened(label: &str, most: usize) -> String {
    let abbreviate = |piece: &str| match piece.split_once('=') {
        Some((name, value)) if label.chars().count() > most => {
            format!("{}={value}", String::from_iter(name.chars().take(4)))
        }
        _ => piece.to_owned(),
    };
    let label: String = label.split_inclusive([':', ',', ' ']).map(abbreviate).collect();
    let letters: Vec<char> = label.chars().collect();
    if letters.len() <= most {
        return label;
    }
    // The end must have room for the mark of an agent that cheats.
    let head = (most / 3).min(most - 1 - "(cheating)".len());
    letters[..head].iter().chain(&['…']).chain(&letters[letters.len() - (most - head - 1)..]).collect()
}

/// A range of values laid along a range of pixels.
pub(super) struct Axis {
    values: [f64; 2],
    pixels: [f64; 2],
    logarithmic: bool,
}

impl Axis {
    /// A logarithmic axis needs values above zero.
    pub(super) fn covering(values: impl IntoIterator<Item = f64>, pixels: [f64; 2], logarithmic: bool) -> Self {
        let warped = values
            .into_iter()
            .map(|value| if logarithmic { libm::log10(value) } else { value })
            .filter(|value| value.is_finite());
        let (low, high) = warped
            .fold(None, |ends: Option<(f64, f64)>, value| {
                Some(ends.map_or((value, value), |(low, high)| (low.min(value), high.max(value))))
            })
            .unwrap_or((0.0, 1.0));
        let room = if high - low > 1e-9 * high.abs().max(1.0) { (high - low) * 0.05 } else { high.abs().max(1.0) };
        Self { values: [low - room, high + room], pixels, logarithmic }
    }

    pub(super) fn place(&self, value: f64) -> f64 {
        let ([low, high], [start, end]) = (self.values, self.pixels);
        let value = if self.logarithmic { libm::log10(value) } else { value };
        start + (value - low) / (high - low) * (end - start)
    }

    /// A few round values, each with its place and its label.
    pub(super) fn ticks(&self) -> Vec<(f64, String)> {
        let [low, high] = self.values;
        let values: Vec<f64> = if self.logarithmic {
            let multiples: &[f64] = if high - low < 1.0 {
                &[1.0, 1.5, 2.0, 3.0, 5.0, 7.0]
            } else if high - low < 2.5 {
                &[1.0, 3.0]
            } else {
                &[1.0]
            };
            let powers = (low.floor() as i32..=high.ceil() as i32).map(|power| libm::exp10(power.into()));
            powers
                .flat_map(|power| multiples.iter().map(move |multiple| multiple * power))
                .filter(|&value| (low..=high).contains(&libm::log10(value)))
                .collect()
        } else {
            let power = libm::exp10(libm::log10((high - low) / 6.0).floor());
            let step = [1.0, 2.0, 5.0]
                .map(|multiple| multiple * power)
                .into_iter()
                .find(|step| (high - low) / step <= 6.0)
                .unwrap_or(10.0 * power);
            ((low / step).ceil() as i64..=(high / step).floor() as i64).map(|steps| steps as f64 * step).collect()
        };
        let label = |value: f64| match value {
            1e6.. => format!("{}M", px(value / 1e6)),
            1e4.. => format!("{}k", px(value / 1e3)),
            _ => ((value * 1e6).round() / 1e6).to_string(),
        };
        values.into_iter().map(|value| (self.place(value), label(value))).collect()
    }
}
