//! From tallies to the CSV files.

use super::{Metric, Sheet, sheet::Record};
use crate::{
    arena::{Block, Cell, Entrant, Progress},
    experiment::{Experiment, Schedule, Table},
    rules::Measure,
    stats::{Contest, Decision, Share, holm, paired_difference, ratings},
};

pub(super) const SUMMARY: &str = "summary.csv";
pub(super) const SEATS: &str = "seats.csv";
pub(super) const RATINGS: &str = "ratings.csv";
pub(super) const COMPARISONS: &str = "comparisons.csv";
pub(super) const MARGINS: &str = "margins.csv";
pub(super) const DETAILS: &str = "details.csv";
const AGENTS: &str = "agents.csv";
pub(super) const SPRT: &str = "sprt.csv";
pub(crate) const TIMING: &str = "timing.csv";

/// The opponent of everyone at a mixed table.
pub(super) const FIELD: &str = "field";
pub(super) const DIFFERENCE: [&str; 3] = ["difference", "low", "high"];

/// The sheets that a run of this experiment writes.
pub(crate) fn sheet_names(experiment: &Experiment) -> Vec<&'static str> {
    let mut names = vec![SUMMARY, SEATS, RATINGS, MARGINS, AGENTS, TIMING];
    names.extend((experiment.mixed || !experiment.against.is_empty()).then_some(COMPARISONS));
    names.extend(Schedule::new(experiment).measures.iter().any(|measure| measure.detail).then_some(DETAILS));
    names.extend(experiment.sprt.map(|_| SPRT));
    names
}

pub(super) fn make(name: &str, experiment: &Experiment, schedule: &Schedule, progress: &Progress) -> Sheet {
    let run = Run { experiment, schedule, progress };
    match name {
        SUMMARY => run.summary(),
        SEATS => run.seats(),
        RATINGS => run.ratings(),
        COMPARISONS => run.comparisons(),
        MARGINS => run.margins(),
        DETAILS => run.details(),
        AGENTS => run.agents(),
        SPRT => run.sprt(),
        _ => run.timing(),
    }
}

#[derive(Clone, Copy)]
struct Run<'a> {
    experiment: &'a Experiment,
    schedule: &'a Schedule,
    progress: &'a Progress,
}

/// An agent at a table where it gets a row.
#[derive(Clone, Copy)]
struct Meeting<'a> {
    table: usize,
    agent: usize,
    /// `None` at a mixed table.
    opponent: Option<usize>,
    /// Its place among the entrants of all tables.
    index: usize,
    entrant: &'a Entrant,
}

