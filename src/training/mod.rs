//! Making weights for `learned`: by self-play, as a reply to one agent, or by imitating a log.

mod examples;
mod plan;
mod workspace;

pub(crate) use plan::{Found, Learning, Plan, Source, Training};
pub(crate) use workspace::{as_parameter, existing, folder_for};
