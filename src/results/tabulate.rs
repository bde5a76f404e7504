//! From tallies to rows.

use std::sync::Arc;

use super::{
    Metric, Results,
    rows::{
        ComparisonRow, DetailRow, MarginRow, Meeting, Score, SeatRow, SprtRow, SummaryRow,
        TimingRow,
    },
    sampled::{Sampled, independent_variance},
};
use crate::{
    arena::{Cell, Entrant, LogTally, Moments, PARTS, Progress, Tally, Timing, Totals},
    experiment::{Experiment, Schedule, Seating},
    game::Measure,
    stats::{Contest, Estimate, Floor, Ratio, holm, ratings},
};

impl Results {
    pub(crate) fn new(experiment: &Experiment, progress: &Progress) -> Self {
        let sprt = experiment.sprt.map(|bounds| SprtRow {
            bounds,
            counts: progress.pairs,
            log_likelihood_ratio: progress.pairs.log_likelihood_ratio(bounds),
            decision: progress.pairs.decision(bounds),
        });
        Self {
            sprt,
            timing: timing(experiment, &progress.timing),
            tally: Some(Arc::new(progress.tally.clone())),
            ..Self::of_tally(experiment, &Schedule::new(experiment), &progress.tally)
        }
    }

    pub(crate) fn of_log(log: &LogTally) -> Self {
        let mut results = Self::of_tally(&log.experiment, &log.schedule, &log.tally);
        if log.has_changing_field || !is_connected(&log.schedule.tables) {
            results.ratings.fill(None);
        }
        Self { is_logged: true, ..results }
    }

    fn of_tally(experiment: &Experiment, schedule: &Schedule, tally: &Tally) -> Self {
        let run = Tallied { experiment, schedule, tally, samples: &tally.samples(schedule) };
        Self {
            experiment: experiment.clone(),
            summary: run.entries().map(|entry| run.summary(entry)).collect(),
            seats: run.entries().flat_map(|entry| run.seats(entry)).collect(),
            ratings: run.ratings(),
            comparisons: run.comparisons(),
            margins: run.entries().flat_map(|entry| run.margins(entry)).collect(),
            details: run.entries().flat_map(|entry| run.details(entry)).collect(),
            sprt: None,
            timing: Vec::new(),
            tally: None,
            is_logged: false,
        }
    }

    /// One for each row of the summary.
    pub(super) fn sampled(&self, metric: Metric) -> Option<Vec<Sampled<'_>>> {
        let tally = self.tally.as_deref()?;
        let schedule = Schedule::new(&self.experiment);
        let samples = tally.samples(&schedule);
        let rows = schedule.tables.iter().flat_map(|it| (it.first_entrant..).take(it.reported));
        Some(rows.map(|entrant| Sampled::new(tally, &samples, entrant, metric)).collect())
    }
}

/// Whether a chain of meetings leads from each agent to each other, as ratings need.
fn is_connected(tables: &[Seating]) -> bool {
    let mut reached = tables[0].entrants.clone();
    let mut apart: Vec<&Seating> = tables.iter().collect();
    let joins = |table: &Seating, reached: &[usize]| {
        table.entrants.iter().any(|agent| reached.contains(agent))
    };
    while let Some(at) = apart.iter().position(|table| joins(table, &reached)) {
        reached.extend(&apart.swap_remove(at).entrants);
    }
    apart.is_empty()
}

#[derive(Clone, Copy)]
struct Tallied<'a> {
    experiment: &'a Experiment,
    schedule: &'a Schedule,
    tally: &'a Tally,
    /// Independent samples, each with the totals of every entrant.
    samples: &'a [Vec<Totals>],
}

/// An entrant that gets a row.
#[derive(Clone, Copy)]
struct Entry<'a> {
    meeting: Meeting,
    /// Its place among the entrants of all tables.
    index: usize,
    entrant: &'a Entrant,
}

fn quotient(amount: f64, count: f64) -> Option<f64> {
    Some(amount / count).filter(|quotient| quotient.is_finite())
}