impl<'a> Run<'a> {
    fn meetings(self) -> impl Iterator<Item = Meeting<'a>> {
        self.schedule.tables.iter().enumerate().flat_map(move |(number, table)| {
            (0..table.reported).map(move |at| Meeting {
                table: number,
                agent: table.entrants[at],
                opponent: (!self.experiment.mixed).then(|| table.entrants[table.entrants.len() - 1 - at]),
                index: table.first_entrant + at,
                entrant: &self.progress.tally.entrants[table.first_entrant + at],
            })
        })
    }

    fn label(self, agent: Option<usize>) -> &'a str {
        agent.map_or(FIELD, |agent| &self.experiment.agent(agent).label)
    }

    /// The `cheating` column: which of the agents in a row cheat, by the names of their columns.
    fn mark(self, record: Record, agents: &[(&str, Option<usize>)]) -> Record {
        let cheats = |agent: Option<usize>, column: &str| match agent {
            Some(agent) => self.experiment.agent(agent).cheats(),
            None => column == "opponent" && self.experiment.everyone().any(|agent| agent.cheats()),
        };
        let columns: Vec<&str> =
            agents.iter().filter(|&&(column, agent)| cheats(agent, column)).map(|&(column, _)| column).collect();
        record.cell("cheating", columns.join(" "))
    }

    fn begin(self, meeting: Meeting) -> Record {
        let record = Record::default().cell("table", meeting.table);
        record.cell("agent", self.label(Some(meeting.agent))).cell("opponent", self.label(meeting.opponent))
    }

    fn end(self, record: Record, meeting: Meeting) -> Record {
        self.mark(record, &[("agent", Some(meeting.agent)), ("opponent", meeting.opponent)])
    }

    fn other_seats(self) -> f64 {
        (self.schedule.seats - 1) as f64
    }

    fn figures(self, record: Record, cell: &Cell) -> Record {
        let (means, played) = (&cell.means, cell.means.points.chances());
        let record = record
            .cell("unit", self.experiment.size.unit().name())
            .cell("played", played)
            .cell("deals", means.points.deals())
            .cell("wins", cell.wins)
            .cell("draws", cell.draws)
            .cell("faults", cell.faults)
            .estimate("win_rate", means.half_wins.rate(2.0))
            .cell("par", Metric::WinRate.par(self.experiment))
            .estimate("points", means.points.estimate())
            .estimate("margin", means.lead.estimate().map(|lead| lead.scaled(1.0 / self.other_seats())));
        let add = |record: Record, measure: &Measure| {
            let chances = measure.per.map_or(played, |per| cell.counters[per]);
            record.real(&measure.name, Some(cell.counters[measure.counter] as f64 / chances as f64))
        };
        self.schedule.measures.iter().filter(|measure| !measure.detail).fold(record, add)
    }

    fn summary(self) -> Sheet {
        let row = |meeting: Meeting| {
            let cell = meeting.entrant.overall();
            let record = self
                .figures(self.begin(meeting), &cell)
                .real("pairing_gain", self.pairing_gain(meeting.entrant, &cell));
            self.end(record.cell("opponent_faults", self.faults_at(meeting.table) - cell.faults), meeting)
        };
        self.meetings().map(row).collect()
    }

    fn faults_at(self, table: usize) -> u64 {
        let table = &self.schedule.tables[table];
        let entrants = &self.progress.tally.entrants[table.first_entrant..][..table.entrants.len()];
        entrants.iter().flat_map(|entrant| &entrant.seats).map(|cell| cell.faults).sum()
    }

    /// How many times as many games on fresh deals the same precision would take.
    fn pairing_gain(self, entrant: &Entrant, cell: &Cell) -> Option<f64> {
        let played = cell.means.points.chances();
        let (counts, paired) = match Metric::of(self.experiment) {
            Metric::Margin => (entrant.leads(), cell.means.lead.variance()?),
            Metric::WinRate => (
                vec![(2, cell.wins), (1, cell.draws), (0, played - cell.wins - cell.draws)],
                cell.means.half_wins.variance()?,
            ),
        };
        let mean_of = |term: &dyn Fn(f64) -> f64| {
            counts.iter().map(|&(value, count)| term(value as f64) * count as f64).sum::<f64>() / played as f64
        };
        let mean = mean_of(&|value| value);
        Some(mean_of(&|value| (value - mean) * (value - mean)) / (played - 1) as f64 / paired)
    }

    fn seats(self) -> Sheet {
        let rows = |meeting: Meeting<'a>| {
            let row = move |(seat, cell)| self.end(self.figures(self.begin(meeting).cell("seat", seat), cell), meeting);
            meeting.entrant.seats.iter().enumerate().map(row)
        };
        self.meetings().flat_map(rows).collect()
    }

    fn margins(self) -> Sheet {
        let rows = |meeting: Meeting<'a>| {
            let row = move |(lead, count): (i64, u64)| {
                self.begin(meeting).cell("margin", lead as f64 / self.other_seats()).cell("count", count)
            };
            meeting.entrant.leads().into_iter().map(move |lead| self.end(row(lead), meeting))
        };
        self.meetings().flat_map(rows).collect()
    }

    fn details(self) -> Sheet {
        let rows = |meeting: Meeting<'a>| {
            let measures = self.schedule.measures.iter().filter(|measure| measure.detail);
            measures.zip(&meeting.entrant.details).map(move |(measure, ratio)| {
                let record = self.begin(meeting).cell("measure", &measure.name).cell("cases", ratio.chances());
                self.end(record.estimate_as(["value", "low", "high"], ratio.estimate()), meeting)
            })
        };
        self.meetings().flat_map(rows).collect()
    }

    fn contest(table: &Table, samples: &[Vec<Block>]) -> Contest {
        let indices = table.first_entrant..table.first_entrant + table.entrants.len();
        let played: Vec<u64> = indices.clone().map(|index| samples.iter().map(|row| row[index].played).sum()).collect();
        let all = played.iter().sum::<u64>() as f64;
        Contest {
            agents: table.entrants.iter().zip(played).map(|(&agent, played)| (agent, played as f64 / all)).collect(),
            wins: samples
                .iter()
                .map(|row| row[indices.clone()].iter().map(|block| block.half_wins as f64 / 2.0).collect())
                .collect(),
        }
    }

    fn ratings(self) -> Sheet {
        let agents = self.experiment.everyone().count();
        let all_met = !self.experiment.self_play && self.progress.games >= self.schedule.games_per_deal();
        let samples = self.progress.tally.samples(self.schedule);
        let contests = || self.schedule.tables.iter().map(|table| Self::contest(table, &samples)).collect::<Vec<_>>();
        let fitted = if all_met { ratings(agents, &contests()) } else { None };
        let row = |agent: usize| {
            let record = Record::default()
                .cell("agent", self.label(Some(agent)))
                .estimate("elo", fitted.as_ref().map(|all| all[agent]));
            self.mark(record, &[("agent", Some(agent))])
        };
        (0..agents).map(row).collect()
    }

    fn comparisons(self) -> Sheet {
        let metric = Metric::of(self.experiment);
        let share = |block: Block| Share {
            amount: if metric == Metric::WinRate {
                block.half_wins as f64 / 2.0
            } else {
                block.lead as f64 / self.other_seats()
            },
            chances: block.played as f64,
        };
        let samples = self.progress.tally.samples(self.schedule);
        let candidates: Vec<(Meeting, Vec<Share>)> = self
            .meetings()
            .filter(|meeting| meeting.agent < self.experiment.agents.len())
            .map(|meeting| (meeting, samples.iter().map(|row| share(row[meeting.index])).collect()))
            .collect();
        let mut pairs = Vec::new();
        for (at, (first, first_shares)) in candidates.iter().enumerate() {
            for (second, second_shares) in
                candidates[at + 1..].iter().filter(|(second, _)| second.opponent == first.opponent)
            {
                pairs.push((first, second, paired_difference(first_shares, second_shares)));
            }
        }
        let corrected = holm(&pairs.iter().map(|(.., difference)| (*difference)?.1).collect::<Vec<_>>());
        let rows = pairs.into_iter().zip(corrected).map(|((first, second, difference), p_holm)| {
            let agents = [("agent", Some(first.agent)), ("other", Some(second.agent)), ("opponent", first.opponent)];
            let record = agents
                .iter()
                .fold(Record::default(), |record, &(column, agent)| record.cell(column, self.label(agent)));
            let record = record
                .cell("metric", metric.column())
                .estimate_as(DIFFERENCE, difference.map(|(estimate, _)| estimate));
            self.mark(record.real("p_holm", p_holm), &agents)
        });
        rows.collect::<Sheet>().or_header(&[
            "agent",
            "other",
            "opponent",
            "metric",
            "difference",
            "low",
            "high",
            "p_holm",
            "cheating",
        ])
    }

    fn agents(self) -> Sheet {
        let rows = self.experiment.everyone().enumerate().map(|(index, agent)| {
            let revision = agent.revision.map_or(String::new(), |revision| revision.to_string());
            let parameters =
                if agent.command.is_some() { format!("command={}", agent.arguments()) } else { agent.arguments() };
            let record =
                Record::default().cell("agent", &agent.label).cell("name", &agent.name).cell("revision", revision);
            self.mark(record.cell("parameters", parameters), &[("agent", Some(index))])
        });
        rows.collect()
    }

    fn sprt(self) -> Sheet {
        let pairs = self.progress.pairs;
        let row = |bounds: [f64; 2]| {
            let verdict = match pairs.decision(bounds) {
                Some(Decision::H0) => "h0",
                Some(Decision::H1) => "h1",
                None => "undecided",
            };
            let record = Record::default()
                .cell("deals", pairs.0.iter().sum::<u64>())
                .real("llr", Some(pairs.log_likelihood_ratio(bounds)))
                .cell("verdict", verdict)
                .cell("elo0", bounds[0])
                .cell("elo1", bounds[1])
                .real("elo", pairs.elo().map(|(elo, _)| elo))
                .real("elo_error", pairs.elo().map(|(_, error)| error).filter(|&error| error > 0.0));
            pairs
                .0
                .iter()
                .enumerate()
                .fold(record, |record, (half_wins, count)| record.cell(&format!("half_wins_{half_wins}"), count))
        };
        self.experiment.sprt.into_iter().map(row).collect()
    }

    fn timing(self) -> Sheet {
        let timing = &self.progress.timing;
        let rows = timing.clocks.iter().enumerate().map(|(agent, clock)| {
            let record = Record::default()
                .cell("agent", self.label(Some(agent)))
                .cell("decisions_timed", clock.decisions)
                .real("microseconds_per_decision", Some(1e6 * clock.seconds / clock.decisions as f64))
                .real("microseconds_per_choice", Some(1e6 * clock.choice_seconds / clock.choices as f64))
                .real("run_seconds", Some(timing.seconds))
                .cell("run_hands", timing.hands)
                .cell("run_moves", timing.moves)
                .real("hands_per_second", Some(timing.hands as f64 / timing.seconds))
                .real("moves_per_second", Some(timing.moves as f64 / timing.seconds));
            self.mark(record, &[("agent", Some(agent))])
        });
        rows.collect()
    }
}
