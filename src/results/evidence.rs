//! Which of two agents is stronger. The answer is made from its evidence, so the two cannot part.

use std::cmp::Ordering;

use super::{
    Metric, Results,
    rows::{Meeting, Score, SummaryRow, stored_estimate},
};
use crate::stats::{ALPHA, Estimate, holm};

/// One figure, and what it shows about `agent`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Evidence {
    pub(crate) agent: usize,
    /// `None` at a mixed table.
    pub(crate) opponent: Option<usize>,
    pub(crate) basis: Basis,
    pub(crate) metric: Metric,
    pub(crate) estimate: Estimate,
    /// Whether it puts the agent ahead or behind, beyond chance.
    pub(crate) shows: Ordering,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Basis {
    /// The agent's result at a table, against par. A run's only table needs no correction.
    Seating { p_holm: Option<f64> },
    /// The same, from one side alone.
    Side(usize),
    /// The agent's result less another candidate's, against zero.
    Lead { over: usize, p_holm: Option<f64> },
}

/// How `agent` stands to `other`, and the figures that decided it.
#[derive(Debug, Clone)]
pub(crate) struct Duel {
    pub(crate) agent: usize,
    pub(crate) other: usize,
    /// Equal if no figure shows anything, or if two disagree.
    pub(crate) order: Ordering,
    /// One figure, or the two that disagree.
    pub(crate) evidence: Vec<Evidence>,
}

impl Duel {
    /// `figures` come with the one to quote first.
    fn decided_by(agent: usize, other: usize, figures: &[Evidence]) -> Self {
        let favours = |figure: &Evidence| {
            if figure.agent == agent { figure.shows } else { figure.shows.reverse() }
        };
        let showing = |order| figures.iter().find(|figure| favours(figure) == order).copied();
        let (order, evidence) = match (showing(Ordering::Greater), showing(Ordering::Less)) {
            (Some(ahead), Some(behind)) => (Ordering::Equal, vec![ahead, behind]),
            (Some(ahead), None) => (Ordering::Greater, vec![ahead]),
            (None, Some(behind)) => (Ordering::Less, vec![behind]),
            (None, None) => (Ordering::Equal, figures.first().copied().into_iter().collect()),
        };
        Self { agent, other, order, evidence }
    }
}

/// For each table, the p-value of its result against par, corrected for all the tables of the run.
pub(super) struct TableTests(Vec<Option<f64>>);

impl Results {
    pub(super) fn table_tests(&self) -> TableTests {
        let metric = self.metric();
        // The two rows of a table mirror each other, and so make one test.
        let tables = self.summary.chunk_by(|a, b| a.meeting.table == b.meeting.table);
        // The correction reaches far into the tails, where a few lopsided deals stray more often
        // than Student's t says. Half the degrees of freedom allow for that, and leave the 5% point
        // as it is.
        let p_value = |score: &Score| {
            stored_estimate(metric.read(score)?)
                .p_value(metric.par(&self.experiment), score.deals / 2 + 1)
        };
        let p_values: Vec<Option<f64>> = tables.map(|rows| p_value(&rows[0].score)).collect();
        TableTests(if p_values.len() > 1 { holm(&p_values) } else { Vec::new() })
    }

    /// Each table's test against par, if there are several.
    pub(crate) fn table_evidence(&self, rows: &[&SummaryRow]) -> Vec<Evidence> {
        let TableTests(tests) = self.table_tests();
        let test = |row: &&SummaryRow| {
            let p_holm = *tests.get(row.meeting.table)?;
            self.evidence(row.meeting, Basis::Seating { p_holm }, &row.score)
        };
        rows.iter().filter_map(test).collect()
    }

    /// A score against par.
    pub(super) fn evidence(
        &self,
        Meeting { agent, opponent, .. }: Meeting,
        basis: Basis,
        score: &Score,
    ) -> Option<Evidence> {
        let metric = self.metric();
        let estimate = metric.read(score)?;
        let shows = match basis {
            Basis::Seating { p_holm: Some(p) } if p >= ALPHA => Ordering::Equal,
            _ => estimate.side_of(metric.par(&self.experiment)),
        };
        Some(Evidence { agent, opponent, basis, metric, estimate, shows })
    }

    /// By the tables where the two met. With more than two sides, each sits alone at one of them.
    pub(super) fn head_to_head(&self, tests: &TableTests, agent: usize, other: usize) -> Duel {
        let figure = |(alone, others)| {
            let row = self.row(alone, Some(others))?;
            let p_holm = tests.0.get(row.meeting.table).copied().flatten();
            self.evidence(row.meeting, Basis::Seating { p_holm }, &row.score)
        };
        let figures: Vec<_> =
            [(agent, other), (other, agent)].into_iter().filter_map(figure).collect();
        Duel::decided_by(agent, other, &figures)
    }

    /// How far `agent` is ahead of each other candidate, against each opponent.
    pub(crate) fn leads(&self, agent: usize) -> impl Iterator<Item = Evidence> {
        let metric = self.metric();
        let rows =
            self.comparisons.iter().filter(move |row| row.agent == agent || row.other == agent);
        rows.filter_map(move |row| {
            let (over, sign) =
                if row.agent == agent { (row.other, 1.0) } else { (row.agent, -1.0) };
            let estimate = row.difference?.scaled(sign);
            let is_significant = row.p_holm.is_some_and(|p| p < ALPHA);
            let shows = if is_significant { estimate.side_of(0.0) } else { Ordering::Equal };
            let basis = Basis::Lead { over, p_holm: row.p_holm };
            Some(Evidence { agent, opponent: row.opponent, basis, metric, estimate, shows })
        })
    }

    /// By the paired differences between two candidates. The one with the smallest p-value is
    /// quoted.
    pub(super) fn side_by_side(&self, agent: usize, other: usize) -> Duel {
        let with_p = |lead: Evidence| match lead.basis {
            Basis::Lead { over, p_holm } if over == other => Some((p_holm.unwrap_or(1.0), lead)),
            _ => None,
        };
        let mut leads: Vec<(f64, Evidence)> = self.leads(agent).filter_map(with_p).collect();
        leads.sort_by(|a, b| a.0.total_cmp(&b.0));
        let figures: Vec<Evidence> = leads.into_iter().map(|(_, lead)| lead).collect();
        Duel::decided_by(agent, other, &figures)
    }
}
