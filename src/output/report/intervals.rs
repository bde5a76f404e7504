//! Rows of points with error bars, on one scale.

use maud::{Markup, html};

use super::svg::{Axis, GRID, INK, LETTER, WIDTH, canvas, colour, px, segment, shortened, text};
use crate::stats::Estimate;

const ROW: f64 = 20.0;
const TOP: f64 = 8.0;
const LONGEST_LABEL: usize = 35;

pub(super) struct Bar {
    pub(super) label: String,
    pub(super) estimate: Estimate,
    /// Bars of one group share a colour.
    pub(super) group: usize,
}

/// `par` is marked with a line.
pub(super) fn plot(title: &str, axis_name: &str, par: f64, bars: &[Bar]) -> Markup {
    let labels: Vec<String> = bars.iter().map(|bar| shortened(&bar.label, LONGEST_LABEL)).collect();
    let left = 20.0 + LETTER * labels.iter().map(|label| label.chars().count()).max().unwrap_or(0) as f64;
    let ends = |bar: &Bar| bar.estimate.interval.unwrap_or([bar.estimate.value; 2]);
    let values = || bars.iter().flat_map(ends).chain([par]);
    let logarithmic = values().all(|value| value > 0.0) && values().any(|value| value > 20.0 * par);
    let axis = Axis::covering(values(), [left, WIDTH - 14.0], logarithmic);
    let bottom = TOP + ROW * bars.len() as f64;
    let content = html! {
        @for (x, label) in axis.ticks() {
            (segment([x, TOP], [x, bottom], GRID, 1.0))
            (text([x, bottom + 10.0], "middle", &label))
        }
        (segment([axis.place(par), TOP], [axis.place(par), bottom], INK, 0.7))
        (text([WIDTH - 14.0, bottom + 28.0], "end", axis_name))
        @for (row, (bar, label)) in bars.iter().zip(&labels).enumerate() {
            @let y = TOP + ROW * (row as f64 + 0.5);
            @let [low, high] = ends(bar).map(|end| axis.place(end));
            (text([left - 6.0, y], "end", label))
            (segment([low, y], [high, y], colour(bar.group), 2.0))
            @for x in [low, high] { (segment([x, y - 5.0], [x, y + 5.0], colour(bar.group), 1.0)) }
            circle cx=(px(axis.place(bar.estimate.value))) cy=(px(y)) r="3" fill=(colour(bar.group)) {
                title { (bar.label) ": " (format!("{:.2}", bar.estimate.value)) }
            }
        }
    };
    canvas(title, WIDTH, bottom + 40.0, &content)
}
