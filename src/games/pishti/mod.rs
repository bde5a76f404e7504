//! Pishti, for two or in partnerships: its rules, and all that only it has.

mod aivat;
mod counter;
mod encoding;
mod expert;
mod greedy;
mod learned;
mod policies;
mod random;
mod reasons;
mod rollout;
pub(crate) mod rules;
mod safest;
mod solver;
mod teams;
mod training;
mod words;

pub(crate) use aivat::Estimator;
pub use rules::{FaceDown, Pishti, PishtiFor, PishtiTeams, Rules, Taken};
pub use solver::solve;
pub(crate) use teams::TeamsMethod;

use crate::{agent::Definition, solving::Solving};

pub(crate) const SOLVER: Solving = solver::solving(training::Distillation::boxed);

/// For `--help`.
pub(crate) const EXAMPLES: &str = include_str!("examples.txt");
/// The settings that the name of a run's folder holds even at their defaults. Never add to these.
pub(crate) const FIRST_SETTINGS: &[(&str, &str)] = &[
    ("pishti", "target face_down opening_jack last_card_pishti jack_on_single"),
    ("counter", "count safe_lead save_jacks guard_pile last_take"),
    ("expert", "effort inference adapt outlook"),
];

/// The agents that only the game of two has.
pub(crate) fn agents() -> Vec<Definition<Pishti>> {
    policies::definitions()
        .into_iter()
        .chain([expert::definition(), solver::definition()])
        .collect()
}

/// Those of the game of partnerships.
pub(crate) fn team_agents() -> Vec<Definition<PishtiTeams>> {
    policies::definitions().into_iter().chain([teams::expert::definition()]).collect()
}
