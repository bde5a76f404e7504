//! Histograms one above another, on one scale.

use maud::{Markup, html};

use super::{
    axis::{AXIS_HEIGHT, Axis},
    names::Names,
    svg::{GRID, INK, WIDTH, canvas, colour, px, segment, text},
};

const ROW: f64 = 38.0;
const TOP: f64 = 6.0;
const LABEL_ROOM: f64 = 150.0;
const MOST_BINS: f64 = 40.0;
/// The share of a histogram, at each end, that may be left off so that the rest has room.
const TAIL: f64 = 0.002;

pub(crate) struct Histogram {
    pub(crate) label: String,
    /// Each value with how often it came up, in rising order.
    pub(crate) counts: Vec<(f64, f64)>,
}

impl Histogram {
    fn total(&self) -> f64 {
        self.counts.iter().map(|&(_, count)| count).sum::<f64>().max(1.0)
    }

    /// The first of `counts` that is past the tail.
    fn end<'a>(&self, mut counts: impl Iterator<Item = &'a (f64, f64)>) -> Option<f64> {
        let mut left = TAIL * self.total();
        let is_past = |&&(_, count): &&(f64, f64)| {
            left -= count;
            left < 0.0
        };
        counts.find(is_past).map(|&(value, _)| value)
    }
}

/// Values below zero are orange and the rest blue, and a triangle marks each mean.
pub(crate) fn plot(title: &str, axis_name: &str, histograms: &[Histogram]) -> Option<Markup> {
    let low = histograms.iter().filter_map(|own| own.end(own.counts.iter())).reduce(f64::min)?;
    let high =
        histograms.iter().filter_map(|own| own.end(own.counts.iter().rev())).reduce(f64::max)?;
    // Bins hold an odd number of the values that can occur, so that they are even and one is
    // centred on zero.
    let gaps =
        histograms.iter().flat_map(|own| own.counts.windows(2)).map(|pair| pair[1].0 - pair[0].0);
    let step = gaps.filter(|&gap| gap > 1e-6).reduce(f64::min).unwrap_or(1.0);
    let width =
        step * (2.0 * (((high - low) / step / MOST_BINS - 1.0) / 2.0).ceil().max(0.0) + 1.0);
    let [first, last] = [low, high].map(|end| (end / width).round());
    let shares = |histogram: &Histogram| {
        let mut bins = vec![0.0; (last - first) as usize + 1];
        let total = histogram.total();
        let kept = histogram.counts.iter().filter(|(value, _)| (low..=high).contains(value));
        for &(value, count) in kept {
            bins[((value / width).round() - first) as usize] += count / total;
        }
        bins
    };
    let bins: Vec<Vec<f64>> = histograms.iter().map(shares).collect();
    let tallest = bins.iter().flatten().copied().fold(f64::MIN_POSITIVE, f64::max);

    let names = Names::new(histograms.iter().map(|histogram| &histogram.label), LABEL_ROOM);
    let left = 12.0 + names.widest();
    let values = [(first - 0.5) * width, (last + 0.5) * width, 0.0];
    let axis = Axis::covering(values, [left, WIDTH - 14.0], false);
    let bottom = TOP + ROW * histograms.len() as f64;
    let content = html! {
        (axis.across([TOP, bottom], axis_name))
        @for (row, (histogram, bins)) in histograms.iter().zip(&bins).enumerate() {
            @let base = TOP + ROW * (row + 1) as f64 - 8.0;
            (text([left - 6.0, base - 8.0], "end", names.of(&histogram.label)))
            (segment([left, base], [WIDTH - 14.0, base], GRID, 1.0))
            @for (bin, share) in bins.iter().enumerate().filter(|&(_, &share)| share > 0.0) {
                @let middle = first + bin as f64;
                @let height = (ROW - 10.0) * share / tallest;
                @let [from, to] = [-0.45, 0.45].map(|side| axis.place((middle + side) * width));
                @let ink = if middle == 0.0 { "#888" } else { colour(usize::from(middle < 0.0)) };
                rect x=(px(from)) y=(px(base - height)) width=(px(to - from)) height=(px(height))
                    fill=(ink) {}
            }
            @let sum: f64 = histogram.counts.iter().map(|(value, count)| value * count).sum();
            @let mean = sum / histogram.total();
            path d={ "M" (px(axis.place(mean))) " " (px(base + 1.0)) "l4 6h-8z" } fill=(INK) {
                title { (histogram.label) ": mean " (format!("{mean:+.2}")) }
            }
        }
    };
    Some(canvas(title, bottom + AXIS_HEIGHT, &content))
}
