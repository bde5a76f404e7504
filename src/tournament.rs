//! Running a tournament from Rust.

use crate::{
    arena::{self, Plan, Progress},
    error::Result,
    experiment::{Draft, Typed},
    halt::Halt,
    output::Results,
    registry::Registry,
};

/// The most threads that a run may ask for.
pub(crate) const THREAD_LIMIT: usize = 1024;

pub(crate) fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// A tournament that is played in memory and writes no files. Names, defaults and results are those
/// of `cardlab tournament`.
#[derive(Debug, Clone)]
#[must_use]
pub struct Tournament {
    draft: Draft,
    threads: usize,
}

fn typed(texts: impl IntoIterator<Item = impl ToString>) -> Vec<Typed> {
    texts.into_iter().map(|text| Typed::from(&text)).collect()
}

impl Tournament {
    /// A round robin of `agents`, each written as on the command line.
    pub fn new(game: &str, agents: impl IntoIterator<Item = impl ToString>) -> Self {
        Self {
            draft: Draft { game: Typed::from(&game), agents: typed(agents), ..Draft::default() },
            threads: all_cores(),
        }
    }

    /// Has the agents meet only these opponents.
    pub fn against(mut self, opponents: impl IntoIterator<Item = impl ToString>) -> Self {
        self.draft.against.extend(typed(opponents));
        self
    }

    /// Plays this many whole games at each table.
    pub fn games(mut self, count: u64) -> Self {
        (self.draft.games, self.draft.hands) = (Some(Typed::from(&count)), None);
        self
    }

    /// Plays this many single hands at each table.
    pub fn hands(mut self, count: u64) -> Self {
        (self.draft.games, self.draft.hands) = (None, Some(Typed::from(&count)));
        self
    }

    /// Seats all the agents at one table.
    pub fn mixed(mut self) -> Self {
        self.draft.mixed = Some(Typed::from(&true));
        self
    }

    /// Sets a rule option, such as `target` to `151`.
    pub fn rule(mut self, key: &str, value: impl ToString) -> Self {
        self.draft.rules.push(Typed::from(&format!("{key}={}", value.to_string())));
        self
    }

    /// Sets the seed, which is 1 by default.
    pub fn seed(mut self, seed: u64) -> Self {
        self.draft.seed = Some(Typed::from(&seed));
        self
    }

    /// Uses this many threads, from 1 to 1,024, and not every core. The results are the same.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads.clamp(1, THREAD_LIMIT);
        self
    }

    /// Plays the tournament.
    ///
    /// # Errors
    ///
    /// If a name or number is not allowed, or an agent from outside cardlab fails.
    pub fn run(&self, registry: &Registry) -> Result<Results> {
        let (experiment, _) = self.draft.resolve(registry)?;
        let plan = Plan::new(&experiment, registry, self.threads);
        let mut progress = Progress::new(&experiment, &plan.schedule);
        arena::play(&plan, &mut progress, &Halt::default(), &mut |_, _| Ok(()))?;
        Ok(Results::new(&experiment, &progress))
    }
}
