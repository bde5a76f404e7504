//! The judges of a review: for each game that comes up, as many as there are threads at work.

use std::{
    any::Any,
    sync::{Mutex, PoisonError},
};

use super::judge::{Advisers, Judge, Verdict, advisers};
use crate::{
    agent::{AgentSpec, Registry, Surroundings},
    error::Result,
    game::{Game, Position},
    text::quoted,
};

struct Bench<G: Game> {
    factories: Advisers<G>,
    idle: Mutex<Vec<Judge<G>>>,
}

/// Each is a [`Bench`].
#[derive(Default)]
pub(super) struct Panel(Vec<Box<dyn Any + Send + Sync>>);

impl Panel {
    /// Has `adviser` judge the game `G`.
    pub(super) fn seat<G: Game>(
        &mut self,
        adviser: &AgentSpec,
        registry: &Registry,
        surroundings: &Surroundings,
    ) -> Result<()> {
        let factories = advisers(adviser, registry, surroundings)?;
        let mut judge = Judge::<G>::new(&factories)?;
        judge
            .check()
            .map_err(|why| why.at(format_args!("the adviser {}", quoted(&adviser.label))))?;
        self.0.push(Box::new(Bench { factories, idle: Mutex::new(vec![judge]) }));
        Ok(())
    }

    pub(super) fn judge<G: Game>(
        &self,
        position: &Position<'_, G>,
        played: G::Move,
        seed: u64,
    ) -> Result<Verdict> {
        let bench = self.0.iter().find_map(|bench| bench.downcast_ref::<Bench<G>>());
        let bench = bench.expect("each game of the log has been given its judge");
        let idle = || bench.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let waiting = idle().pop();
        let mut judge = waiting.map_or_else(|| Judge::new(&bench.factories), Ok)?;
        let verdict = judge.judge(position, Some(played), seed);
        idle().push(judge);
        verdict
    }
}
