//! The CSV files.

mod labels;
mod read;
mod write;

pub(crate) use labels::label_warning;

use super::FIELD;
use crate::{experiment::Experiment, stats::Decision};

const SUMMARY: &str = "summary.csv";
const SEATS: &str = "seats.csv";
const RATINGS: &str = "ratings.csv";
pub(crate) const COMPARISONS: &str = "comparisons.csv";
const MARGINS: &str = "margins.csv";
const DETAILS: &str = "details.csv";
const AGENTS: &str = "agents.csv";
const SPRT: &str = "sprt.csv";
pub(crate) const TIMING: &str = "timing.csv";

const DIFFERENCE: [&str; 3] = ["difference", "low", "high"];
const DETAIL: [&str; 3] = ["value", "low", "high"];
const DECISIONS: [(Option<Decision>, &str); 3] =
    [(Some(Decision::H0), "h0"), (Some(Decision::H1), "h1"), (None, "undecided")];

/// The CSV files that a run of this experiment writes.
pub(crate) fn sheet_names(experiment: &Experiment) -> Vec<&'static str> {
    let mut names = vec![SUMMARY, SEATS, RATINGS, MARGINS, AGENTS, TIMING];
    names.extend((experiment.mixed || !experiment.against.is_empty()).then_some(COMPARISONS));
    let measures = experiment.game.measures(experiment.size.unit());
    names.extend(measures.iter().any(|measure| measure.detail.is_some()).then_some(DETAILS));
    names.extend(experiment.sprt.map(|_| SPRT));
    names
}

/// The columns of a figure with an interval.
fn with_ends(name: &str) -> [String; 3] {
    [name.to_owned(), format!("{name}_low"), format!("{name}_high")]
}

fn label(experiment: &Experiment, agent: Option<usize>) -> &str {
    agent.map_or(FIELD, |agent| &experiment.agent(agent).label)
}
