//! Results as exact integer sums, which merge in any order to the same digits.

use serde::{Deserialize, Deserializer, Serialize};

use super::aivat::AivatTally;
use crate::{
    experiment::{BLOCKS, Lineup, Schedule, Seating},
    game::{MAX_SEATS, Points},
    stats::Ratio,
};

/// How one game, or single hand, ended.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Outcome {
    #[serde(deserialize_with = "by_seat")]
    pub(super) points: Points,
    #[serde(deserialize_with = "by_seat")]
    pub(super) faults: [u32; MAX_SEATS],
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(super) retries: [u32; MAX_SEATS],
    /// The game's own counters, seat after seat.
    pub(super) counters: Vec<u32>,
    /// Seat 0's margin without its luck.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) aivat: Option<i32>,
}

fn is_zero<T: Default + PartialEq>(counts: &T) -> bool {
    *counts == T::default()
}

/// Reads a list for any number of seats.
fn by_seat<'de, D: Deserializer<'de>, T: Deserialize<'de> + Copy + Default>(
    list: D,
) -> Result<[T; MAX_SEATS], D::Error> {
    let list = Vec::<T>::deserialize(list)?;
    Ok(std::array::from_fn(|seat| list.get(seat).copied().unwrap_or_default()))
}

impl Outcome {
    /// For each seat: 2 for the most points alone, 1 for sharing them, else 0.
    #[inline(always)]
    pub(super) fn half_wins(&self, seats: usize) -> [u32; MAX_SEATS] {
        let points = &self.points[..seats];
        let best = points.iter().copied().max().unwrap_or(0);
        let alone = points.iter().filter(|&&points| points == best).count() == 1;
        self.points.map(|points| u32::from(points == best) << u32::from(alone))
    }
}

/// One entrant's totals over some deals.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "(u64, i64, i64, i64)", into = "(u64, i64, i64, i64)")]
pub(crate) struct Totals {
    pub(crate) played: u64,
    pub(crate) half_wins: i64,
    pub(crate) points: i64,
    /// The margin times the number of other sides, which makes it whole.
    pub(crate) lead: i64,
}

impl Totals {
    #[inline(always)]
    fn merge(&mut self, other: &Self) {
        self.played += other.played;
        self.half_wins += other.half_wins;
        self.points += other.points;
        self.lead += other.lead;
    }
}

impl From<(u64, i64, i64, i64)> for Totals {
    fn from((played, half_wins, points, lead): (u64, i64, i64, i64)) -> Self {
        Self { played, half_wins, points, lead }
    }
}

impl From<Totals> for (u64, i64, i64, i64) {
    fn from(totals: Totals) -> Self {
        (totals.played, totals.half_wins, totals.points, totals.lead)
    }
}

/// The sums and sums of squares, over deals, of each figure of [`Totals`].
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Moments {
    pub(crate) half_wins: Ratio,
    pub(crate) points: Ratio,
    pub(crate) lead: Ratio,
}

impl Moments {
    #[inline(always)]
    fn add(&mut self, deal: &Totals) {
        self.half_wins.add(deal.half_wins, deal.played);
        self.points.add(deal.points, deal.played);
        self.lead.add(deal.lead, deal.played);
    }

    fn merge(&mut self, other: &Self) {
        self.half_wins.merge(&other.half_wins);
        self.points.merge(&other.points);
        self.lead.merge(&other.lead);
    }
}

/// One entrant's results in one seat, or in all.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Cell {
    pub(crate) means: Moments,
    pub(crate) wins: u64,
    pub(crate) draws: u64,
    pub(crate) faults: u64,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) retries: u64,
    pub(crate) counters: Vec<u64>,
}

impl Cell {
    fn merge(&mut self, other: &Self) {
        self.means.merge(&other.means);
        self.wins += other.wins;
        self.draws += other.draws;
        self.faults += other.faults;
        self.retries += other.retries;
        merge_lists(&mut self.counters, &other.counters, |sum, count| *sum += count);
    }
}

fn merge_lists<T: Default + Clone>(sums: &mut Vec<T>, others: &[T], merge: impl Fn(&mut T, &T)) {
    sums.resize(sums.len().max(others.len()), T::default());
    sums.iter_mut().zip(others).for_each(|(sum, other)| merge(sum, other));
}

