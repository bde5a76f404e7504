//! How each agent's results changed from one run to others.

use std::cmp::Ordering;

use super::{FEWEST_DEALS, Meeting, Metric, Results, stored_estimate};
use crate::{
    agent::AgentSpec,
    error::{Result, refuse},
    stats::{ALPHA, Estimate, holm},
};

/// Each agent's results in some runs, less those in a first one. It prints as `cardlab compare`
/// shows it.
///
/// ```
/// use cardlab::{Comparison, Registry, Tournament};
///
/// let play = |mine| Tournament::new("pishti", [mine, "greedy"]).hands(200).run(&Registry::new());
/// let comparison = Comparison::new([("old", play("mine=random")?), ("new", play("mine=safest")?)])?;
/// assert!(comparison.to_string().contains("Stronger in new: mine against greedy."));
/// assert!(comparison.csv().starts_with("agent,other,opponent,metric,difference"));
/// # Ok::<(), cardlab::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Comparison {
    /// Each with its name.
    pub(crate) runs: Vec<(String, Results)>,
    pub(crate) shifts: Vec<Shift>,
}

/// A row of a later run's summary, less one of the first run's.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Shift {
    pub(crate) run: usize,
    pub(crate) row: usize,
    pub(crate) first_row: usize,
    pub(crate) metric: Metric,
    pub(crate) difference: Option<Estimate>,
    /// Corrected for all the shifts.
    pub(crate) p_holm: Option<f64>,
    pub(crate) unpaired: Option<Unpaired>,
}

/// Why a difference is not paired.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Unpaired {
    Company,
    Rules,
    Deals,
    NoTally,
}

impl Shift {
    /// Whether the later run is better or worse, beyond chance.
    pub(crate) fn shows(&self) -> Ordering {
        let clear = self.difference.filter(|_| self.p_holm.is_some_and(|p| p < ALPHA));
        clear.map_or(Ordering::Equal, |difference| difference.side_of(0.0))
    }
}

impl Comparison {
    /// Compares each run after the first with that one. Each comes with a name.
    ///
    /// # Errors
    ///
    /// If there are fewer than two, or one has another game or unit, or nothing in common with the
    /// first.
    pub fn new(runs: impl IntoIterator<Item = (impl Into<String>, Results)>) -> Result<Self> {
        let runs: Vec<(String, Results)> =
            runs.into_iter().map(|(name, results)| (name.into(), results)).collect();
        let [(first_name, first), _, ..] = &runs[..] else {
            refuse!("a comparison needs two runs")
        };
        let mut shifts = Vec::new();
        for (number, (name, later)) in runs.iter().enumerate().skip(1) {
            let [there, here] = [first, later].map(|run| {
                format!("{}s of {}", run.experiment.size.unit().name(), run.experiment.game.name())
            });
            if there != here {
                refuse!("{first_name} has {there} and {name} has {here}, which cannot be compared");
            }
            let found = RunPair { first, later }.shifts(number);
            if found.is_empty() {
                refuse!(
                    "{first_name} and {name} share no agent and no opponent, or one is self-play, \
                     where every agent is at par"
                );
            }
            shifts.extend(found);
        }
        let corrected = holm(&Vec::from_iter(shifts.iter().map(|shift| shift.p_holm)));
        shifts.iter_mut().zip(corrected).for_each(|(shift, p_holm)| shift.p_holm = p_holm);
        Ok(Self { runs, shifts })
    }
}

/// As far as two runs can show.
fn is_same(agent: &AgentSpec, other: &AgentSpec) -> bool {
    // An object's name says only how many came before it.
    let is_namesake = match agent.is_transient && other.is_transient {
        true => agent.label == other.label,
        false => agent.definition() == other.definition(),
    };
    is_namesake
        && agent.revision == other.revision
        && agent.uses == other.uses
        && agent.files == other.files
}

/// Whether it can have changed with no sign of that.
fn is_opaque(agent: &AgentSpec) -> bool {
    agent.command.is_some() || agent.is_transient
}

#[derive(Clone, Copy)]
struct RunPair<'a> {
    first: &'a Results,
    later: &'a Results,
}

/// A row of the first run's summary, and one of the later run's.
type Rows = [usize; 2];

impl<'a> RunPair<'a> {
    fn meetings(self, [first, later]: Rows) -> [Meeting; 2] {
        [self.first.summary[first].meeting, self.later.summary[later].meeting]
    }

    fn agents(self, rows: Rows) -> [&'a AgentSpec; 2] {
        let [first, later] = self.meetings(rows);
        [self.first.experiment.agent(first.agent), self.later.experiment.agent(later.agent)]
    }

