//! The Python agents of one registry: defining them, and calling Python for them.

use std::{
    collections::{BTreeMap, HashMap},
    path::PathBuf,
    sync::{Arc, Mutex},
    thread::{self, ThreadId},
    time::Duration,
};

use cardlab::{Definition, Error, Game, Halt, Identity, Setup};
use pyo3::{exceptions::PyTimeoutError, prelude::*};

use crate::{
    desk::{Desk, Question, lock},
    guest::{BRIDGE, Guest},
    raised::Raised,
};

/// Who asks the agents.
#[derive(Clone, Copy, PartialEq)]
pub enum Caller {
    /// The user, on whose own thread they answer.
    User,
    /// A run that this thread of Python started, and for which it heeds signals.
    Run(ThreadId),
    Command,
}

pub struct Host {
    caller: Caller,
    /// The agents that were handed over as objects, by name.
    handed: Vec<(String, Arc<LoadedAgent>)>,
    /// A `_bridge.Loader`.
    loader: Arc<Py<PyAny>>,
    /// By command, the `py:` agents that were built for their identity, and have not played.
    spare: Mutex<HashMap<(PathBuf, String), Arc<LoadedAgent>>>,
    pub raised: Arc<Raised>,
}

/// A `_bridge.Guest`, with the desk at which it and all its copies are asked, unless they may be
/// asked side by side.
pub struct LoadedAgent {
    pub facts: AgentFacts,
    pub desk: Desk,
}

#[derive(FromPyObject)]
pub struct AgentFacts {
    pub agent: Py<PyAny>,
    pub choose: Py<PyAny>,
    /// For an agent that is no policy, and has such a method.
    pub chances: Option<Py<PyAny>>,
    /// For a policy; a function of one position has none.
    pub batch: Option<usize>,
    pub is_copied: bool,
    #[pyo3(from_py_with = identity)]
    identity: Identity,
}

fn identity(fields: &Bound<'_, PyAny>) -> PyResult<Identity> {
    let sources: BTreeMap<String, Vec<u8>> = fields.getattr("sources")?.extract()?;
    let files: BTreeMap<String, PathBuf> = fields.getattr("files")?.extract()?;
    let identity = Identity::new(fields.getattr("revision")?.extract()?);
    let identity =
        sources.iter().fold(identity, |identity, (name, text)| identity.source(name, text));
    Ok(files.into_iter().fold(identity, |identity, (name, path)| identity.file(name, path)))
}

impl Host {
    pub fn new(
        py: Python<'_>,
        caller: Caller,
        handed: Vec<(String, AgentFacts)>,
    ) -> PyResult<Arc<Self>> {
        let source = |(name, facts)| (name, Arc::new(LoadedAgent { facts, desk: Desk::default() }));
        Ok(Arc::new(Self {
            caller,
            handed: handed.into_iter().map(source).collect(),
            loader: Arc::new(py.import(BRIDGE)?.call_method0("Loader")?.unbind()),
            spare: Mutex::default(),
            raised: Arc::default(),
        }))
    }

    /// One for each agent that was handed over, and one for `py:`.
    pub fn definitions<G: Game>(self: &Arc<Self>) -> impl Iterator<Item = Definition<G>> {
        let handed = self.handed.iter().map(|(name, source)| {
            let identity = source.facts.identity.clone();
            let host = Arc::clone(self);
            let source = Arc::clone(source);
            Definition::new(name, 0, "an object in Python", move |setup| {
                Ok(Guest::new(&host, &source, setup))
            })
            .identified_by(move |_| Ok(identity.clone()))
            .transient()
        });
        let host = Arc::clone(self);
        let build = move |setup: &Setup<G>| Ok(Guest::new(&host, &host.load(setup)?, setup));
        let host = Arc::clone(self);
        let identify = move |setup: &Setup<G>| {
            let source = host.load(setup)?;
            let identity = source.facts.identity.clone();
            lock(&host.spare).insert(place(setup), source);
            Ok(identity)
        };
        let summary = "what a Python function returns: MODULE.FACTORY[:KEY=VALUE,...]";
        handed
            .chain([Definition::program("py", summary, build).identified_by(identify)])
            .map(Definition::shared)
    }

    fn load<G: Game>(&self, setup: &Setup<G>) -> Result<Arc<LoadedAgent>, Error> {
        let spare = lock(&self.spare).remove(&place(setup));
        if let Some(source) = spare {
            return Ok(source);
        }
        let (folder, command) = place(setup);
        let loader = Arc::clone(&self.loader);
        let question: Question = Box::new(move |py| (&*loader, command, folder).into_pyobject(py));
        let desk = Desk::default();
        let terms = CallLimits { halt: setup.halt(), limit: Duration::MAX, kind: Error::bad_input };
        let facts = self.call(&desk, terms, question, |guest| guest.extract())?;
        Ok(Arc::new(LoadedAgent { facts, desk }))
    }

    pub fn call<T: Send + 'static>(
        &self,
        desk: &Desk,
        CallLimits { halt, limit, kind }: CallLimits<'_>,
        question: Question,
        read: impl FnOnce(Bound<'_, PyAny>) -> PyResult<T> + Send + 'static,
    ) -> Result<T, Error> {
        let raised = Arc::clone(&self.raised);
        let read = move |py: Python<'_>, answer: PyResult<Bound<'_, PyAny>>| {
            answer.and_then(read).map_err(|why| raised.keep(py, why, kind))
        };
        if self.caller == Caller::User {
            return Python::attach(|py| {
                read(
                    py,
                    question(py)
                        .and_then(|call| call.get_item(0)?.call1(call.get_slice(1, call.len()))),
                )
            });
        }
        let may_go_on = || {
            if self.caller == Caller::Run(thread::current().id()) {
                Python::attach(|py| {
                    py.check_signals().map_err(|why| self.raised.keep(py, why, Error::fatal))
                })?;
            }
            if halt.is_raised() { Err(Error::interrupted("halted")) } else { Ok(()) }
        };
        desk.call(question, read, limit, &may_go_on)?.unwrap_or_else(|| {
            let why = format!(
                "it gave no answer in {} seconds; a larger move timeout allows more",
                limit.as_secs_f64()
            );
            self.raised.add(why.clone(), PyTimeoutError::new_err(why.clone()));
            Err(Error::failed(why))
        })
    }
}

/// What ends a call early, and what kind of error its exception is.
pub struct CallLimits<'a> {
    pub halt: &'a Halt,
    pub limit: Duration,
    pub kind: fn(String) -> Error,
}

fn place<G: Game>(setup: &Setup<G>) -> (PathBuf, String) {
    (setup.folder().to_owned(), setup.command().to_owned())
}
