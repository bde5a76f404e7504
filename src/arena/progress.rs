//! Everything that the games played so far have added up to.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    Plan, Tally, Text, Timing,
    batch::{Batch, EarlyGame, Played},
    tally::Outcome,
};
use crate::{
    experiment::{Experiment, Schedule},
    stats::Pentanomial,
};

/// The state of a run after its first `games` games, which is all that going on needs.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Progress {
    pub(crate) games: u64,
    /// The last games, whose deal not every table has played. They wait outside the tally, so that
    /// standings compare agents on the same deals. Version 0.1.0 kept only one table's here.
    pending: Vec<Outcome>,
    /// Later games, by number, which ended out of turn.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) early: BTreeMap<u64, EarlyGame>,
    pub(crate) tally: Tally,
    /// The first agent's deals, in a sequential test.
    pub(crate) pairs: Pentanomial,
    decided: bool,
    pub(crate) timing: Timing,
}

impl Progress {
    pub(crate) fn new(experiment: &Experiment, schedule: &Schedule) -> Self {
        Self {
            games: 0,
            pending: Vec::new(),
            early: BTreeMap::new(),
            tally: Tally::new(schedule),
            pairs: Pentanomial::default(),
            decided: false,
            timing: Timing::new(experiment.everyone().count()),
        }
    }

    /// Whether progress that was read from a file has the shape that this experiment needs.
    pub(crate) fn fits(&self, experiment: &Experiment) -> bool {
        let schedule = &Schedule::new(experiment);
        let counters = schedule.counters * schedule.seats;
        self.tally.fits(schedule)
            && self.timing.clocks.len() == experiment.everyone().count()
            && self.pending.len() as u64 <= self.games % schedule.games_per_deal()
            && (self.games - self.pending.len() as u64).is_multiple_of(schedule.seats as u64)
            && self.pending.iter().all(|outcome| outcome.counters.len() == counters)
            && self.early.values().all(|game| game.outcome.counters.len() == counters)
    }

    pub(crate) fn has_early_games(&self) -> bool {
        !self.early.is_empty()
    }

    pub(crate) fn forget_early_games(&mut self) {
        self.early.clear();
    }

    pub(crate) fn is_complete(&self, plan: &Plan) -> bool {
        self.decided || self.games >= plan.games()
    }

    /// Adds another shard, which is complete.
    pub(crate) fn merge(&mut self, other: &Self) {
        self.games += other.games;
        self.tally.merge(&other.tally);
        self.timing.merge(&other.timing);
    }

    /// Takes in the next games, and returns their text. A sequential test may stop short of their
    /// end.
    pub(super) fn absorb(&mut self, plan: &Plan, batch: Batch) -> Text {
        let Batch { games, played, mut text, timing } = batch;
        self.timing.merge(&timing);
        match played {
            Played::Tallied(tally) => {
                self.tally.merge(&tally);
                self.games += games;
            }
            Played::Loose(outcomes) => {
                for (outcome, [rows, log]) in outcomes {
                    self.absorb_game(plan, outcome);
                    if self.decided {
                        text.rows.truncate(rows);
                        text.log.truncate(log);
                        break;
                    }
                }
            }
        }
        text
    }

    fn absorb_game(&mut self, plan: &Plan, outcome: Outcome) {
        let schedule = &plan.schedule;
        self.games += 1;
        self.pending.push(outcome);
        if !self.games.is_multiple_of(schedule.games_per_deal()) {
            return;
        }
        let (index, first_table, _) = schedule.locate(self.games - self.pending.len() as u64);
        let tables = schedule.tables[first_table..].iter();
        for (table, outcomes) in tables.zip(self.pending.chunks(schedule.seats)) {
            self.tally.record(schedule, table, plan.deals.get(index), outcomes);
        }
        if let Some(bounds) = plan.experiment.sprt {
            // The first agent's seat is the number of the rotation.
            let by_seat = self.pending.iter().enumerate();
            let half_wins = by_seat.map(|(seat, outcome)| outcome.half_wins(schedule.seats)[seat]);
            self.pairs.0[half_wins.sum::<u32>() as usize] += 1;
            self.decided = self.pairs.decision(bounds).is_some();
        }
        self.pending.clear();
    }
}
