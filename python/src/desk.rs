//! Calling Python on a thread of its own, which can be left behind if the call hangs.
//!
//! Python can interrupt only its main thread, and nothing in it can end a blocked call on another.

use std::{
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, AtomicU32, Ordering},
        mpsc::{self, Receiver, RecvTimeoutError, Sender, TryRecvError},
    },
    thread,
    time::{Duration, Instant},
};

use cardlab::Error;
use pyo3::{exceptions::PyBaseException, prelude::*, types::PyTuple};

use crate::convert::TICK;

/// Most answers come sooner than a sleeping thread would wake.
const SPIN: Duration = Duration::from_micros(50);
/// How long a call may go on after its caller was asked to stop.
const GRACE: Duration = Duration::from_millis(500);

/// How many calls are being waited for, at all desks.
static AWAITED: AtomicU32 = AtomicU32::new(0);

/// Gives a function, followed by its arguments.
pub type Question = Box<dyn for<'py> FnOnce(Python<'py>) -> PyResult<Bound<'py, PyTuple>> + Send>;
type Reply = Box<dyn for<'py> FnOnce(Python<'py>, PyResult<Bound<'py, PyAny>>) + Send>;

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The thread's end of a [`Desk`], which `_threads.py` serves.
#[pyclass(frozen, module = "cardlab._native")]
pub struct Inbox {
    calls: Mutex<Receiver<(Question, Reply)>>,
    reply: Mutex<Option<Reply>>,
    is_abandoned: Arc<AtomicBool>,
}

impl Inbox {
    fn send(&self, py: Python<'_>, answer: PyResult<Bound<'_, PyAny>>) {
        let reply = lock(&self.reply).take();
        if let Some(reply) = reply.filter(|_| !self.is_abandoned()) {
            reply(py, answer);
        }
    }
}

#[pymethods]
impl Inbox {
    #[getter]
    fn is_abandoned(&self) -> bool {
        self.is_abandoned.load(Ordering::SeqCst)
    }

    /// Waits for the next call. There is none once the desk is closed.
    fn take<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyTuple>> {
        loop {
            let (question, reply) = py.detach(|| {
                let calls = lock(&self.calls);
                soon(&calls).or_else(|| calls.recv().ok())
            })?;
            *lock(&self.reply) = Some(reply);
            match question(py) {
                Ok(call) => return Some(call),
                Err(why) => self.send(py, Err(why)),
            }
        }
    }

    fn answer(&self, answer: Bound<'_, PyAny>) {
        self.send(answer.py(), Ok(answer));
    }

    fn fail(&self, error: Bound<'_, PyBaseException>) {
        self.send(error.py(), Err(PyErr::from_value(error.into_any())));
    }
}

/// What arrives within the time of a [`SPIN`].
fn soon<T>(receiver: &Receiver<T>) -> Option<T> {
    let began = Instant::now();
    loop {
        match receiver.try_recv() {
            Err(TryRecvError::Empty) if began.elapsed() < SPIN => thread::yield_now(),
            received => return received.ok(),
        }
    }
}

/// Where calls are made one at a time. Callers never need the GIL, which a hung call may hold.
#[derive(Default)]
pub struct Desk(Mutex<Option<Clerk>>);

/// The thread that serves a desk.
struct Clerk {
    calls: Sender<(Question, Reply)>,
    is_abandoned: Arc<AtomicBool>,
}

impl Clerk {
    fn start(may_go_on: &dyn Fn() -> Result<(), Error>) -> Result<Self, Error> {
        let (calls, received) = mpsc::channel();
        let is_abandoned = Arc::<AtomicBool>::default();
        let inbox = Inbox {
            calls: received.into(),
            reply: None.into(),
            is_abandoned: Arc::clone(&is_abandoned),
        };
        let start = || {
            Python::attach(|py| {
                py.import("cardlab._threads")?.call_method1("start", (inbox,)).map(drop)
            })
        };
        let (sender, started) = mpsc::channel();
        thread::Builder::new()
            .spawn(move || sender.send(start().is_ok()))
            .map_err(|_| no_thread())?;
        // Python would abort if it exited while that thread was still in it.
        let has_started = wait(&started, Duration::MAX, may_go_on)? == Some(true);
        has_started.then_some(Self { calls, is_abandoned }).ok_or_else(no_thread)
    }
}

fn no_thread() -> Error {
    Error::fatal("cannot start a thread for a Python agent; use fewer, or raise `ulimit -u`")
}

impl Desk {
    /// What `read` makes of the answer, or `None` if none came within `limit`. It gives up with the
    /// error of `may_go_on`, which it asks now and then.
    pub fn call<T: Send + 'static>(
        &self,
        question: Question,
        read: impl for<'py> FnOnce(Python<'py>, PyResult<Bound<'py, PyAny>>) -> T + Send + 'static,
        limit: Duration,
        may_go_on: &dyn Fn() -> Result<(), Error>,
    ) -> Result<Option<T>, Error> {
        let mut place = lock(&self.0);
        may_go_on()?;
        let clerk = place.take().map_or_else(|| Clerk::start(may_go_on), Ok)?;
        let (sender, answers) = mpsc::sync_channel(1);
        let reply: Reply = Box::new(move |py, answer| drop(sender.send(read(py, answer))));
        clerk.calls.send((question, reply)).map_err(|_| no_thread())?;
        AWAITED.fetch_add(1, Ordering::Relaxed);
        let answer = soon(&answers)
            .map_or_else(|| wait(&answers, limit, may_go_on), |answer| Ok(Some(answer)));
        AWAITED.fetch_sub(1, Ordering::Relaxed);
        match answer {
            Ok(Some(_)) => *place = Some(clerk),
            _ => clerk.is_abandoned.store(true, Ordering::SeqCst),
        }
        answer
    }
}

fn wait<T>(
    answers: &Receiver<T>,
    limit: Duration,
    may_go_on: &dyn Fn() -> Result<(), Error>,
) -> Result<Option<T>, Error> {
    let mut left = limit;
    while !left.is_zero() {
        let began = Instant::now();
        let work_before = process_time();
        match answers.recv_timeout(TICK.min(left).max(Duration::from_millis(1))) {
            Ok(answer) => return Ok(Some(answer)),
            Err(RecvTimeoutError::Disconnected) => return Err(no_thread()),
            Err(RecvTimeoutError::Timeout) => {}
        }
        // A process that was suspended has not been thinking.
        let passed = began.elapsed().min(2 * TICK);
        // Calls take turns with the GIL, so each is charged only its share of the working time.
        let work = process_time()
            .zip(work_before)
            .map_or(passed, |(now, before)| passed.min(now - before));
        left = left.saturating_sub(passed - work + work / AWAITED.load(Ordering::Relaxed).max(1));
        if let Err(stop) = may_go_on() {
            let _ = answers.recv_timeout(GRACE);
            return Err(stop);
        }
    }
    Ok(None)
}

#[cfg(unix)]
fn process_time() -> Option<Duration> {
    rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime).try_into().ok()
}

#[cfg(not(unix))]
fn process_time() -> Option<Duration> {
    None
}