    /// In each run, all others at the table.
    fn companies(self, rows: Rows) -> [Vec<&'a AgentSpec>; 2] {
        let company = |run: &'a Results, meeting: Meeting| {
            let field = (0..run.experiment.agents.len()).filter(|&other| other != meeting.agent);
            let others = meeting.opponent.map_or_else(|| field.collect(), |other| vec![other]);
            let others = others.into_iter().map(|other| run.experiment.agent(other));
            others.chain(&run.experiment.partner).collect()
        };
        let [first, later] = self.meetings(rows);
        [company(self.first, first), company(self.later, later)]
    }

    fn has_same_company(self, rows: Rows) -> bool {
        let [first, later] = self.companies(rows);
        self.first.experiment.mixed == self.later.experiment.mixed
            && first.len() == later.len()
            && first.iter().zip(later).all(|(first, later)| is_same(first, later))
    }

    /// The rows that are about one agent: by its label, or else by being all that is left of the
    /// candidates of each run.
    fn related_rows(self) -> Vec<Rows> {
        let lone_candidates = |run: &Results, other: &Results| -> Vec<bool> {
            let is_lone = |(at, agent): (usize, &AgentSpec)| {
                run.is_candidate(at)
                    && other.experiment.everyone().all(|it| it.label != agent.label)
            };
            run.experiment.everyone().enumerate().map(is_lone).collect()
        };
        let gone = lone_candidates(self.first, self.later);
        let new = lone_candidates(self.later, self.first);
        let is_related = |&rows: &Rows| {
            let [first, later] = self.meetings(rows);
            let [was, is] = self.agents(rows);
            was.label == is.label
                || (gone[first.agent] && new[later.agent] && self.has_same_company(rows))
        };
        let with = |later| (0..self.first.summary.len()).map(move |first| [first, later]);
        (0..self.later.summary.len()).flat_map(with).filter(is_related).collect()
    }

    fn chosen_rows(self) -> Vec<Rows> {
        let (mut chosen, mut others): (Vec<Rows>, Vec<Rows>) =
            self.related_rows().into_iter().partition(|&rows| self.has_same_company(rows));
        // Across other opponents, a candidate is compared only if it has no better row.
        let mut is_covered = vec![false; self.later.ratings.len()];
        for &rows in &chosen {
            let [_, later] = self.meetings(rows);
            later.opponent.into_iter().chain([later.agent]).for_each(|it| is_covered[it] = true);
        }
        others.retain(|&rows| {
            let [_, later] = self.meetings(rows);
            self.later.is_candidate(later.agent) && !is_covered[later.agent]
        });
        let has_same_labels = |&rows: &Rows| {
            let [first, later] = self.companies(rows);
            first.iter().map(|it| &it.label).eq(later.iter().map(|it| &it.label))
        };
        if others.iter().any(has_same_labels) {
            others.retain(has_same_labels);
        }
        chosen.extend(others);
        if self.later.experiment.game.sides() == 2 {
            // The two rows of a table mirror each other.
            let tables = |rows: Rows| self.meetings(rows).map(|meeting| meeting.table);
            chosen.sort_by_key(|&rows| (tables(rows), !is_opaque(self.agents(rows)[1])));
            chosen.dedup_by_key(|rows| tables(*rows));
        }
        chosen.sort_by_key(|&[first, later]| (later, first));
        chosen
    }

    fn why_unpaired(self, rows: Rows) -> Option<Unpaired> {
        let deals =
            |run: &Results| (run.experiment.seed, run.experiment.has_fresh_deals(), run.deals());
        [
            (!self.has_same_company(rows), Unpaired::Company),
            (self.first.experiment.rules != self.later.experiment.rules, Unpaired::Rules),
            (deals(self.first) != deals(self.later), Unpaired::Deals),
            (self.first.tally.is_none() || self.later.tally.is_none(), Unpaired::NoTally),
        ]
        .into_iter()
        .find_map(|(applies, why)| applies.then_some(why))
    }

    /// Whether the games must be the very same ones.
    fn is_repeat(self, rows: Rows) -> bool {
        let [was, is] = self.agents(rows);
        let [_, company] = self.companies(rows);
        self.why_unpaired(rows).is_none()
            && is_same(was, is)
            && !company.into_iter().chain([is]).any(is_opaque)
    }

    /// Their p-values are not yet corrected.
    fn shifts(self, run: usize) -> Vec<Shift> {
        let Self { first, later } = self;
        if first.experiment.self_play || later.experiment.self_play {
            return Vec::new();
        }
        let mut chosen = self.chosen_rows();
        if !chosen.iter().all(|&rows| self.is_repeat(rows)) {
            chosen.retain(|&rows| !self.is_repeat(rows));
        }
        let metric = if first.metric() == later.metric() { first.metric() } else { Metric::Margin };
        let sampled = first.sampled(metric).zip(later.sampled(metric));
        let deals = first.deals().min(later.deals());
        let shift = |rows @ [first_row, row]: Rows| {
            let unpaired = self.why_unpaired(rows);
            let (difference, p) = match sampled.as_ref().filter(|_| unpaired.is_none()) {
                Some((before, after)) => after[row].less(&before[first_row]),
                None => {
                    let before = metric.read(&first.summary[first_row].score).map(stored_estimate);
                    let after = metric.read(&later.summary[row].score).map(stored_estimate);
                    let difference = after.zip(before).map(|(a, b)| a.less_independent(b));
                    (difference, difference.and_then(|it| it.p_value(0.0, deals)))
                }
            };
            let p_holm = p.filter(|_| deals >= FEWEST_DEALS);
            Shift { run, row, first_row, metric, difference, p_holm, unpaired }
        };
        chosen.into_iter().map(shift).collect()
    }
}