/// One agent at one table.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Entrant {
    pub(crate) seats: Vec<Cell>,
    /// Not the sum over the seats, since a deal is one sample in all of them together.
    means: Moments,
    /// How often each lead came up, in the order 0, −1, 1, −2, 2…
    leads: Vec<u64>,
    /// One for each of the game's measures that is a detail.
    pub(crate) details: Vec<Ratio>,
}

impl Entrant {
    pub(crate) fn overall(&self) -> Cell {
        let mut all = Cell::default();
        self.seats.iter().for_each(|cell| all.merge(cell));
        Cell { means: self.means, ..all }
    }

    /// Each lead that came up, in rising order, with how often.
    pub(crate) fn leads(&self) -> Vec<(i64, u64)> {
        let lead = |index: i64| (index >> 1) ^ -(index & 1);
        let counts = (0..).map(lead).zip(self.leads.iter().copied());
        let mut leads: Vec<_> = counts.filter(|&(_, count)| count > 0).collect();
        leads.sort_unstable();
        leads
    }

    #[inline(always)]
    fn count_lead(&mut self, lead: i64) {
        let index = ((lead << 1) ^ (lead >> 63)) as usize;
        if index >= self.leads.len() {
            self.leads.resize(index + 1, 0);
        }
        self.leads[index] += 1;
    }
}

/// The games that some entrants played with each other on one deal.
pub(super) struct Sample<'a, S, P> {
    pub(super) block: usize,
    pub(super) seats: usize,
    pub(super) outcomes: &'a [Outcome],
    /// Which of the entrants is in each seat of a game.
    pub(super) seating: S,
    pub(super) entrants: usize,
    /// Where one of them stands among the entrants of all tables.
    pub(super) place: P,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Tally {
    /// Of all tables, in order.
    pub(crate) entrants: Vec<Entrant>,
    /// For each block, a total for each entrant, or nothing until one of its deals is played.
    pub(crate) blocks: Vec<Vec<Totals>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) aivat: Option<AivatTally>,
}

impl Tally {
    pub(crate) fn new(schedule: &Schedule) -> Self {
        let cell = Cell { counters: vec![0; schedule.counters], ..Cell::default() };
        let details = schedule.details().map(|_| Ratio::default()).collect();
        let entrant = Entrant { seats: vec![cell; schedule.seats], details, ..Entrant::default() };
        let aivat = schedule.aivat.then(|| AivatTally::new(schedule));
        let entrants = vec![entrant; schedule.entrants()];
        Self { entrants, blocks: vec![Vec::new(); BLOCKS], aivat }
    }

    /// Whether a tally that was read from a file has the shape that this schedule needs.
    pub(crate) fn fits(&self, schedule: &Schedule) -> bool {
        let shape = |entrant: &Entrant| {
            let counters: Vec<_> = entrant.seats.iter().map(|cell| cell.counters.len()).collect();
            (entrant.details.len(), counters)
        };
        let empty = Self::new(schedule);
        self.entrants.iter().map(shape).eq(empty.entrants.iter().map(shape))
            && self.aivat.as_ref().map(AivatTally::shape)
                == empty.aivat.as_ref().map(AivatTally::shape)
            && self.blocks.len() == BLOCKS
            && self.blocks.iter().all(|row| row.is_empty() || row.len() == self.entrants.len())
    }

    /// Adds one deal at one table: an outcome for each rotation, and so for each seat.
    #[inline(always)]
    pub(super) fn record(
        &mut self,
        schedule: &Schedule,
        table: &Seating,
        deal: u64,
        outcomes: &[Outcome],
    ) {
        if let Some(aivat) = &mut self.aivat {
            let margins = outcomes.iter().map(|outcome| outcome.aivat.unwrap_or_default());
            aivat.record(table, deal, margins);
        }
        let seats = outcomes.len();
        let sample = Sample {
            block: deal as usize % BLOCKS,
            seats,
            outcomes,
            seating: |rotation| table.seating(deal, rotation, seats),
            entrants: table.entrants.len(),
            place: |at| table.first_entrant + at,
        };
        self.add(schedule, &sample);
    }

