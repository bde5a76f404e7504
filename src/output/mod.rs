//! A run's results as CSV files, in words, on the terminal and in a report. Each is written from
//! the typed rows, and none is read by another.

mod comparison;
mod latex;
mod listings;
mod numbers;
mod pieces;
mod report;
mod sheets;
mod table;
mod terminal;
#[cfg(test)]
mod tests;
mod words;

use std::collections::BTreeSet;

pub(crate) use report::{REPORT, report_file_names, report_files};
pub(crate) use sheets::{COMPARISONS, TIMING, label_warning, sheet_names};
pub(crate) use table::{Listing, columns};

use crate::{
    results::{Meeting, Member, Results},
    text::normalised,
};

/// The opponent of everyone at a mixed table.
const FIELD: &str = "field";

impl Results {
    /// An agent's label as people should see it; `None` is the field of a mixed table.
    fn shown(&self, agent: impl Into<Option<usize>>) -> String {
        agent.into().map_or(FIELD.to_owned(), |agent| self.experiment.agent(agent).shown())
    }

    /// A candidate's name and the settings, other than `but`, that set it apart from its namesakes.
    fn family(&self, index: usize, but: &str) -> String {
        let members = Member::all(&self.experiment);
        let agent = &members[index];
        let changes = members.iter().filter_map(|other| agent.differences(other)).flatten();
        let settings: BTreeSet<_> = changes.filter(|&(name, _)| name != but).collect();
        let settings: String =
            settings.into_iter().map(|(name, value)| format!(" {name}={value}")).collect();
        format!("{}{settings}{}", agent.name, if self.cheats(index) { " (cheating)" } else { "" })
    }

    /// A label for a plot, where a sweep's need not repeat the settings that all its agents share.
    fn brief(&self, index: usize) -> String {
        let agent = self.experiment.agent(index);
        let shown = self.shown(index);
        // A label that was given has no colon, and is better than any that we could make.
        let is_spelt_out = self.is_candidate(index)
            && agent.label.split_once(':').is_some_and(|(name, _)| normalised(name) == agent.name)
            && agent.command.is_none();
        let has_namesake =
            self.experiment.agents.iter().filter(|other| other.name == agent.name).count() > 1;
        let family = (is_spelt_out && has_namesake).then(|| self.family(index, ""));
        family.filter(|family| family.len() < shown.len()).unwrap_or(shown)
    }

    fn against(&self, opponent: Option<usize>) -> String {
        match self.experiment.game.sides() - 1 {
            _ if opponent.is_none() => "against the field".to_owned(),
            1 => format!("against {}", self.shown(opponent)),
            others => format!("against {others} {}s of {}", self.side_word(), self.shown(opponent)),
        }
    }

    /// An agent at a table, with its opponent unless that is itself.
    fn table_name(&self, Meeting { agent, opponent, .. }: Meeting) -> String {
        let name = self.shown(agent);
        if opponent == Some(agent) { name } else { format!("{name} {}", self.against(opponent)) }
    }

    /// What to call a party that scores.
    fn side_word(&self) -> &'static str {
        if self.experiment.game.sides() == self.experiment.game.seats() { "seat" } else { "side" }
    }
}
