//! What the plots share. They are written with the report's template engine, so that labels are
//! escaped.

use maud::{Markup, html};

pub(super) const WIDTH: f64 = 440.0;
pub(super) const INK: &str = "#1a1a1a";
pub(super) const GRID: &str = "#e2e2e2";
pub(super) const HEADING_ROOM: f64 = 0.85 * WIDTH;
/// The height of a line of text.
pub(super) const LINE: f64 = 15.0;
/// Hues that stay apart for the colour-blind, dark enough to write in.
const PALETTE: [&str; 6] = ["#0072B2", "#C85200", "#007D5C", "#A8508A", "#8A6400", "#333333"];
const DASHES: [&str; 5] = ["none", "6 3", "2 3", "none", "8 3 2 3"];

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

pub(super) fn canvas(title: &str, height: f64, content: &Markup) -> Markup {
    html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (WIDTH) " " (px(height)) }
            style="max-width:620px" role="img"
            font-family="system-ui, sans-serif" font-size="12" fill=(INK) {
            title { (title) }
            rect width="100%" height="100%" fill="#fff" {}
            (content)
        }
    }
}

pub(super) fn segment([x1, y1]: [f64; 2], [x2, y2]: [f64; 2], colour: &str, width: f64) -> Markup {
    html! {
        line x1=(px(x1)) y1=(px(y1)) x2=(px(x2)) y2=(px(y2)) stroke=(colour) stroke-width=(width) {}
    }
}

/// Text whose middle is at height `y`. `anchor` is `start`, `middle` or `end`.
pub(super) fn text([x, y]: [f64; 2], anchor: &str, words: &str) -> Markup {
    html! { text x=(px(x)) y=(px(y + 4.0)) text-anchor=(anchor) { (words) } }
}

/// A heading within a plot, whose middle is at height `y`. It has [`HEADING_ROOM`].
pub(super) fn heading(y: f64, words: &str) -> Markup {
    html! { g font-weight="bold" { (text([4.0, y], "start", words)) } }
}

/// At least the width of the text in DejaVu Sans, which is the widest of the usual fonts.
pub(super) fn width_of(words: &str) -> f64 {
    let width = |letter| match letter {
        'i' | 'j' | 'l' | 'I' | ' ' | '.' | ',' | ':' | '\'' => 4.0,
        'f' | 'r' | 't' | '-' | '(' | ')' | '/' => 5.0,
        'm' | 'M' | 'W' | '%' | '@' => 12.0,
        'w' | 'A'..='Z' | '=' | '+' | '#' | '&' | '<' | '>' | '~' | '^' => 10.0,
        '\0'..='\x7f' => 7.7,
        '\u{80}'..='\u{52f}' => 10.0,
        _ => 13.0,
    };
    words.chars().map(width).sum()
}

/// Cuts the middle out of a text that is wider than `room` pixels.
pub(super) fn fitted(label: &str, room: f64) -> String {
    let letters: Vec<char> = label.chars().collect();
    let keeping = |kept: usize| -> String {
        let end = &letters[letters.len() - (kept - kept / 3)..];
        letters[..kept / 3].iter().chain(&['…']).chain(end).collect()
    };
    let shorter = (0..letters.len().min(WIDTH as usize)).rev().map(keeping);
    [label.to_owned()]
        .into_iter()
        .chain(shorter)
        .find(|label| width_of(label) <= room)
        .unwrap_or_default()
}

/// The width of the widest label, once each is cut to `room`.
pub(super) fn widest<'a>(labels: impl IntoIterator<Item = &'a String>, room: f64) -> f64 {
    labels.into_iter().map(|label| width_of(&fitted(label, room))).fold(0.0, f64::max)
}
