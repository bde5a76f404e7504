//! Standard output, which may be closed, full or without colour.

use std::{fmt::Display, io::Write};

use anstyle::{AnsiColor, Style};

use crate::{
    cards::Card,
    error::{Error, Result},
};

pub(super) const ALARM: Style = AnsiColor::Red.on_default().bold();

/// A line on standard error. If that is closed, there is nobody to tell.
pub(super) fn note(text: &str) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

/// Prints a line.
pub(super) fn say(text: impl Display) -> Result<()> {
    print(&format!("{text}\n"))
}

/// Prints lines for a player: broken to fit, with the cards in colour.
pub(super) fn show(text: &str) -> Result<()> {
    say(paint(&wrap(text)))
}

pub(super) fn print(text: &str) -> Result<()> {
    let mut out = anstream::stdout().lock();
    out.write_all(text.as_bytes()).and_then(|()| out.flush()).map_err(|cause| Error::on_output(&cause))
}

/// Lines are broken to fit a terminal of 80 columns.
pub(super) const WIDTH: usize = 79;

/// Joins items with `gap`, starting a new line with `indent` wherever the next would not fit.
pub(super) fn fill<T: AsRef<str>>(items: impl IntoIterator<Item = T>, gap: &str, indent: &str) -> String {
    let (mut text, mut column) = (String::new(), 0);
    for item in items {
        let width = item.as_ref().chars().count();
        if column > 0 && column + gap.len() + width > WIDTH {
            text.extend(["\n", indent]);
            column = indent.len();
        } else if column > 0 {
            text.push_str(gap);
            column += gap.len();
        }
        text.push_str(item.as_ref());
        column += width;
    }
    text
}

/// Breaks each line that is too long between words.
pub(super) fn wrap(text: &str) -> String {
    let fit = |line: &str| {
        if line.chars().count() > WIDTH { fill(line.split_whitespace(), " ", "  ") } else { line.to_owned() }
    };
    text.lines().map(fit).collect::<Vec<_>>().join("\n")
}

/// Colours every card in a text by its suit. Printing drops the colours where they are not wanted.
pub(super) fn paint(text: &str) -> String {
    let paint_word = |piece: &str| {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
        let colour = match word.parse::<Card>().ok().filter(|card| card.to_string() == word).map(Card::suit_letter) {
            Some('c') => Some(AnsiColor::Green.into()),
            Some('d') => Some(AnsiColor::Cyan.into()),
            Some('h') => Some(AnsiColor::Red.into()),
            Some('s') => None,
            Some(_) => Some(AnsiColor::Magenta.into()),
            None => return piece.to_owned(),
        };
        let style = Style::new().bold().fg_color(colour);
        format!("{style}{word}{style:#}{}", &piece[word.len()..])
    };
    text.split_inclusive(|c: char| !c.is_alphanumeric()).map(paint_word).collect()
}
