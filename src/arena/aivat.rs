//! Margins with the luck taken out, as exact integer sums.

use serde::{Deserialize, Serialize};

use crate::{
    experiment::{BLOCKS, Schedule, Seating},
    stats::Ratio,
};

/// A margin is stored as a whole number of these parts of a point.
pub(crate) const PARTS: f64 = 1024.0;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct AivatTally {
    /// For each entrant: from seat 0, from seat 1, and from both.
    pub(crate) entrants: Vec<[Ratio; 3]>,
    /// For each entrant, its total in each block.
    pub(crate) blocks: Vec<Vec<i64>>,
}

impl AivatTally {
    pub(super) fn new(schedule: &Schedule) -> Self {
        let entrants = schedule.entrants();
        Self {
            entrants: vec![Default::default(); entrants],
            blocks: vec![vec![0; BLOCKS]; entrants],
        }
    }

    pub(super) fn shape(&self) -> (usize, Vec<usize>) {
        (self.entrants.len(), self.blocks.iter().map(Vec::len).collect())
    }

    /// Adds one deal at one table, with seat 0's margin in each rotation.
    #[inline(never)]
    pub(super) fn record(
        &mut self,
        table: &Seating,
        deal: u64,
        margins: impl Iterator<Item = i32>,
    ) {
        let mut samples = [[(0, 0); 3]; 2];
        for (rotation, first) in margins.enumerate() {
            let seating = table.seating(deal, rotation, 2);
            for (seat, margin) in [first, -first].into_iter().enumerate() {
                for part in [seat, 2] {
                    let (total, hands) = &mut samples[usize::from(seating[seat])][part];
                    *total += i64::from(margin);
                    *hands += 1;
                }
            }
        }
        for (entrant, samples) in (table.first_entrant..).zip(&samples[..table.entrants.len()]) {
            for (sums, &(total, hands)) in self.entrants[entrant].iter_mut().zip(samples) {
                sums.add(total, hands);
            }
            self.blocks[entrant][deal as usize % BLOCKS] += samples[2].0;
        }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        let sums = self.entrants.as_flattened_mut().iter_mut();
        sums.zip(other.entrants.as_flattened()).for_each(|(sums, other)| sums.merge(other));
        let totals = self.blocks.iter_mut().flatten();
        totals.zip(other.blocks.iter().flatten()).for_each(|(sum, other)| *sum += other);
    }
}
