//! Rows of points with error bars, on one scale.

use maud::{Markup, html};

use super::{
    axis::{AXIS_HEIGHT, Axis},
    names::Names,
    svg::{HEADING_ROOM, INK, WIDTH, canvas, colour, heading, px, segment, text},
};
use crate::stats::Estimate;

const ROW: f64 = 20.0;
const TOP: f64 = 8.0;
const LABEL_ROOM: f64 = 210.0;

/// Bars that share a colour, and a heading unless that is empty.
pub(crate) struct Group {
    pub(crate) heading: String,
    pub(crate) bars: Vec<(String, Estimate)>,
}

impl Group {
    pub(crate) fn new(heading: String, bars: impl Iterator<Item = (String, Estimate)>) -> Self {
        Self { heading, bars: bars.collect() }
    }
}

/// `par` is marked with a line. There is no plot without a bar.
pub(crate) fn plot(title: &str, axis_name: &str, par: f64, groups: &[Group]) -> Option<Markup> {
    let bars = || groups.iter().flat_map(|group| &group.bars);
    bars().next()?;
    let names = Names::new(bars().map(|(label, _)| label), LABEL_ROOM);
    let headings = Names::new(groups.iter().map(|group| &group.heading), HEADING_ROOM);
    let left = 16.0 + names.widest();
    let values = || bars().flat_map(|(_, estimate)| estimate.ends()).chain([par]);
    let logarithmic = values().all(|value| value > 0.0) && values().any(|value| value > 20.0 * par);
    let axis = Axis::covering(values(), [left, WIDTH - 14.0], logarithmic);

    let mut bottom = TOP;
    let mut next_row = || {
        bottom += ROW;
        bottom - ROW / 2.0
    };
    let rows = html! {
        @for (number, group) in groups.iter().enumerate() {
            @if !group.heading.is_empty() {
                @let y = next_row();
                rect y=(px(y - ROW / 2.0)) width=(WIDTH) height=(ROW) fill="#fff" {}
                (heading(y, headings.of(&group.heading)))
            }
            @let ink = colour(groups[..number].iter().filter(|it| !it.bars.is_empty()).count());
            @for (label, estimate) in &group.bars {
                @let y = next_row();
                @let [low, high] = estimate.ends().map(|end| axis.place(end));
                (text([left - 6.0, y], "end", names.of(label)))
                (segment([low, y], [high, y], ink, 2.0))
                @for x in [low, high] { (segment([x, y - 5.0], [x, y + 5.0], ink, 1.0)) }
                circle cx=(px(axis.place(estimate.value))) cy=(px(y)) r="3" fill=(ink) {
                    title { (label) ": " (format!("{:.2}", estimate.value)) }
                }
            }
        }
    };
    let content = html! {
        (axis.across([TOP, bottom], axis_name))
        (segment([axis.place(par), TOP], [axis.place(par), bottom], INK, 0.7))
        (rows)
    };
    Some(canvas(title, bottom + AXIS_HEIGHT, &content))
}
