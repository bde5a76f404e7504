//! Runs, for `cardlab.tournament` and the command.

use std::{
    ffi::OsString,
    path::PathBuf,
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use cardlab::{Ending, Halt, Notice};
use pyo3::{prelude::*, types::PyDict};

use crate::{
    analysis::Played,
    convert::{Rules, Whole, bad_value, exception, thread_count},
    game,
    host::{AgentFacts, Caller, Host},
};

#[pyclass(module = "cardlab._native")]
pub struct Tournament(cardlab::Tournament);

#[pymethods]
impl Tournament {
    #[new]
    fn new(game: &str, agents: Vec<String>) -> Self {
        Self(cardlab::Tournament::new(game, agents))
    }

    #[staticmethod]
    fn from_file(path: PathBuf) -> PyResult<Self> {
        cardlab::Tournament::from_file(path).map(Self).map_err(exception)
    }

    /// Calls the builder's method of that name. A switch is turned on whatever the value.
    fn set(&mut self, name: &str, value: &Bound<'_, PyAny>) -> PyResult<()> {
        let run = self.0.clone();
        let whole = || value.extract::<Whole>();
        self.0 = match name {
            "against" => run.against(value.extract::<Vec<String>>()?),
            "partner" => run.partner(&value.extract::<String>()?),
            "games" => run.games(whole()?.0),
            "hands" => run.hands(whole()?.0),
            "seed" => run.seed(whole()?.0),
            "rules" => value
                .extract::<Rules>()?
                .0
                .iter()
                .fold(run, |run, (key, value)| run.rule(key, value)),
            "vary" => {
                let variables: Vec<(String, Vec<String>)> = value.extract()?;
                variables.iter().fold(run, |run, (name, values)| run.vary(name, values))
            }
            "sprt" => value.extract::<[f64; 2]>().map(|[elo0, elo1]| run.sprt(elo0, elo1))?,
            "description" => run.description(&value.extract::<String>()?),
            "move_timeout" => run.move_timeout(value.extract()?),
            "on_fault" => run.on_fault(&value.extract::<String>()?),
            "threads" => run.threads(thread_count(whole()?)?),
            "concurrency" => run.concurrency(thread_count(whole()?)?),
            "out" => run.out(value.extract::<PathBuf>()?),
            "shard" => value.extract::<[Whole; 2]>().map(|[index, of]| run.shard(index.0, of.0))?,
            "mixed" => run.mixed(),
            "self_play" => run.self_play(),
            "fresh_deals" => run.fresh_deals(),
            "aivat" => run.aivat(),
            "force" => run.force(),
            "extend" => run.extend(),
            "unchanged" => run.unchanged(),
            "per_game" => run.per_game(),
            "log" => run.log(),
            "allow_exec" => run.allow_exec(),
            _ => return Err(bad_value(format!("a tournament has no `{name}`"))),
        };
        Ok(())
    }

    /// Gives the arguments of a `cardlab.Results`. `listener` is a `_progress.Listener`.
    fn play<'py>(
        &self,
        py: Python<'py>,
        guests: Vec<(String, AgentFacts)>,
        listener: Py<PyAny>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let host = Host::new(py, Caller::Run(thread::current().id()), guests)?;
        let raised = &host.raised;
        let registry = game::registry(&host)?;
        let halt = Halt::new();
        let tournament = self.0.clone().halt(&halt);
        let mut interruption = None;
        let run = py.detach(|| {
            tournament.run_with(&registry, |notice| {
                if let Err(why) = Python::attach(|py| {
                    py.check_signals().and_then(|()| tell(listener.bind(py), notice))
                }) {
                    interruption.get_or_insert(why);
                    halt.raise();
                }
            })
        });
        let run = run
            .map_err(|error| interruption.take().unwrap_or_else(|| raised.exception(py, error)))?;
        if let Ending::Stopped { share_done, error, .. } = run.ending {
            let why = interruption.unwrap_or_else(|| raised.exception(py, error));
            if let Some(folder) = run.folder {
                let percent = (100.0 * share_done).floor();
                let folder = folder.display();
                let how = "the same call goes on from there, with unchanged=True if an agent has \
                     no revision";
                why.add_note(py, format!("{percent}% is kept in {folder}, and {how}"))?;
            }
            return Err(why);
        }
        interruption.map_or(Ok(()), Err)?;
        let fields = PyDict::new(py);
        let sheets = PyDict::new(py);
        if let Some(results) = &run.results {
            results
                .csv_names()
                .into_iter()
                .try_for_each(|name| sheets.set_item(name, results.csv(name)))?;
            fields.set_item("verdict", results.verdict())?;
            fields.set_item("text", results.to_string())?;
            fields.set_item("played", Played(results.clone()))?;
        }
        fields.set_item("sheets", sheets)?;
        fields.set_item("folder", run.folder)?;
        Ok(fields)
    }
}

pub fn tell(listener: &Bound<'_, PyAny>, notice: Notice<'_>) -> PyResult<()> {
    match notice {
        Notice::Progress { played, total, unit, .. } => {
            listener.call_method1("progress", (played, total, unit))
        }
        Notice::Calls(calls) => listener.call_method1("calls", (calls,)),
        Notice::Note(text) => listener.call_method1("note", (text,)),
        Notice::Warning(text) => listener.call_method1("warning", (text,)),
        _ => return Ok(()),
    }
    .map(drop)
}

/// Runs the whole command line, with `py:` agents, and returns its exit status.
#[pyfunction]
pub fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> PyResult<u8> {
    const PATIENCE: Duration = Duration::from_secs(5);
    let registry = game::registry(&Host::new(py, Caller::Command, Vec::new())?)?;
    let (_returning, returned) = mpsc::channel::<()>();
    Ok(py.detach(|| {
        let status = cardlab::run_command(&registry, arguments);
        // An agent that hangs in native code may never give the GIL back.
        let _ = thread::Builder::new().spawn(move || {
            if returned.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                std::process::exit(status.into());
            }
        });
        status
    }))
}
