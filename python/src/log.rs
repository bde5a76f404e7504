//! The reader behind `cardlab.read_log`, which is the command line's.

use std::{path::PathBuf, sync::Mutex};

use cardlab::LogReader;
use numpy::PyArray1;
use pyo3::{prelude::*, types::PyDict};

use crate::{
    convert::{bad_value, indices, matrix},
    desk::lock,
    game,
    matches::Match,
};

#[pyclass(frozen, module = "cardlab._native")]
pub struct Log(Mutex<LogReader>);

/// A line's number, its match, its labels, and most fields of a `cardlab.Examples`.
type LoggedGame<'py> = (u64, Match, Vec<String>, Bound<'py, PyDict>);

#[pymethods]
impl Log {
    #[new]
    fn new(path: PathBuf) -> PyResult<Self> {
        Ok(Self(Mutex::new(LogReader::open(&path).map_err(bad_value)?)))
    }

    fn next_game<'py>(&self, py: Python<'py>) -> PyResult<Option<LoggedGame<'py>>> {
        let line = py.detach(|| lock(&self.0).next());
        let Some(line) = line.transpose().map_err(bad_value)? else { return Ok(None) };
        let played = game::find(line.game())?.replay(&line).map_err(bad_value)?;
        let rows = played.examples(&line).map_err(bad_value)?;
        let arrays = PyDict::new(py);
        arrays.set_item("observations", matrix(py, rows.observations, rows.sizes[0])?)?;
        arrays.set_item("masks", matrix(py, rows.masks, rows.sizes[1])?)?;
        arrays.set_item("actions", indices(py, rows.actions))?;
        arrays.set_item("outcomes", PyArray1::from_vec(py, rows.outcomes))?;
        arrays.set_item("exact", PyArray1::from_vec(py, rows.exact))?;
        arrays.set_item("seats", indices(py, rows.seats))?;
        arrays.set_item("hands", indices(py, rows.hands))?;
        Ok(Some((line.number(), Match(played), line.labels().to_vec(), arrays)))
    }
}
