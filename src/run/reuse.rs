//! Whether stored work may stand for today's agents. What cannot be shown unchanged is not reused.

use std::{
    env,
    path::Path,
    sync::{Arc, OnceLock},
};

use crate::{
    agent::AgentSpec,
    error::{Error, Result},
};

/// The user's word that agents without a revision are as they were. Its clones ask only once.
#[derive(Debug, Clone, Default)]
pub(crate) struct Assurance {
    is_given: bool,
    /// Puts a question to the user, if there is one to ask.
    ask: Option<fn(&str) -> bool>,
    answer: Arc<OnceLock<bool>>,
}

impl Assurance {
    pub(crate) fn new(is_given: bool, ask: Option<fn(&str) -> bool>) -> Self {
        Self { is_given, ask, answer: Arc::default() }
    }
}

/// Work that some agents did earlier: games, or a training against them.
pub(crate) struct EarlierWork<'a> {
    pub(crate) place: &'a Path,
    pub(crate) agents: Vec<&'a AgentSpec>,
    /// The [`slurm_job`] that did it.
    pub(crate) slurm_job: Option<&'a str>,
}

/// The Slurm job that this process is part of, which keeps its number when it is restarted.
pub(crate) fn slurm_job() -> Option<String> {
    env::var("SLURM_JOB_ID").ok()
}

impl EarlierWork<'_> {
    /// For finished work: `None` if it stands for `agents`, or else why it must be done again.
    /// It is an error if the user calls an agent unchanged that is not.
    pub(crate) fn why_stale(
        &self,
        agents: &[&AgentSpec],
        assurance: &Assurance,
    ) -> Result<Option<String>> {
        let is_assured = assurance.is_given || self.is_own_restart();
        match self.change(agents) {
            Some(change) if is_assured => Err(self.of_another_agent(&change)),
            Some(change) => Ok(Some(change)),
            None => Ok(self.doubt(agents).filter(|_| !is_assured)),
        }
    }

    /// For work that is to be continued or joined to more: refuses unless it stands for `agents`.
    pub(crate) fn check_unchanged(
        &self,
        agents: &[&AgentSpec],
        assurance: &Assurance,
    ) -> Result<()> {
        if let Some(change) = self.change(agents) {
            return Err(self.of_another_agent(&change));
        }
        let Some(doubt) = self.doubt(agents) else { return Ok(()) };
        let problem =
            format!("cardlab cannot tell who played in {}: {doubt}", self.place.display());
        let ask = || assurance.ask.is_some_and(|ask| ask(&format!("{problem}.\nIs it unchanged?")));
        if assurance.is_given || self.is_own_restart() || *assurance.answer.get_or_init(ask) {
            return Ok(());
        }
        Err(Error::bad_input(problem).hint("If the agent is as it was, add --unchanged."))
    }

    fn is_own_restart(&self) -> bool {
        let is_restart = env::var("SLURM_RESTART_COUNT")
            .is_ok_and(|count| count.parse::<u32>().is_ok_and(|n| n > 0));
        is_restart && self.slurm_job == slurm_job().as_deref()
    }

    pub(super) fn change(&self, agents: &[&AgentSpec]) -> Option<String> {
        let mut pairs = agents.iter().zip(&self.agents);
        pairs.find_map(|(agent, stored)| {
            agent.change_from(stored).or_else(|| agent.edit_since(stored))
        })
    }

    fn doubt(&self, agents: &[&AgentSpec]) -> Option<String> {
        agents.iter().zip(&self.agents).find_map(|(agent, stored)| agent.doubt_about(stored))
    }

    fn of_another_agent(&self, change: &str) -> Error {
        let place = self.place.display();
        Error::bad_input(format!("{place} holds the work of another agent: {change}"))
    }
}
