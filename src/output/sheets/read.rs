//! From a finished run's CSV files back to rows, since its folder holds no tallies. This is the
//! only place that parses them, and whatever is missing or malformed is an error here.

use std::{collections::HashMap, path::Path};

use csv::StringRecord;

use super::{
    COMPARISONS, DECISIONS, DETAIL, DETAILS, DIFFERENCE, MARGINS, RATINGS, SEATS, SPRT, SUMMARY,
    TIMING, sheet_names, with_ends,
};
use crate::{
    error::{Error, Result, refuse},
    experiment::{Experiment, Schedule},
    results::{
        ComparisonRow, DetailRow, MarginRow, Meeting, Results, Score, SeatRow, SprtRow, SummaryRow,
        TimingRow,
    },
    stats::{Estimate, Pentanomial},
    text::{counted, quoted, read_text},
};

const SHEET_LIMIT: u64 = 256 << 20;
/// No figure of a run comes near this, and sums of smaller ones stay finite.
const FIGURE_LIMIT: f64 = 1e18;

impl Results {
    /// Reads the CSV files of a finished run. Only the timings may be gone.
    pub(crate) fn load(experiment: &Experiment, folder: &Path) -> Result<Self> {
        let schedule = &Schedule::new(experiment);
        let labels = experiment.everyone().map(|agent| agent.label.as_str()).zip(0..).collect();
        let source =
            SheetFile { experiment, schedule, folder, labels, names: sheet_names(experiment) };
        let agents = source.labels.len();
        let sides = experiment.game.sides();
        let meetings: usize = schedule.tables.iter().map(|table| table.reported).sum();
        let details = schedule.details().count();
        let candidates = experiment.agents.len();
        let comparisons = candidates * (candidates - 1) / 2 * experiment.against.len().max(1);
        Ok(Self {
            experiment: experiment.clone(),
            summary: source.read(SUMMARY, Some(meetings), |row| row.summary())?,
            seats: source.read(SEATS, Some(meetings * sides), |row| row.seat())?,
            ratings: source.read(RATINGS, Some(experiment.entrants()), |row| {
                row.in_order()?.estimate(with_ends("elo"))
            })?,
            comparisons: source.read(COMPARISONS, Some(comparisons), |row| row.comparison())?,
            margins: source.read(MARGINS, None, |row| row.margin())?,
            details: source.read(DETAILS, Some(meetings * details), |row| row.detail())?,
            sprt: source.read(SPRT, Some(1), |row| row.sprt())?.pop(),
            timing: match folder.join(TIMING).exists() {
                true => source.read(TIMING, Some(agents), |row| row.in_order()?.timing())?,
                false => Vec::new(),
            },
            tally: None,
            is_logged: false,
        })
    }
}

struct SheetFile<'a> {
    experiment: &'a Experiment,
    schedule: &'a Schedule,
    folder: &'a Path,
    labels: HashMap<&'a str, usize>,
    names: Vec<&'static str>,
}

impl SheetFile<'_> {
    /// The rows of a file, if the experiment has that file. There must be `expected`, or else at
    /// least one.
    fn read<T>(
        &self,
        name: &str,
        expected: Option<usize>,
        parse: fn(StoredRow) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        self.visit(name, expected, &mut |row| parse(row).map(|parsed| rows.push(parsed)))?;
        Ok(rows)
    }

    fn visit(
        &self,
        name: &str,
        expected: Option<usize>,
        take: &mut dyn FnMut(StoredRow) -> Result<()>,
    ) -> Result<()> {
        if !self.names.contains(&name) {
            return Ok(());
        }
        let path = self.folder.join(name);
        let text = read_text(&path, SHEET_LIMIT)?;
        let mut rows = || {
            let malformed = |cause: csv::Error| Error::bad_input(cause.to_string());
            let mut reader = csv::Reader::from_reader(text.as_bytes());
            let header = &reader.headers().map_err(malformed)?.clone();
            let mut count = 0;
            for cells in reader.records() {
                let cells = &cells.map_err(malformed)?;
                let row = StoredRow { source: self, header, cells, number: count };
                count += 1;
                take(row).map_err(|why| why.at(format_args!("row {count}")))?;
            }
            if expected.map_or(count == 0, |expected| count != expected) {
                let wanted = expected.map_or("some".to_owned(), |expected| expected.to_string());
                refuse!("it has {}, and the run has {wanted}", counted(count, "row"));
            }
            Ok(())
        };
        rows().map_err(|why| why.at(format_args!("{} is damaged", path.display())))
    }
}

#[derive(Clone, Copy)]
struct StoredRow<'a> {
    source: &'a SheetFile<'a>,
    header: &'a StringRecord,
    cells: &'a StringRecord,
    number: usize,
}

