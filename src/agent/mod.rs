//! What an agent is, how it is described, and how it is found by name. No built-in agent is named
//! here.

mod definition;
mod identity;
mod interface;
mod logged;
mod pinning;
mod player;
mod quick;
mod registry;
mod spec;
mod supervisor;

pub(crate) use definition::{About, Surroundings};
pub use definition::{Definition, Setup};
pub use identity::Identity;
pub use interface::{Agent, Assessment, Chances, Rated, Remarks, Turn};
pub(crate) use interface::{Truth, or_panic};
pub(crate) use pinning::Pinning;
pub(crate) use player::Factory;
pub use player::Player;
pub use quick::{Dealt, Policies};
pub(crate) use quick::{Quick, Uniform, play_seat_by_seat};
pub(crate) use registry::Parts;
pub use registry::Registry;
pub(crate) use spec::{AgentSpec, check_label, split_label};
pub(crate) use supervisor::Supervisor;
