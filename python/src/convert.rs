//! Values and errors on their way between the two languages.

use std::time::Duration;

use cardlab::{Error, ErrorKind};
use numpy::{Element, PyArray1, PyArray2, PyArrayMethods};
use pyo3::{
    exceptions::{PyKeyboardInterrupt, PyMemoryError, PyRuntimeError, PyTypeError, PyValueError},
    prelude::*,
    types::PyString,
};

/// How often a thread that waits looks for a reason to stop.
pub const TICK: Duration = Duration::from_millis(20);

pub fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error.kind() {
        ErrorKind::BadInput => PyValueError::new_err(message),
        ErrorKind::Interrupted => PyKeyboardInterrupt::new_err(message),
        ErrorKind::OutOfMemory => PyMemoryError::new_err(message),
        _ => PyRuntimeError::new_err(message),
    }
}

/// For what can only be the caller's mistake.
pub fn bad_value(why: impl ToString) -> PyErr {
    PyValueError::new_err(why.to_string())
}

/// A seed, a seat or a count.
#[derive(Clone, Copy)]
pub struct Whole(pub u64);

impl Whole {
    pub fn size(self) -> usize {
        usize::try_from(self.0).unwrap_or(usize::MAX)
    }
}

impl FromPyObject<'_, '_> for Whole {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        value.extract().map(Self).map_err(|why: PyErr| {
            if why.is_instance_of::<PyTypeError>(value.py()) {
                return why;
            }
            bad_value(format!("expected a whole number from 0 to 2**64 - 1, not {}", &*value))
        })
    }
}

/// A number of threads, or of calls that each wait on one.
pub fn thread_count(count: Whole) -> PyResult<usize> {
    match count.size() {
        threads @ 1..=1024 => Ok(threads),
        threads => Err(bad_value(format!("there may be 1 to 1,024 threads, not {threads}"))),
    }
}

/// A mapping of rule options, with each value as it would be typed.
#[derive(Default)]
pub struct Rules(pub Vec<(String, String)>);

impl FromPyObject<'_, '_> for Rules {
    type Error = PyErr;

    fn extract(rules: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let Ok(items) = rules.call_method0("items") else {
            return Err(PyTypeError::new_err("`rules` must be a dict, such as {\"target\": 5}"));
        };
        let typed = |item: PyResult<Bound<'_, PyAny>>| {
            let (key, value): (String, Bound<'_, PyAny>) = item?.extract()?;
            let text: String = value.str()?.extract()?;
            Ok((key, if value.is_instance_of::<PyString>() { text } else { text.to_lowercase() }))
        };
        items.try_iter()?.map(typed).collect::<PyResult<_>>().map(Self)
    }
}

pub fn texts(items: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

/// An array that takes over `values`, so nothing here can change it again.
pub fn matrix<T: Element>(
    py: Python<'_>,
    values: Vec<T>,
    columns: usize,
) -> PyResult<Bound<'_, PyArray2<T>>> {
    let rows = values.len() / columns;
    PyArray1::from_vec(py, values).reshape([rows, columns])
}

/// Seats and actions as the integers that NumPy and PyTorch index with.
pub fn indices(py: Python<'_>, values: Vec<usize>) -> Bound<'_, PyArray1<i64>> {
    PyArray1::from_vec(py, values.into_iter().map(|value| value as i64).collect())
}
