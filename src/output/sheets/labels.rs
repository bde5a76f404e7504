//! Labels that other programs do not read as text unless they are told to.

use crate::{
    experiment::Experiment,
    text::{listed, quoted},
};

/// What pandas or R takes for a missing value, of what a label can be.
const MISSING: [&str; 14] = [
    "NA", "N/A", "n/a", "<NA>", "#NA", "#N/A", "#N/A N/A", "NaN", "nan", "NULL", "null", "None",
    "1.#IND", "1.#QNAN",
];

#[derive(PartialEq)]
enum LabelGuess {
    Missing,
    Number(f64),
    Truth(bool),
}

/// What a reader that guesses the type of a column may make of a label.
fn guess(label: &str) -> Option<LabelGuess> {
    let lower = label.to_ascii_lowercase();
    let hexadecimal =
        || u64::from_str_radix(lower.strip_prefix("0x")?, 16).ok().map(|number| number as f64);
    match (label, lower.as_str(), label.parse::<f64>().ok().or_else(hexadecimal)) {
        (.., number) if MISSING.contains(&label) || number.is_some_and(f64::is_nan) => {
            Some(LabelGuess::Missing)
        }
        ("T", ..) | (_, "true", _) => Some(LabelGuess::Truth(true)),
        ("F", ..) | (_, "false", _) => Some(LabelGuess::Truth(false)),
        (.., number) => number.map(LabelGuess::Number),
    }
}

/// A warning, if pandas or R would by default drop an agent, or merge two.
pub(crate) fn label_warning(experiment: &Experiment) -> Option<String> {
    let guesses: Vec<_> = experiment
        .everyone()
        .filter_map(|agent| Some((&agent.label, guess(&agent.label)?)))
        .collect();
    let is_lost = |own: &LabelGuess| {
        *own == LabelGuess::Missing || guesses.iter().filter(|(_, other)| other == own).count() > 1
    };
    let lost: Vec<String> =
        guesses.iter().filter(|(_, own)| is_lost(own)).map(|(label, _)| quoted(label)).collect();
    (!lost.is_empty()).then(|| {
        format!(
            "pandas and R may drop or merge the agents labelled {}, unless they are told to read \
             labels as text. docs/formats.md shows how.",
            listed(lost, "and")
        )
    })
}