    #[inline(always)]
    pub(super) fn add(
        &mut self,
        schedule: &Schedule,
        sample: &Sample<'_, impl Fn(usize) -> Lineup, impl Fn(usize) -> usize>,
    ) {
        let Sample { seats, outcomes, .. } = *sample;
        let row = &mut self.blocks[sample.block];
        if row.is_empty() {
            row.resize(self.entrants.len(), Totals::default());
        }
        // Two sides are the usual case, and the quickest games have them.
        let by_seat: &mut [Totals] = if seats == 2 {
            &mut [Totals::default(); 4]
        } else {
            &mut [Totals::default(); MAX_SEATS * MAX_SEATS]
        };
        for (number, outcome) in outcomes.iter().enumerate() {
            let seating = (sample.seating)(number);
            let half_wins = outcome.half_wins(seats);
            let total: i32 = outcome.points[..seats].iter().sum();
            for seat in 0..seats {
                let at = usize::from(seating[seat]);
                let points = i64::from(outcome.points[seat]);
                let lead = points * seats as i64 - i64::from(total);
                let game = Totals { played: 1, half_wins: half_wins[seat].into(), points, lead };
                by_seat[at * seats + seat].merge(&game);

                let entrant = &mut self.entrants[(sample.place)(at)];
                entrant.count_lead(lead);
                let cell = &mut entrant.seats[seat];
                cell.wins += u64::from(half_wins[seat] / 2);
                cell.draws += u64::from(half_wins[seat] % 2);
                cell.faults += u64::from(outcome.faults[seat]);
                cell.retries += u64::from(outcome.retries[seat]);
                let counts = &outcome.counters[seat * schedule.counters..];
                for (sum, &count) in cell.counters.iter_mut().zip(counts) {
                    *sum += u64::from(count);
                }
            }
        }
        for (at, by_seat) in by_seat.chunks_exact(seats).take(sample.entrants).enumerate() {
            let entrant = &mut self.entrants[(sample.place)(at)];
            let mut whole = Totals::default();
            for (cell, totals) in entrant.seats.iter_mut().zip(by_seat) {
                if totals.played > 0 {
                    cell.means.add(totals);
                }
                whole.merge(totals);
            }
            entrant.means.add(&whole);
            row[(sample.place)(at)].merge(&whole);
            if !entrant.details.is_empty() {
                record_details(&mut entrant.details, schedule, &sample.seating, at, outcomes);
            }
        }
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        for (entrant, other) in self.entrants.iter_mut().zip(&other.entrants) {
            merge_lists(&mut entrant.seats, &other.seats, Cell::merge);
            entrant.means.merge(&other.means);
            merge_lists(&mut entrant.leads, &other.leads, |sum, count| *sum += count);
            merge_lists(&mut entrant.details, &other.details, Ratio::merge);
        }
        for (row, other) in self.blocks.iter_mut().zip(&other.blocks) {
            merge_lists(row, other, Totals::merge);
        }
        if let Some((own, other)) = self.aivat.as_mut().zip(other.aivat.as_ref()) {
            own.merge(other);
        }
    }

    /// Independent samples for a jackknife, each with a total for every entrant.
    pub(crate) fn samples(&self, schedule: &Schedule) -> Vec<Vec<Totals>> {
        let sum = |rows: &[Vec<Totals>]| {
            let mut sums = Vec::new();
            rows.iter().for_each(|row| merge_lists(&mut sums, row, Totals::merge));
            sums
        };
        let samples = self.blocks.chunks(schedule.blocks_per_sample()).map(sum);
        samples.filter(|sums| !sums.is_empty()).collect()
    }

    /// Roughly the memory that it takes.
    pub(super) fn bytes(&self) -> usize {
        let entrant = |entrant: &Entrant| {
            size_of_val(&entrant.leads[..]) + 2 * size_of_val(&entrant.seats[..])
        };
        let blocks = self.blocks.iter().map(|row| size_of_val(&row[..]));
        self.entrants.iter().map(entrant).chain(blocks).sum()
    }
}

fn record_details(
    details: &mut [Ratio],
    schedule: &Schedule,
    seating: &dyn Fn(usize) -> Lineup,
    at: usize,
    outcomes: &[Outcome],
) {
    let mut sums = vec![0; schedule.counters];
    let mut played = 0;
    for (number, outcome) in outcomes.iter().enumerate() {
        let by_seat = outcome.counters.chunks(schedule.counters).zip(seating(number));
        for (counters, _) in by_seat.filter(|&(_, seated)| usize::from(seated) == at) {
            sums.iter_mut().zip(counters).for_each(|(sum, &count)| *sum += u64::from(count));
            played += 1;
        }
    }
    for (ratio, measure) in details.iter_mut().zip(schedule.details()) {
        ratio.add(sums[measure.counter] as i64, measure.per.map_or(played, |per| sums[per]));
    }
}
