//! Heeding Ctrl-C during a native call that may be long.

use std::{
    panic::resume_unwind,
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use cardlab::Halt;
use pyo3::prelude::*;

use crate::convert::TICK;

/// Watching takes a thread, which costs more than a quick call does. So it ends after this many of
/// those in a row, and begins again with a slow one.
const QUICK_CALLS: u32 = 64;
const QUICK: Duration = Duration::from_millis(50);

/// Watches the calls of one set of players.
#[derive(Default)]
pub struct Watch {
    /// The players must heed this. Once it is raised, they are of no more use.
    pub halt: Halt,
    quick_calls: u32,
}

impl Watch {
    /// Does `work`, or fails with a signal's exception. The caller has let go of the GIL.
    pub fn run<T: Send>(&mut self, work: impl FnOnce() -> T + Send) -> PyResult<T> {
        let began = Instant::now();
        let result = if self.quick_calls < QUICK_CALLS { self.watched(work) } else { Ok(work()) };
        self.quick_calls =
            if began.elapsed() < QUICK { self.quick_calls.saturating_add(1) } else { 0 };
        result
    }

    fn watched<T: Send>(&self, work: impl FnOnce() -> T + Send) -> PyResult<T> {
        thread::scope(|scope| {
            let (working, ended) = mpsc::channel::<()>();
            let worker = thread::Builder::new().spawn_scoped(scope, || {
                let _working = working;
                work()
            })?;
            while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                Python::attach(|py| py.check_signals()).inspect_err(|_| self.halt.raise())?;
            }
            Ok(worker.join().unwrap_or_else(|panic| resume_unwind(panic)))
        })
    }
}
