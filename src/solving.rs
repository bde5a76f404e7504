//! What a game's solver gives to the commands.

use rayon::prelude::*;
use serde::Serialize;

use crate::{
    agent::{AgentSpec, Registry, Surroundings},
    error::{Error, Result, refuse},
    game::GameKind,
    learn::{Trainer, network::Weights},
    protocol::PositionLine,
    settings::Settings,
    stats::Estimate,
};

pub(crate) const MOST_ITERATIONS: u32 = 10_000;

/// A solved round, as one position sees it. [`solve`](crate::solve) has an example.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Solution<M> {
    /// The first mover's margin for the whole hand as it stood when this round began, before anyone
    /// saw its cards.
    pub value: f64,
    /// What a best response would still gain in this round, in points, as the mean of both seats.
    pub exploitability: f64,
    /// Every legal move, best first.
    pub moves: Vec<SolvedMove<M>>,
}

/// One move of a [`Solution`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SolvedMove<M> {
    /// The move.
    #[serde(rename = "move")]
    pub mv: M,
    /// How often the solution plays it.
    pub probability: f64,
    /// The mover's margin for the whole hand, if it plays this and then its best.
    pub value: f64,
}

impl<M: ToString> Solution<M> {
    pub(crate) fn with_text(self) -> Solution<String> {
        let with_text = |SolvedMove::<M> { mv, probability, value }| SolvedMove {
            mv: mv.to_string(),
            probability,
            value,
        };
        let moves = self.moves.into_iter().map(with_text).collect();
        Solution { value: self.value, exploitability: self.exploitability, moves }
    }
}

/// Trains `learned` on solved rounds, from some weights and with a percent of the usual work.
pub(crate) type Distiller = fn(&Weights, u64) -> Result<Box<dyn Trainer>>;

/// The part of a game that can be solved a round at a time.
pub(crate) struct Solving {
    pub(crate) solve: fn(&PositionLine, Option<u32>) -> Result<Solution<String>>,
    /// Whether it can compute a best response to this agent, with these rule options.
    pub(crate) covers: fn(&Settings, &AgentSpec, &Registry) -> Result<bool>,
    /// An agent's exploitability in each round of one deal.
    pub(crate) exploit: fn(&Probe<'_>, u64) -> Result<Vec<f64>>,
    /// What the weights of its value are for, and their version.
    pub(crate) weights: (&'static str, u32),
    /// Fits that value, with this percent of the usual work.
    pub(crate) trainer: fn(u64) -> Box<dyn Trainer>,
    pub(crate) distiller: Distiller,
}

/// An agent whose exploitability is to be measured. It must give its probabilities.
pub(crate) struct Probe<'a> {
    pub(crate) registry: &'a Registry,
    pub(crate) agent: &'a AgentSpec,
    pub(crate) surroundings: &'a Surroundings,
    pub(crate) options: &'a Settings,
    pub(crate) seed: u64,
}

impl Solving {
    pub(crate) fn of(game: GameKind, registry: &Registry) -> Result<&Self> {
        match registry.optional_part(game) {
            Some(solver) => Ok(solver),
            None => refuse!("{} has no solver", game.name()),
        }
    }

    /// The mean over `hands` deals for each round, and last for their sum. `progress` hears how
    /// many hands are done.
    pub(crate) fn exploitability(
        &self,
        probe: &Probe<'_>,
        hands: u64,
        progress: impl Fn(u64),
    ) -> Result<Vec<Estimate>> {
        let threads = probe.surroundings.threads;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool =
            pool.map_err(|cause| Error::fatal(format!("cannot start the threads: {cause}")))?;
        let mut rows: Vec<Vec<f64>> = Vec::new();
        for first in (0..hands).step_by(threads) {
            progress(first);
            let deals = (first..hands.min(first + threads as u64)).into_par_iter();
            let batch: Vec<_> =
                pool.install(|| deals.map(|deal| (self.exploit)(probe, deal)).collect());
            for row in batch {
                let mut row = row?;
                row.push(row.iter().sum());
                rows.push(row);
            }
        }
        let column = |index: usize| Vec::from_iter(rows.iter().map(|row| row[index]));
        Ok((0..rows.first().map_or(0, Vec::len))
            .map(|index| Estimate::mean(&column(index)))
            .collect())
    }
}
