//! What a reader must know beside the verdict.

use std::collections::VecDeque;

use super::{
    Results,
    evidence::Duel,
    rows::{Meeting, SummaryRow},
    verdict::FEWEST_DEALS,
};
use crate::stats::{ALPHA, Estimate, chance_of_misses, win_chance};

/// Ratings that foretell a win rate to within this are good enough. No model is exact, and a long
/// run shows even the smallest misfit to be beyond chance.
const HARMLESS_MISFIT: f64 = 0.02;

#[derive(Debug, Clone)]
pub(crate) enum Caveat {
    /// Each agent some of whose moves were made at random, with their number.
    Faults(Vec<(usize, u64)>),
    /// Each agent that had to ask again for some moves, with how often.
    Retries(Vec<(usize, u64)>),
    /// The agents that the verdict leaves out, because they see hidden cards.
    Cheats(Vec<usize>),
    /// Each agent beats the next, and the last beats the first.
    Cycle(Vec<Duel>),
    /// At `misses` of `tables` tables, the ratings foretell a win rate outside the measured
    /// interval.
    PoorFit { misses: usize, tables: usize, worst: Miss },
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Miss {
    pub(crate) meeting: Meeting,
    pub(crate) foretold: f64,
    pub(crate) measured: Estimate,
    p: f64,
}

impl Results {
    pub(crate) fn caveats(&self) -> Vec<Caveat> {
        let mut caveats: Vec<Caveat> = self.faults().into_iter().collect();
        let retries = self.by_agent(|row| [row.retries, row.opponent_retries]);
        caveats.extend(retries.map(Caveat::Retries));
        if self.deals() >= FEWEST_DEALS && !self.experiment.self_play {
            let contenders = self.contenders();
            let left_out: Vec<usize> =
                (0..self.experiment.agents.len()).filter(|at| !contenders.contains(at)).collect();
            caveats.extend((!left_out.is_empty()).then_some(Caveat::Cheats(left_out)));
            caveats.extend(self.cycles().into_iter().map(Caveat::Cycle));
            caveats.extend(self.poor_fit());
        }
        caveats
    }

    pub(crate) fn faults(&self) -> Option<Caveat> {
        self.by_agent(|row| [row.score.faults, row.opponent_faults]).map(Caveat::Faults)
    }

    /// The totals above zero, if any, of what `count` gives for a row's agent and its opponents.
    fn by_agent(&self, count: fn(&SummaryRow) -> [u64; 2]) -> Option<Vec<(usize, u64)>> {
        let mut totals = vec![0u64; self.ratings.len()];
        let mut add = |agent: usize, count| totals[agent] = totals[agent].saturating_add(count);
        for row in &self.summary {
            let [own, opponents] = count(row);
            add(row.meeting.agent, own);
            // With more than two sides, only the lone agent has a row.
            if self.experiment.game.sides() > 2
                && let Some(opponent) = row.meeting.opponent
            {
                add(opponent, opponents);
            }
        }
        let totals = totals.into_iter().enumerate().filter(|&(_, total)| total > 0);
        Some(Vec::from_iter(totals)).filter(|totals| !totals.is_empty())
    }

    /// Cycles that share no agent, the shortest first. Every other cycle runs through one of them.
    fn cycles(&self) -> Vec<Vec<Duel>> {
        if self.experiment.mixed || !self.experiment.against.is_empty() {
            return Vec::new();
        }
        let agents = self.ratings.len();
        let tests = &self.table_tests();
        let duel = |agent, other| self.head_to_head(tests, agent, other);
        let beaten =
            |agent| (0..agents).filter(|&other| duel(agent, other).order.is_gt()).collect();
        let mut beats: Vec<Vec<usize>> = (0..agents).map(beaten).collect();
        let mut cycles = Vec::new();
        while let Some(cycle) =
            (0..agents).filter_map(|start| shortest_cycle(&beats, start)).min_by_key(Vec::len)
        {
            cycle.iter().for_each(|&agent| beats[agent].clear());
            let pairs = cycle.iter().zip(cycle.iter().cycle().skip(1));
            cycles.push(pairs.map(|(&agent, &other)| duel(agent, other)).collect());
        }
        cycles
    }

    /// Some intervals miss by chance, so it takes too many misses, or one too large for so many
    /// tables.
    fn poor_fit(&self) -> Option<Caveat> {
        let mut rows: Vec<_> = self.summary.iter().collect();
        rows.dedup_by_key(|row| row.meeting.table);
        let misses = rows.iter().filter_map(|row| {
            let meeting = row.meeting;
            let measured = row.score.win_rate?;
            let lead = self.ratings[meeting.agent]?.value - self.ratings[meeting.opponent?]?.value;
            let foretold = win_chance(lead, self.experiment.game.sides() - 1);
            let p = measured.p_value(foretold, row.score.deals)?;
            measured.side_of(foretold).is_ne().then_some(Miss { meeting, foretold, measured, p })
        });
        let misses: Vec<Miss> = misses.collect();
        let is_large = |miss: &&Miss| (miss.measured.value - miss.foretold).abs() > HARMLESS_MISFIT;
        let worst = *misses.iter().filter(is_large).min_by(|a, b| a.p.total_cmp(&b.p))?;
        let tables = rows.len();
        let chance = chance_of_misses(misses.len(), tables).min(worst.p * tables as f64);
        (chance < ALPHA / 2.0).then_some(Caveat::PoorFit { misses: misses.len(), tables, worst })
    }
}

/// The shortest way from `start` back to itself, by a breadth-first search.
fn shortest_cycle(beats: &[Vec<usize>], start: usize) -> Option<Vec<usize>> {
    let mut seen = vec![false; beats.len()];
    let mut paths = VecDeque::from([vec![start]]);
    while let Some(path) = paths.pop_front() {
        for &next in &beats[*path.last()?] {
            if next == start {
                return Some(path);
            }
            if !std::mem::replace(&mut seen[next], true) {
                paths.push_back([&path[..], &[next]].concat());
            }
        }
    }
    None
}
