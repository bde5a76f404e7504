//! What is to be played, and how.

use std::{path::Path, sync::Arc};

use crate::{
    agent::{Registry, Supervisor},
    experiment::{Deals, Experiment, Schedule},
};

/// An experiment, which of its deals to play, and how.
pub(crate) struct Plan<'a> {
    pub(crate) experiment: &'a Experiment,
    pub(crate) schedule: Schedule,
    pub(crate) deals: Deals,
    pub(crate) registry: &'a Registry,
    /// Where outside programs run.
    pub(crate) exec_folder: &'a Path,
    /// One for each agent.
    pub(crate) supervisors: Vec<Arc<Supervisor>>,
    pub(crate) threads: usize,
    /// Whether the threads are there to wait for outside agents, each with one game.
    pub(crate) is_concurrent: bool,
    pub(crate) per_game: bool,
    pub(crate) log: bool,
}

impl<'a> Plan<'a> {
    /// Every deal, with no record of single games.
    pub(crate) fn new(experiment: &'a Experiment, registry: &'a Registry, threads: usize) -> Self {
        let schedule = Schedule::new(experiment);
        let deals = Deals::Range(0..schedule.deals);
        Self {
            experiment,
            schedule,
            deals,
            registry,
            exec_folder: Path::new("."),
            supervisors: experiment.everyone().map(|_| Arc::default()).collect(),
            threads,
            is_concurrent: false,
            per_game: false,
            log: false,
        }
    }

    /// Games, or single hands, are numbered in order of deal, table and rotation.
    pub(crate) fn games(&self) -> u64 {
        self.deals.len() * self.schedule.games_per_deal()
    }
}
