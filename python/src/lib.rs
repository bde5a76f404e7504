//! The native part of the Python package, `cardlab._native`. It uses cardlab's public API alone.

mod agents;
mod convert;
mod env;
mod game;
mod guest;
mod matches;
mod position;
mod tournament;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        agents::Agent,
        env::Games,
        game::{describe, game_names},
        matches::Match,
        position::Position,
        tournament::{Tournament, run_command},
    };

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }
}
