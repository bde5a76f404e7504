//! Standard output, which may be closed, full or without colour.

use std::{fmt::Display, io::Write, sync::OnceLock};

use anstyle::{AnsiColor, Style};
use textwrap::{Options, WordSplitter};

use crate::{
    cards::Card,
    error::{Error, Result},
    text::shell_line,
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
    let written = out.write_all(text.as_bytes()).and_then(|()| out.flush());
    written.map_err(|cause| Error::on_output(&cause))
}

/// A remark in brackets to follow a move, or nothing if it is empty.
pub(super) fn aside(remark: &str) -> String {
    if remark.is_empty() { String::new() } else { format!("  ({remark})") }
}

/// Lines are broken to fit a terminal of 80 columns.
const WIDTH: usize = 79;

fn fill_line(line: &str, indent: &str) -> String {
    let options = Options::new(WIDTH).subsequent_indent(indent);
    textwrap::fill(line, options.break_words(false).word_splitter(WordSplitter::NoHyphenation))
}

/// Joins items with `gap`, starting a new line with `indent` wherever the next would not fit.
pub(super) fn fill(items: impl Iterator<Item = String>, gap: &str, indent: &str) -> String {
    const NO_BREAK: &str = "\u{a0}";
    let items: Vec<String> = items.map(|item| item.replace(' ', NO_BREAK)).collect();
    fill_line(&items.join(gap), indent).replace(NO_BREAK, " ")
}

/// Breaks each line that is too long between words.
pub(super) fn wrap(text: &str) -> String {
    text.lines().map(|line| fill_line(line, "  ")).collect::<Vec<_>>().join("\n")
}

/// Colours every card in a text by its suit. Printing drops the colours where they are not wanted.
pub(super) fn paint(text: &str) -> String {
    let paint_word = |piece: &str| {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
        let card = word.parse::<Card>().ok().filter(|card| card.to_string() == word);
        let colour = match card.map(Card::suit_letter) {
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

/// The program as it was called, since one with games or agents of its own is not `cardlab`.
pub(super) static PROGRAM: OnceLock<String> = OnceLock::new();

/// A command of this program, for the user to type.
pub(super) fn own_command<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    shell_line([PROGRAM.get().map_or("cardlab", String::as_str)].into_iter().chain(words))
}
