//! Carrying the exceptions of agents through a run.

use std::{collections::VecDeque, sync::Mutex};

use cardlab::Error;
use pyo3::{exceptions::PyException, prelude::*};

use crate::{
    convert::{bad_value, exception},
    desk::lock,
    guest::BRIDGE,
};

/// The latest exceptions of agents. An [`Error`] carries only their text through a run.
#[derive(Default)]
pub struct Raised(Mutex<VecDeque<(String, PyErr)>>);

impl Raised {
    const KEPT: usize = 64;

    pub fn keep(&self, py: Python<'_>, raised: PyErr, kind: fn(String) -> Error) -> Error {
        let described = py
            .import(BRIDGE)
            .and_then(|bridge| bridge.call_method1("describe", (&raised,))?.extract());
        let text: String = described.unwrap_or_else(|_: PyErr| raised.to_string());
        // KeyboardInterrupt and SystemExit are no faults to make up for.
        let error = if raised.is_instance_of::<PyException>(py) {
            kind(text.clone())
        } else {
            Error::fatal(&text)
        };
        self.add(text, raised);
        error
    }

    /// A fault that cardlab finds in an answer. It needs no GIL.
    pub fn bad_answer(&self, why: String) -> Error {
        self.add(why.clone(), bad_value(&why));
        Error::failed(why)
    }

    pub fn add(&self, text: String, raised: PyErr) {
        let mut kept = lock(&self.0);
        kept.push_front((text, raised));
        // Dropping an exception can run Python code, which must not meet the lock.
        let oldest = (kept.len() > Self::KEPT).then(|| kept.pop_back());
        drop(kept);
        drop(oldest);
    }

    /// The exception behind `error`, with a note of where it came up, or else a new one.
    pub fn exception(&self, py: Python<'_>, error: Error) -> PyErr {
        let message = error.to_string();
        let kept = std::mem::take(&mut *lock(&self.0));
        let Some((text, raised)) = kept.into_iter().find(|(text, _)| message.contains(text)) else {
            return exception(error);
        };
        let context = message.replace(&text, "");
        match context.trim().trim_end_matches(':') {
            "" => raised,
            context => raised.add_note(py, context).err().unwrap_or(raised),
        }
    }
}
