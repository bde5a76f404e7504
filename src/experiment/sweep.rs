//! Brace expansion, as a shell does it: `{a,b}`, nested, and `{1..5}` or `{0..100..25}`.

use super::AGENT_LIMIT;
use crate::{
    error::{Result, refuse},
    text::quoted,
};

/// Gives up as soon as there are more than `room` results, so a huge sweep costs nothing.
pub(super) fn expand(text: &str, room: usize) -> Result<Vec<String>> {
    let mut done = Vec::new();
    let mut waiting = vec![text.to_owned()];
    while let Some(next) = waiting.pop() {
        match first_group(&next)? {
            None => done.push(next),
            Some((before, options, after)) => {
                let with = |option: &String| format!("{before}{}{after}", option.trim());
                waiting.extend(options.iter().rev().map(with));
            }
        }
        if done.len() + waiting.len() > room {
            let text = quoted(text);
            refuse!("with {text}, the run has more than the limit of {AGENT_LIMIT} agents");
        }
    }
    Ok(done)
}

/// The text before the first pair of braces, the options inside, and the text after.
fn first_group(text: &str) -> Result<Option<(&str, Vec<String>, &str)>> {
    let Some(open) = text.find(['{', '}']) else { return Ok(None) };
    let mut depth = 0;
    let mut start = open + 1;
    let mut options = Vec::new();
    for (at, byte) in text.bytes().enumerate().skip(open) {
        match (byte, depth) {
            (b'{', _) => depth += 1,
            (b'}', 0) => break,
            (b'}', 1) => {
                let last = &text[start..at];
                match range(last).filter(|_| options.is_empty()) {
                    Some(numbers) => options = numbers,
                    None => options.push(last.to_owned()),
                }
                return Ok(Some((&text[..open], options, &text[at + 1..])));
            }
            (b'}', _) => depth -= 1,
            (b',', 1) => {
                options.push(text[start..at].to_owned());
                start = at + 1;
            }
            _ => {}
        }
    }
    refuse!("the braces in {} do not pair up", quoted(text))
}

/// A range's numbers, cut off just past the limit.
fn range(text: &str) -> Option<Vec<String>> {
    let numbers: Vec<u64> =
        text.split("..").map(|number| number.trim().parse().ok()).collect::<Option<_>>()?;
    let (first, last, step) = match numbers[..] {
        [first, last] => (first, last, 1),
        [first, last, step] if step > 0 => (first, last, step),
        _ => return None,
    };
    let steps = 0..=(first.abs_diff(last) / step).min(AGENT_LIMIT as u64);
    let number = |n| if first <= last { first + n * step } else { first - n * step };
    Some(steps.map(|n: u64| number(n).to_string()).collect())
}
