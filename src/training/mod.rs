//! Making weights for `learned`: by self-play, as a best response to one agent, or by imitating a
//! log.

mod examples;
mod plan;
mod workspace;

pub(crate) use plan::{Learning, StoredWeights, Teacher, Training, TrainingPlan};
pub(crate) use workspace::{as_parameter, existing, folder_for};
