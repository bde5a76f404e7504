//! Curves and scattered points, with a legend below.

use maud::{Markup, html};

use super::svg::{Axis, GRID, INK, WIDTH, canvas, colour, dashes, px, segment, shortened, text};
use crate::stats::Estimate;

const LEFT: f64 = 46.0;
const RIGHT: f64 = WIDTH - 14.0;
const TOP: f64 = 26.0;
const BOTTOM: f64 = 250.0;
const LEGEND_ROW: f64 = 17.0;
/// A longer curve is drawn without a dot on each point.
const MOST_DOTS: usize = 16;

pub(super) struct Series {
    pub(super) label: String,
    /// In rising order of the first coordinate.
    pub(super) points: Vec<(f64, Estimate)>,
}

pub(super) struct Axes<'a> {
    pub(super) x: &'a str,
    pub(super) y: &'a str,
    pub(super) logarithmic_x: bool,
}

pub(super) fn plot(title: &str, axes: &Axes, series: &[Series]) -> Markup {
    let points = || series.iter().flat_map(|series| &series.points);
    let across = Axis::covering(points().map(|&(x, _)| x), [LEFT, RIGHT], axes.logarithmic_x);
    let up = Axis::covering(points().flat_map(|(_, y)| y.interval.unwrap_or([y.value; 2])), [BOTTOM, TOP], false);
    // Lone points are told apart by number, since colours run out and dashes do not show.
    let is_scatter = series.len() > 1 && series.iter().all(|series| series.points.len() == 1);
    let legend_at = |number: usize| BOTTOM + 48.0 + LEGEND_ROW * number as f64;
    let content = html! {
        @for (x, label) in across.ticks() {
            (segment([x, TOP], [x, BOTTOM], GRID, 1.0))
            (text([x, BOTTOM + 10.0], "middle", &label))
        }
        @for (y, label) in up.ticks() {
            (segment([LEFT, y], [RIGHT, y], GRID, 1.0))
            (text([LEFT - 5.0, y], "end", &label))
        }
        (segment([LEFT, BOTTOM], [RIGHT, BOTTOM], INK, 0.7))
        (text([4.0, 11.0], "start", axes.y))
        (text([RIGHT, BOTTOM + 28.0], "end", axes.x))
        @for (number, Series { label, points }) in series.iter().enumerate() {
            @let (ink, y) = (colour(number), legend_at(number));
            @let path: Vec<String> = points.iter().map(|(x, y)| format!("{},{}", px(across.place(*x)), px(up.place(y.value)))).collect();
            g fill="none" stroke=(ink) stroke-width="1.8" stroke-dasharray=(dashes(number)) {
                polyline points=(path.join(" ")) {}
                @if !is_scatter { line x1="8" y1=(y) x2="34" y2=(y) {} }
            }
            @for &(x, estimate) in points.iter().filter(|(_, y)| points.len() <= MOST_DOTS || y.interval.is_some()) {
                @let (x, middle) = (across.place(x), up.place(estimate.value));
                @if let Some([low, high]) = estimate.interval { (segment([x, up.place(low)], [x, up.place(high)], ink, 1.2)) }
                circle cx=(px(x)) cy=(px(middle)) r="3" fill=(ink) { title { (label) } }
                @if is_scatter { (text([x + 5.0, middle - 6.0], "start", &(number + 1).to_string())) }
            }
            @if is_scatter {
                circle cx="10" cy=(y) r="3" fill=(ink) {}
                (text([34.0, y], "end", &(number + 1).to_string()))
            }
            (text([40.0, y], "start", &shortened(label, 58)))
        }
    };
    canvas(title, WIDTH, legend_at(series.len()), &content)
}
