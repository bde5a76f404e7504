//! The native part of the Python package, `cardlab._native`. It uses cardlab's public API alone.

mod agents;
mod analysis;
mod convert;
mod desk;
mod env;
mod game;
mod guest;
mod host;
mod log;
mod matches;
mod position;
mod raised;
mod remarks;
mod tournament;
mod watch;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        agents::Agent,
        analysis::{Played, compare, exploit, review},
        desk::Inbox,
        env::Games,
        game::{describe, game_names},
        log::Log,
        matches::Match,
        position::{Position, solve},
        remarks::Notepad,
        tournament::{Tournament, run_command},
    };

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("DESCRIPTION_VERSION", cardlab::DESCRIPTION_VERSION)?;
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }
}
