//! The judges of a review: for each game that comes up, as many as there are threads at work.

use std::sync::{Mutex, PoisonError};

use super::judge::{Judge, PLAYOUT_AGENT, Verdict};
use crate::{
    agent::{AgentSpec, Factory, Registry, Surroundings},
    error::Result,
    rules::{Family, Game, PerGame, Position},
    text::quoted,
    words::Words,
};

struct Bench<G: Game> {
    factories: [Factory<G>; 2],
    idle: Mutex<Vec<Judge<G>>>,
}

struct Benches;

impl Family for Benches {
    type Of<G: Game> = Option<Bench<G>>;
}

#[derive(Default)]
pub(super) struct Panel(PerGame<Benches>);

impl Panel {
    /// Has `adviser` judge the game `G`.
    pub(super) fn seat<G: Words>(
        &mut self,
        adviser: &AgentSpec,
        registry: &Registry,
        surroundings: &Surroundings,
    ) -> Result<()> {
        let playout = AgentSpec::parse(PLAYOUT_AGENT, G::KIND, registry)?;
        let factories = [registry.factory(adviser, surroundings)?, registry.factory(&playout, surroundings)?];
        let mut judge = Judge::<G>::new(&factories)?;
        judge.check().map_err(|why| why.at(format_args!("the adviser {}", quoted(&adviser.label))))?;
        *G::of_mut(&mut self.0) = Some(Bench { factories, idle: Mutex::new(vec![judge]) });
        Ok(())
    }

    pub(super) fn judge<G: Words>(&self, position: &Position<'_, G>, played: G::Move, seed: u64) -> Result<Verdict> {
        let bench = G::of(&self.0).as_ref().expect("each game of the log has been given its judge");
        let idle = || bench.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let waiting = idle().pop();
        let mut judge = waiting.map_or_else(|| Judge::new(&bench.factories), Ok)?;
        let verdict = judge.judge(position, played, seed);
        idle().push(judge);
        verdict
    }
}
