//! What a Python agent says beside one move.

use std::sync::{Arc, Mutex};

use pyo3::{prelude::*, types::PyString};

use crate::desk::lock;

/// It is filled in as the call goes on, so that a call which fails or hangs still counts.
#[pyclass(frozen, module = "cardlab._native")]
#[derive(Clone, Default)]
pub struct Notepad(Arc<Mutex<Written>>);

#[derive(Default)]
struct Written {
    note: Option<String>,
    /// `None` for an agent that does not count its own.
    calls: Option<u32>,
    retries: u32,
}

impl Notepad {
    pub fn remarks(&self) -> cardlab::Remarks {
        let mut written = lock(&self.0);
        let mut remarks = cardlab::Remarks::default();
        remarks.note = written.note.take();
        remarks.calls = written.calls.unwrap_or(1);
        remarks.retries = written.retries;
        remarks
    }
}

#[pymethods]
impl Notepad {
    fn note(&self, text: &Bound<'_, PyString>) {
        let text = text.to_string_lossy().into_owned();
        lock(&self.0).note = Some(text);
    }

    fn count(&self, calls: u32, retries: u32) {
        let mut written = lock(&self.0);
        written.calls = Some(written.calls.unwrap_or(0).saturating_add(calls));
        written.retries = written.retries.saturating_add(retries);
    }
}
