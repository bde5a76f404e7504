//! Matching and quoting the words that users type.

use crate::error::{Error, Result};

/// The longest piece of a user's text that a message repeats.
const QUOTE_LIMIT: usize = 80;

/// A user's text, cut short and made safe for a terminal.
pub(crate) fn quoted(text: &str) -> String {
    let mut shown = String::from("`");
    for letter in text.chars().take(QUOTE_LIMIT) {
        if letter.is_control() {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    if text.chars().nth(QUOTE_LIMIT).is_some() {
        shown.push('…');
    }
    shown + "`"
}

/// Joins items as `a, b and c`, with `conjunction` before the last.
pub(crate) fn listed<T: ToString>(items: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

fn normalised(word: &str) -> String {
    word.trim().to_lowercase().replace('-', "_")
}

/// The index of `typed` among `allowed`, in any letter case.
pub(crate) fn choose(what: &str, typed: &str, allowed: &[&str]) -> Result<usize> {
    let word = normalised(typed);
    allowed.iter().position(|name| normalised(name) == word).ok_or_else(|| unknown(what, typed, allowed))
}

/// The error for a word that is not among `allowed`, with the nearest match.
pub(crate) fn unknown(what: &str, typed: &str, allowed: &[&str]) -> Error {
    let word: String = normalised(typed).chars().take(QUOTE_LIMIT).collect();
    let nearest = allowed
        .iter()
        .map(|name| (strsim::jaro_winkler(&word, name), name))
        .filter(|(likeness, _)| *likeness > 0.7)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(String::new(), |(_, name)| format!(" Did you mean `{name}`?"));
    let choices = if allowed.is_empty() { "none".to_owned() } else { allowed.join(", ") };
    Error::bad_input(format!("unknown {what} {}.{nearest} Allowed: {choices}", quoted(typed)))
}