impl<'a> Tallied<'a> {
    fn entries(self) -> impl Iterator<Item = Entry<'a>> {
        self.schedule.tables.iter().enumerate().flat_map(move |(number, table)| {
            (0..table.reported).map(move |at| {
                let opponent =
                    (!self.experiment.mixed).then(|| table.entrants[table.entrants.len() - 1 - at]);
                let index = table.first_entrant + at;
                let meeting = Meeting { table: number, agent: table.entrants[at], opponent };
                Entry { meeting, index, entrant: &self.tally.entrants[index] }
            })
        })
    }

    /// A tally's lead is the margin times this.
    fn other_sides(self) -> f64 {
        (self.experiment.game.sides() - 1) as f64
    }

    /// `sides` are the parts of `cell`, if the luck of one may cancel that of another.
    fn score(self, cell: &Cell, sides: &[Cell], aivat: Option<&Ratio>) -> Score {
        let means = &cell.means;
        let played = cell.means.points.chances();
        let estimate = |figure: fn(&Moments) -> &Ratio| {
            figure(means)
                .estimate(Floor::of_points(independent_variance(sides, figure), played as f64))
        };
        let measure = |measure: &Measure| {
            let chances = measure.per.map_or(played, |per| cell.counters[per]);
            (measure.name.clone(), quotient(cell.counters[measure.counter] as f64, chances as f64))
        };
        let measures = self.schedule.measures.iter().filter(|measure| measure.detail.is_none());
        Score {
            played,
            deals: means.points.deals(),
            wins: cell.wins,
            draws: cell.draws,
            faults: cell.faults,
            win_rate: means.half_wins.rate(2.0),
            points: estimate(|means| &means.points),
            margin: estimate(|means| &means.lead).map(|lead| lead.scaled(1.0 / self.other_sides())),
            aivat_margin: aivat
                .and_then(|sums| sums.estimate(Floor::default()))
                .map(|parts| parts.scaled(1.0 / PARTS)),
            measures: measures.map(measure).collect(),
        }
    }

    /// An entrant's luck-free sums from one side, or from both.
    fn aivat(self, entrant: usize, side: Option<usize>) -> Option<&'a Ratio> {
        Some(&self.tally.aivat.as_ref()?.entrants[entrant][side.unwrap_or(2)])
    }

    fn summary(self, Entry { meeting, entrant, index }: Entry) -> SummaryRow {
        let table = &self.schedule.tables[meeting.table];
        let cell = entrant.overall();
        let everyone = &self.tally.entrants[table.first_entrant..][..table.entrants.len()];
        let of_others = |count: fn(&Cell) -> u64| {
            everyone.iter().flat_map(|entrant| &entrant.seats).map(count).sum::<u64>()
                - count(&cell)
        };
        // In self-play the sides' margins cancel by definition, and there is no rare exception to
        // allow for.
        let sides: &[Cell] = if self.experiment.self_play { &[] } else { &entrant.seats };
        SummaryRow {
            meeting,
            score: self.score(&cell, sides, self.aivat(index, None)),
            pairing_gain: self.pairing_gain(entrant, &cell),
            opponent_faults: of_others(|cell| cell.faults),
            retries: cell.retries,
            opponent_retries: of_others(|cell| cell.retries),
        }
    }

    fn pairing_gain(self, entrant: &Entrant, cell: &Cell) -> Option<f64> {
        let played = cell.means.points.chances();
        let (counts, paired) = match Metric::of(self.experiment) {
            Metric::Margin | Metric::AivatMargin => (entrant.leads(), cell.means.lead.variance()?),
            Metric::WinRate => (
                vec![(2, cell.wins), (1, cell.draws), (0, played - cell.wins - cell.draws)],
                cell.means.half_wins.variance()?,
            ),
        };
        let mean_of = |term: &dyn Fn(f64) -> f64| {
            counts.iter().map(|&(value, count)| term(value as f64) * count as f64).sum::<f64>()
                / played as f64
        };
        let mean = mean_of(&|value| value);
        quotient(mean_of(&|value| (value - mean) * (value - mean)) / (played - 1) as f64, paired)
    }

    fn seats(self, Entry { meeting, entrant, index }: Entry<'a>) -> impl Iterator<Item = SeatRow> {
        entrant.seats.iter().enumerate().map(move |(side, cell)| SeatRow {
            meeting,
            side,
            score: self.score(cell, &[], self.aivat(index, Some(side))),
        })
    }

    fn margins(self, Entry { meeting, entrant, .. }: Entry<'a>) -> impl Iterator<Item = MarginRow> {
        let others = self.other_sides();
        let row = move |(lead, count)| MarginRow { meeting, margin: lead as f64 / others, count };
        entrant.leads().into_iter().map(row)
    }

    fn details(self, Entry { meeting, entrant, .. }: Entry<'a>) -> impl Iterator<Item = DetailRow> {
        let details = self.schedule.measures.iter().filter_map(|measure| measure.detail);
        details.zip(&entrant.details).map(move |(detail, ratio)| DetailRow {
            meeting,
            detail,
            cases: ratio.chances(),
            value: ratio.estimate(Floor::default()),
        })
    }

    /// `None` until everyone at the table has played.
    fn contest(self, table: &Seating) -> Option<Contest> {
        let indices = table.first_entrant..table.first_entrant + table.entrants.len();
        let games = |index: usize| self.samples.iter().map(|sample| sample[index].played).sum();
        let played: Vec<u64> = indices.clone().map(games).collect();
        let all = played.iter().sum::<u64>() as f64;
        let wins = |sample: &Vec<Totals>| {
            sample[indices.clone()].iter().map(|own| own.half_wins as f64 / 2.0).collect()
        };
        let shares = played.iter().map(|&played| played as f64 / all);
        (!played.contains(&0)).then(|| Contest {
            agents: table.entrants.iter().copied().zip(shares).collect(),
            wins: self.samples.iter().map(wins).collect(),
        })
    }

    fn ratings(self) -> Vec<Option<Estimate>> {
        let agents = self.experiment.entrants();
        let contests: Option<Vec<Contest>> =
            self.schedule.tables.iter().map(|table| self.contest(table)).collect();
        let fitted = contests
            .filter(|_| !self.experiment.self_play)
            .and_then(|contests| ratings(agents, &contests));
        (0..agents).map(|agent| Some(fitted.as_ref()?[agent])).collect()
    }

    fn comparisons(self) -> Vec<ComparisonRow> {
        if !self.experiment.mixed && self.experiment.against.is_empty() {
            return Vec::new();
        }
        let candidates =
            self.entries().filter(|entry| entry.meeting.agent < self.experiment.agents.len());
        let metric = Metric::of(self.experiment);
        let sampled = |entry: Entry| Sampled::new(self.tally, self.samples, entry.index, metric);
        let candidates: Vec<_> = candidates.map(|entry| (entry, sampled(entry))).collect();
        let mut rows = Vec::new();
        let mut p_values = Vec::new();
        for (at, (first, first_shares)) in candidates.iter().enumerate() {
            let Meeting { agent, opponent, .. } = first.meeting;
            let rivals =
                candidates[at + 1..].iter().filter(|own| own.0.meeting.opponent == opponent);
            for (second, second_shares) in rivals {
                let (difference, p) = first_shares.less(second_shares);
                p_values.push(p);
                let other = second.meeting.agent;
                rows.push(ComparisonRow { agent, other, opponent, difference, p_holm: None });
            }
        }
        rows.iter_mut().zip(holm(&p_values)).for_each(|(row, p_holm)| row.p_holm = p_holm);
        rows
    }
}

fn timing(experiment: &Experiment, timing: &Timing) -> Vec<TimingRow> {
    let rows = timing.clocks.iter().zip(experiment.everyone()).map(|(clock, agent)| TimingRow {
        decisions: clock.decisions,
        wall_per_decision: quotient(1e6 * clock.seconds, clock.decisions as f64),
        wall_per_choice: quotient(1e6 * clock.choice_seconds, clock.choices as f64),
        cpu_per_decision: quotient(1e6 * clock.cpu_seconds, clock.cpu_decisions as f64)
            .filter(|_| agent.command.is_none()),
        run_seconds: timing.seconds,
        run_hands: timing.hands,
        run_moves: timing.moves,
    });
    rows.collect()
}
