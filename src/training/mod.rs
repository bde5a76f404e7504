//! Making weights for `learned`: by self-play, as a reply to one agent, or by imitating a log.

mod actor_critic;
mod episode;
mod examples;
mod games;
mod imitation;
mod pishti;
mod plan;
mod trainer;
mod workspace;

pub(crate) use games::Trainable;
pub(crate) use plan::{Found, Plan, Source, Training};
pub(crate) use workspace::{as_parameter, existing, folder_for};
