//! Curves and lone points, each named where it stands.

use maud::{Markup, html};

use super::{
    axis::{AXIS_HEIGHT, Axis},
    labels::{Area, Canvas, Point},
    names::Names,
    svg::{GRID, INK, LINE, WIDTH, canvas, colour, dashes, fitted, px, segment, text, widest},
};
use crate::stats::Estimate;

const RIGHT: f64 = WIDTH - 14.0;
const TOP: f64 = 26.0;
const LEAST_HEIGHT: f64 = 280.0;
const LABEL_ROOM: f64 = 240.0;
/// A label further than this from its point gets a line to it.
const NEAR: f64 = 9.0;

pub(crate) struct Mark {
    pub(crate) x: f64,
    pub(crate) y: Estimate,
    /// It may be empty.
    pub(crate) label: String,
}

pub(crate) struct Axes<'a> {
    pub(crate) x: &'a str,
    pub(crate) y: &'a str,
    pub(crate) logarithmic_x: bool,
}

/// Joins the marks of each curve in the order given. There is no plot without a mark.
pub(crate) fn plot(title: &str, axes: &Axes, curves: &[Vec<Mark>]) -> Option<Markup> {
    let marks = || {
        let numbered = curves.iter().enumerate();
        numbered.flat_map(|(number, curve)| curve.iter().map(move |mark| (number, mark)))
    };
    marks().next()?;
    let mut named: Vec<_> = marks().filter(|(_, mark)| !mark.label.is_empty()).collect();
    // Long labels have the fewest places to go, so they choose first. With a row for each, all find
    // one.
    named.sort_by_key(|(_, mark)| std::cmp::Reverse(mark.label.len()));
    let names = Names::new(named.iter().map(|(_, mark)| &mark.label), LABEL_ROOM);
    let bottom = TOP + LEAST_HEIGHT.max((LINE + 5.0) * named.len() as f64);
    let up = Axis::covering(marks().flat_map(|(_, mark)| mark.y.ends()), [bottom, TOP], false);
    let ticks = up.ticks();
    let left = 12.0 + widest(ticks.iter().map(|(_, label)| label), LABEL_ROOM / 2.0);
    let across = Axis::covering(marks().map(|(_, mark)| mark.x), [left, RIGHT], axes.logarithmic_x);

    // Whole tenths, so that a run that is read back from its folder gets the same layout.
    let at = |x: f64, y: f64| -> Point { [px(across.place(x)), px(up.place(y))] };
    let dot = |mark: &Mark| at(mark.x, mark.y.value);
    let bar = |mark: &Mark| mark.y.ends().map(|end| at(mark.x, end));
    let joins =
        curves.iter().flat_map(|curve| curve.windows(2)).map(|pair| [dot(&pair[0]), dot(&pair[1])]);
    let mut drawn = Canvas {
        frame: Area { least: [left + 2.0, TOP - 6.0], most: [WIDTH - 2.0, bottom - 1.0] },
        dots: marks().map(|(_, mark)| dot(mark)).collect(),
        lines: marks().map(|(_, mark)| bar(mark)).chain(joins).collect(),
        labels: Vec::new(),
    };
    let content = html! {
        (across.across([TOP, bottom], axes.x))
        @for (y, label) in &ticks {
            (segment([left, *y], [RIGHT, *y], GRID, 1.0))
            (text([left - 5.0, y.min(bottom - 5.0)], "end", label))
        }
        (segment([left, bottom], [RIGHT, bottom], INK, 0.7))
        (text([4.0, 10.0], "start", &fitted(axes.y, RIGHT)))
        @for (number, curve) in curves.iter().enumerate().filter(|(_, curve)| curve.len() > 1) {
            @let path = Vec::from_iter(curve.iter().map(dot).map(|[x, y]| format!("{x},{y}")));
            polyline points=(path.join(" ")) fill="none" stroke=(colour(number)) stroke-width="1.8"
                stroke-dasharray=(dashes(number)) {}
        }
        @for (number, mark) in marks() {
            @let [low, high] = bar(mark);
            @let [x, y] = dot(mark);
            (segment(low, high, colour(number), 1.2))
            circle cx=(x) cy=(y) r="3" fill=(colour(number)) {}
        }
        @for (number, mark) in named {
            @let words = names.of(&mark.label);
            @let point = dot(mark);
            @let area = drawn.place(words, point);
            @if area.distance(point) > NEAR {
                (segment(point, area.nearest(point), colour(number), 0.5))
            }
            // The edge nearest the point is the one to hold, since fonts differ in width.
            @let [middle, y] = area.middle();
            @let (x, anchor) = match point[0] {
                x if x <= area.least[0] => (area.least[0], "start"),
                x if x >= area.most[0] => (area.most[0], "end"),
                _ => (middle, "middle"),
            };
            g fill=(colour(number)) stroke="#fff" stroke-width="3" stroke-linejoin="round"
                paint-order="stroke" { (text([x, y], anchor, words)) }
        }
    };
    Some(canvas(title, bottom + AXIS_HEIGHT, &content))
}
