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
    join_list(&items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>(), conjunction)
}

fn join_list(items: &[String], conjunction: &str) -> String {
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("{} {conjunction} {last}", rest.join(", "))
        }
        _ => items.concat(),
    }
}

pub(crate) fn normalised(word: &str) -> String {
    word.trim().to_lowercase().replace('-', "_")
}

/// The index of `typed` among `allowed`, in any letter case.
pub(crate) fn choose(what: &str, typed: &str, allowed: &[&str]) -> Result<usize> {
    let word = normalised(typed);
    let index = allowed.iter().position(|name| normalised(name) == word);
    index.ok_or_else(|| unknown(what, typed, allowed))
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

/// Words as a command that a POSIX shell would split back into the same words.
pub(crate) fn shell_line<T: AsRef<str>>(words: impl IntoIterator<Item = T>) -> String {
    words.into_iter().map(|word| shell_word(word.as_ref())).collect::<Vec<_>>().join(" ")
}

fn shell_word(word: &str) -> String {
    // `shlex` also quotes `=` and `,`, which are harmless in an argument and common in ours.
    let is_plain = !word.is_empty()
        && !word.starts_with('=')
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-+=:,./".contains(&byte));
    let quoter = shlex::Quoter::new().allow_nul(true);
    if is_plain { word.to_owned() } else { quoter.quote(word).unwrap_or_default().into_owned() }
}

/// Text from a file or a bot, with its control characters made harmless to a terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n', " ")
}

/// Whether a spreadsheet would run the text of a cell.
pub(crate) fn is_formula(text: &str) -> bool {
    text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

/// Text as one field of a CSV row, in quotes if it needs them.
pub(crate) fn csv_field(text: &str) -> String {
    let mut writer = csv::WriterBuilder::new().from_writer(Vec::new());
    writer.write_record([text]).expect("writing to memory cannot fail");
    let row = writer.into_inner().expect("writing to memory cannot fail");
    String::from_utf8_lossy(&row).trim_end_matches('\n').to_owned()
}

pub(crate) fn spaced<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

/// `1 card`, `2 cards`.
pub(crate) fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// Writes `1234567` as `1,234,567`.
pub(crate) fn grouped(count: u64) -> String {
    indicatif::HumanCount(count).to_string()
}
