//! The work behind `cardlab.compare`, `review` and `exploit`.

use std::{path::PathBuf, sync::OnceLock};

use cardlab::{Attack, Comparison, Context, Error, Notice, Registry};
use pyo3::prelude::*;

use crate::{
    convert::{Rules, Whole, bad_value, thread_count},
    game,
    host::{AgentFacts, Caller, Host},
    tournament::tell,
    watch::Watch,
};

/// The results of a run that was played in this process.
#[pyclass(frozen, module = "cardlab._native")]
pub struct Played(pub cardlab::Results);

#[derive(FromPyObject)]
pub enum Source {
    Played(Py<Played>),
    Folder(PathBuf),
}

/// The text of `comparisons.csv`, and what the command prints.
#[pyfunction]
pub fn compare(runs: Vec<(String, Source)>) -> PyResult<(String, String)> {
    let registry = Registry::new();
    let open = |(name, source): &(String, Source)| match source {
        Source::Played(played) => Ok((name.clone(), played.get().0.clone())),
        Source::Folder(folder) => Ok((name.clone(), cardlab::Results::open(folder, &registry)?)),
    };
    let comparison = match &runs[..] {
        [(_, Source::Folder(folder))] => Comparison::open(&[folder], &registry),
        _ => runs.iter().map(open).collect::<Result<Vec<_>, Error>>().and_then(Comparison::new),
    };
    let comparison = comparison.map_err(bad_value)?;
    Ok((comparison.csv(), comparison.to_string()))
}

/// How long work is done. `listener` is a `_progress.Listener`.
#[derive(FromPyObject)]
pub struct Effort(Vec<(String, AgentFacts)>, Option<Whole>, Py<PyAny>);

impl Effort {
    fn run<T: Send>(
        self,
        py: Python<'_>,
        work: impl FnOnce(&Context) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let Self(guests, threads, listener) = self;
        let threads = threads.map(thread_count).transpose()?;
        let host = Host::new(py, Caller::Command, guests)?;
        let registry = game::registry(&host)?;
        let mut watch = Watch::default();
        let halt = watch.halt.clone();
        let interruption = OnceLock::new();
        let notify = |notice: Notice<'_>| {
            if let Err(why) = Python::attach(|py| tell(listener.bind(py), notice)) {
                interruption.get_or_init(|| why);
                halt.raise();
            }
        };
        let work = || {
            let context = Context::new(&registry, &halt, &notify);
            work(&threads.into_iter().fold(context, Context::threads))
        };
        let result = py.detach(|| watch.run(work))?;
        interruption.into_inner().map_or(Ok(()), Err)?;
        result.map_err(|error| host.raised.exception(py, error))
    }
}

#[pyfunction]
pub fn review(
    py: Python<'_>,
    log: PathBuf,
    out: PathBuf,
    label: Option<&str>,
    adviser: Option<&str>,
    effort: Effort,
) -> PyResult<()> {
    effort.run(py, |context| context.review(log, out, label, adviser))
}

#[pyfunction]
pub fn exploit(
    py: Python<'_>,
    game: &str,
    agent: &str,
    flags: (Option<Whole>, Whole, Whole, Rules),
    effort: Effort,
) -> PyResult<(String, bool)> {
    let (hands, percent, seed, rules) = flags;
    let mut attack = Attack::default();
    attack.hands = hands.map(|hands| hands.0);
    attack.percent = percent.0;
    attack.seed = seed.0;
    attack.rules = rules.0;
    effort.run(py, |context| context.exploit(game, agent, &attack))
}