/// The kinds of column.
impl<'a> StoredRow<'a> {
    fn text(self, column: &str) -> Result<&'a str> {
        match self.header.iter().zip(self.cells).find(|&(name, _)| name == column) {
            Some((_, cell)) => Ok(cell),
            None => refuse!("there is no column `{column}`"),
        }
    }

    fn parsed<T>(self, column: &str, parse: impl FnOnce(&str) -> Option<T>) -> Result<T> {
        let text = self.text(column)?;
        parse(text)
            .ok_or_else(|| Error::bad_input(format!("`{column}` cannot be {}", quoted(text))))
    }

    fn count(self, column: &str) -> Result<u64> {
        self.parsed(column, |text| text.parse().ok())
    }

    fn index(self, column: &str, end: usize) -> Result<usize> {
        self.parsed(column, |text| text.parse().ok().filter(|&index| index < end))
    }

    fn number(self, column: &str) -> Result<f64> {
        self.parsed(column, |text| {
            text.parse().ok().filter(|number: &f64| number.abs() < FIGURE_LIMIT)
        })
    }

    fn real(self, column: &str) -> Result<Option<f64>> {
        (!self.text(column)?.is_empty()).then(|| self.number(column)).transpose()
    }

    /// A column that version 0.1.0 did not write.
    fn later_real(self, column: &str) -> Result<Option<f64>> {
        if self.text(column).is_ok() { self.real(column) } else { Ok(None) }
    }

    /// A count that version 0.2.0 did not write, as nothing could raise it.
    fn later_count(self, column: &str) -> Result<u64> {
        if self.text(column).is_ok() { self.count(column) } else { Ok(0) }
    }

    fn estimate(self, columns: [impl AsRef<str>; 3]) -> Result<Option<Estimate>> {
        let [value, low, high] = columns.map(|column| self.real(column.as_ref()));
        let value = value?;
        let interval = low?.zip(high?).map(Into::into);
        Ok(value.map(|value| Estimate { value, interval }))
    }

    fn agent(self, column: &str) -> Result<usize> {
        self.parsed(column, |label| self.source.labels.get(label).copied())
    }

    fn opponent(self) -> Result<Option<usize>> {
        (!self.source.experiment.mixed).then(|| self.agent("opponent")).transpose()
    }

    /// Checks a row of a file that has one for each agent.
    fn in_order(self) -> Result<Self> {
        if self.agent("agent")? != self.number {
            refuse!("the agents are not in the order of the experiment");
        }
        Ok(self)
    }

    fn meeting(self) -> Result<Meeting> {
        let table = self.index("table", self.source.schedule.tables.len())?;
        Ok(Meeting { table, agent: self.agent("agent")?, opponent: self.opponent()? })
    }

    fn score(self) -> Result<Score> {
        let measures =
            self.source.schedule.measures.iter().filter(|measure| measure.detail.is_none());
        Ok(Score {
            played: self.count("played")?,
            deals: self.count("deals")? / self.source.experiment.deals_per_sample(),
            wins: self.count("wins")?,
            draws: self.count("draws")?,
            faults: self.count("faults")?,
            win_rate: self.estimate(with_ends("win_rate"))?,
            points: self.estimate(with_ends("points"))?,
            margin: self.estimate(with_ends("margin"))?,
            aivat_margin: match self.source.experiment.aivat {
                true => self.estimate(with_ends("aivat_margin"))?,
                false => None,
            },
            measures: measures
                .map(|own| Ok((own.name.clone(), self.real(&own.name)?)))
                .collect::<Result<_>>()?,
        })
    }
}

/// The kinds of row.
impl StoredRow<'_> {
    fn summary(self) -> Result<SummaryRow> {
        Ok(SummaryRow {
            meeting: self.meeting()?,
            score: self.score()?,
            pairing_gain: self.real("pairing_gain")?,
            opponent_faults: self.count("opponent_faults")?,
            retries: self.later_count("retries")?,
            opponent_retries: self.later_count("opponent_retries")?,
        })
    }

    fn seat(self) -> Result<SeatRow> {
        let side = self.index("seat", self.source.experiment.game.sides())?;
        Ok(SeatRow { meeting: self.meeting()?, side, score: self.score()? })
    }

    fn comparison(self) -> Result<ComparisonRow> {
        Ok(ComparisonRow {
            agent: self.agent("agent")?,
            other: self.agent("other")?,
            opponent: self.opponent()?,
            difference: self.estimate(DIFFERENCE)?,
            p_holm: self.real("p_holm")?,
        })
    }

    fn margin(self) -> Result<MarginRow> {
        Ok(MarginRow {
            meeting: self.meeting()?,
            margin: self.number("margin")?,
            count: self.count("count")?,
        })
    }

    fn detail(self) -> Result<DetailRow> {
        Ok(DetailRow {
            meeting: self.meeting()?,
            detail: self.parsed("measure", |name| {
                self.source.schedule.measures.iter().find(|own| own.name == name)?.detail
            })?,
            cases: self.count("cases")?,
            value: self.estimate(DETAIL)?,
        })
    }

    fn sprt(self) -> Result<SprtRow> {
        let mut counts = Pentanomial::default();
        for (half_wins, count) in counts.0.iter_mut().enumerate() {
            *count = self.count(&format!("half_wins_{half_wins}"))?;
        }
        let decision = |text: &str| Some(DECISIONS.into_iter().find(|&(_, word)| word == text)?.0);
        Ok(SprtRow {
            bounds: [self.number("elo0")?, self.number("elo1")?],
            counts,
            log_likelihood_ratio: self.number("llr")?,
            decision: self.parsed("verdict", decision)?,
        })
    }

    fn timing(self) -> Result<TimingRow> {
        Ok(TimingRow {
            decisions: self.count("decisions_timed")?,
            wall_per_decision: self.real("microseconds_per_decision")?,
            wall_per_choice: self.real("microseconds_per_choice")?,
            cpu_per_decision: self.later_real("cpu_microseconds_per_decision")?,
            run_seconds: self.number("run_seconds")?,
            run_hands: self.count("run_hands")?,
            run_moves: self.count("run_moves")?,
        })
    }
}
