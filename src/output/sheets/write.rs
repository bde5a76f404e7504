//! From rows to CSV text.

use std::fmt;

use super::{
    AGENTS, COMPARISONS, DECISIONS, DETAIL, DETAILS, DIFFERENCE, MARGINS, RATINGS, SEATS, SPRT,
    SUMMARY, TIMING, label, sheet_names, with_ends,
};
use crate::{
    agent::AgentSpec,
    experiment::Experiment,
    output::numbers::stored,
    results::{
        Comparison, ComparisonRow, DetailRow, MarginRow, Meeting, Metric, Results, Score, SeatRow,
        Shift, SprtRow, SummaryRow, TimingRow,
    },
    stats::Estimate,
    text::is_formula,
};

impl Results {
    /// A number from `summary.csv`, such as the `win_rate` or `margin_low` of one agent against
    /// another, by their labels. It is `None` if there is no such row or column, or the cell is
    /// empty.
    ///
    /// ```
    /// use cardlab::{Registry, Tournament};
    ///
    /// let results =
    ///     Tournament::new("pishti", ["greedy", "random"]).hands(200).run(&Registry::new())?;
    /// assert!(results.figure("greedy", "random", "margin_low") > Some(0.0));
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    pub fn figure(&self, agent: &str, opponent: &str, column: &str) -> Option<f64> {
        let labels = |meeting: Meeting| {
            [Some(meeting.agent), meeting.opponent].map(|at| label(&self.experiment, at))
        };
        let row = self.summary.iter().find(|row| labels(row.meeting) == [agent, opponent])?;
        match self.record().summary(row).cells.into_iter().find(|(name, _)| name == column)?.1 {
            Field::Count(count) => Some(count as f64),
            Field::Real(value) => Some(stored(value)),
            Field::Exact(value) | Field::Chance(value) => Some(value),
            Field::Text(_) | Field::Empty => None,
        }
    }

    /// The names of the CSV files that the run would write.
    ///
    /// ```
    /// use cardlab::{Registry, Tournament};
    ///
    /// let results =
    ///     Tournament::new("pishti", ["greedy", "random"]).hands(10).run(&Registry::new())?;
    /// assert!(results.csv_names().contains(&"summary.csv"));
    /// assert!(results.csv_names().iter().all(|name| results.csv(name).is_some()));
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    pub fn csv_names(&self) -> Vec<&'static str> {
        let names = sheet_names(&self.experiment).into_iter();
        names.filter(|&name| name != TIMING || !self.timing.is_empty()).collect()
    }

    /// The text of a CSV file that the run would write, such as `ratings.csv`.
    ///
    /// ```
    /// use cardlab::{Registry, Tournament};
    ///
    /// let results =
    ///     Tournament::new("pishti", ["greedy", "random"]).hands(20).run(&Registry::new())?;
    /// assert_eq!(results.csv("summary.csv").unwrap().lines().count(), 3);
    /// # Ok::<(), cardlab::Error>(())
    /// ```
    pub fn csv(&self, file_name: &str) -> Option<String> {
        self.csv_names().contains(&file_name).then(|| self.sheet(file_name))
    }

    fn record(&self) -> NamedCells<'_> {
        NamedCells { experiment: &self.experiment, cells: Vec::new(), cheating: None }
    }

    fn sheet(&self, name: &str) -> String {
        match name {
            SUMMARY => self.each(&self.summary, NamedCells::summary),
            SEATS => self.each(&self.seats, NamedCells::seat),
            RATINGS => self.each(self.ratings.iter().enumerate(), NamedCells::rating),
            // A lone candidate has no comparisons, and its file has only the header.
            COMPARISONS if self.comparisons.is_empty() => {
                let blank = self.record().comparison(&ComparisonRow::default()).finish();
                blank.into_iter().map(|(column, _)| column).collect::<Vec<_>>().join(",") + "\n"
            }
            COMPARISONS => self.each(&self.comparisons, NamedCells::comparison),
            MARGINS => self.each(&self.margins, NamedCells::margin),
            DETAILS => self.each(&self.details, NamedCells::detail),
            AGENTS => self.each(self.experiment.everyone().enumerate(), NamedCells::agent),
            SPRT => self.each(&self.sprt, NamedCells::sprt),
            _ => self.each(self.timing.iter().enumerate(), NamedCells::timing),
        }
    }

    /// A file with a line for each of `rows`.
    fn each<'a, T>(
        &'a self,
        rows: impl IntoIterator<Item = T>,
        fill: fn(NamedCells<'a>, T) -> NamedCells<'a>,
    ) -> String {
        to_csv(&mut rows.into_iter().map(|row| fill(self.record(), row)))
    }
}

impl Comparison {
    /// The text of `comparisons.csv`.
    pub fn csv(&self) -> String {
        to_csv(&mut self.shifts.iter().map(|shift| self.record(shift)))
    }

    fn record(&self, shift: &Shift) -> NamedCells<'_> {
        let [(first_name, first), (name, later)] = [&self.runs[0], &self.runs[shift.run]];
        let was = first.summary[shift.first_row].meeting;
        let is = later.summary[shift.row].meeting;
        let before = first.record().about(&[("other", Some(was.agent))]);
        let record = later.record().about(&[("agent", Some(is.agent)), ("opponent", is.opponent)]);
        let cheating = [record.cheating, before.cheating].map(Option::unwrap_or_default).join(" ");
        let as_text = |name: &str| format!("{}{name}", if is_formula(name) { "./" } else { "" });
        later
            .record()
            .text("agent", label(&later.experiment, Some(is.agent)))
            .text("other", label(&first.experiment, Some(was.agent)))
            .text("opponent", label(&later.experiment, is.opponent))
            .text("metric", shift.metric.column())
            .estimate(DIFFERENCE, shift.difference)
            .cell("p_holm", shift.p_holm.map_or(Field::Empty, Field::Chance))
            .text("cheating", cheating.trim())
            .count("paired", shift.unpaired.is_none().into())
            .text("run", &as_text(name))
            .text("other_run", &as_text(first_name))
            .text("other_opponent", label(&first.experiment, was.opponent))
    }
}

fn to_csv(records: &mut dyn Iterator<Item = NamedCells<'_>>) -> String {
    const SAME_COLUMNS: &str = "all rows have the same columns";
    let mut writer = csv::Writer::from_writer(Vec::new());
    for (number, cells) in records.map(NamedCells::finish).enumerate() {
        if number == 0 {
            writer.write_record(cells.iter().map(|(column, _)| column)).expect(SAME_COLUMNS);
        }
        writer.write_record(cells.iter().map(|(_, cell)| cell.to_string())).expect(SAME_COLUMNS);
    }
    String::from_utf8(writer.into_inner().expect("writing to memory cannot fail"))
        .expect("the cells are text")
}

enum Field {
    Empty,
    Text(String),
    Count(u64),
    /// Written with six decimals.
    Real(f64),
    /// Written with the digits that it has.
    Exact(f64),
    /// Written with at least four significant digits.
    Chance(f64),
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Empty => Ok(()),
            Self::Text(ref text) => f.write_str(text),
            Self::Count(count) => write!(f, "{count}"),
            Self::Exact(value) => write!(f, "{value}"),
            Self::Chance(value) if 0.0 < value && value < 0.001 => write!(f, "{value:.3e}"),
            Self::Real(value) | Self::Chance(value) => {
                let text = format!("{value:.6}");
                f.write_str(if text == "-0.000000" { &text[1..] } else { &text })
            }
        }
    }
}

/// A row being written. Each cell comes with its column's name, so the two cannot drift apart.
struct NamedCells<'a> {
    experiment: &'a Experiment,
    cells: Vec<(String, Field)>,
    /// The last column of a row about agents: which of its columns hold one that cheats.
    cheating: Option<String>,
}

/// The kinds of column.
impl NamedCells<'_> {
    fn finish(mut self) -> Vec<(String, Field)> {
        self.cells.extend(self.cheating.map(|text| ("cheating".to_owned(), Field::Text(text))));
        self.cells
    }

    fn cell(mut self, column: &str, cell: Field) -> Self {
        self.cells.push((column.to_owned(), cell));
        self
    }

    fn text(self, column: &str, text: &str) -> Self {
        self.cell(column, Field::Text(text.to_owned()))
    }

    fn count(self, column: &str, count: u64) -> Self {
        self.cell(column, Field::Count(count))
    }

    fn real(self, column: &str, value: Option<f64>) -> Self {
        self.cell(column, value.filter(|value| value.is_finite()).map_or(Field::Empty, Field::Real))
    }

    fn estimate(self, columns: [impl AsRef<str>; 3], estimate: Option<Estimate>) -> Self {
        let [value, low, high] = columns.each_ref().map(AsRef::as_ref);
        let end = |end: usize| Some(estimate?.interval?[end]);
        self.real(value, estimate.map(|estimate| estimate.value))
            .real(low, end(0))
            .real(high, end(1))
    }

    /// Columns of labels.
    fn about(mut self, agents: &[(&str, Option<usize>)]) -> Self {
        let experiment = self.experiment;
        let cheats = |agent: Option<usize>| match agent {
            Some(agent) => experiment.agent(agent).cheats(),
            None => experiment.everyone().any(AgentSpec::cheats),
        };
        let cheating: Vec<&str> =
            agents.iter().filter(|&&(_, agent)| cheats(agent)).map(|&(name, _)| name).collect();
        self.cheating = Some(cheating.join(" "));
        agents.iter().fold(self, |record, &(name, at)| record.text(name, label(experiment, at)))
    }

    fn meeting(self, meeting: Meeting) -> Self {
        self.count("table", meeting.table as u64)
            .about(&[("agent", Some(meeting.agent)), ("opponent", meeting.opponent)])
    }

    fn score(self, score: &Score) -> Self {
        let experiment = self.experiment;
        let mut record = self
            .text("unit", experiment.size.unit().name())
            .count("played", score.played)
            .count("deals", score.deals * experiment.deals_per_sample())
            .count("wins", score.wins)
            .count("draws", score.draws)
            .count("faults", score.faults)
            .estimate(with_ends("win_rate"), score.win_rate)
            .cell("par", Field::Exact(Metric::WinRate.par(experiment)))
            .estimate(with_ends("points"), score.points)
            .estimate(with_ends("margin"), score.margin);
        if experiment.aivat {
            record = record.estimate(with_ends("aivat_margin"), score.aivat_margin);
        }
        score.measures.iter().fold(record, |record, (name, value)| record.real(name, *value))
    }
}

/// The kinds of row.
impl NamedCells<'_> {
    fn summary(self, row: &SummaryRow) -> Self {
        self.meeting(row.meeting)
            .score(&row.score)
            .real("pairing_gain", row.pairing_gain)
            .count("opponent_faults", row.opponent_faults)
            .count("retries", row.retries)
            .count("opponent_retries", row.opponent_retries)
    }

    fn seat(self, row: &SeatRow) -> Self {
        self.meeting(row.meeting).count("seat", row.side as u64).score(&row.score)
    }

    fn rating(self, (agent, &elo): (usize, &Option<Estimate>)) -> Self {
        self.about(&[("agent", Some(agent))]).estimate(with_ends("elo"), elo)
    }

    fn comparison(self, row: &ComparisonRow) -> Self {
        let metric = Metric::of(self.experiment);
        let ComparisonRow { agent, other, opponent, difference, p_holm } = *row;
        self.about(&[("agent", Some(agent)), ("other", Some(other)), ("opponent", opponent)])
            .text("metric", metric.column())
            .estimate(DIFFERENCE, difference)
            .cell("p_holm", p_holm.map_or(Field::Empty, Field::Chance))
    }

    fn margin(self, row: &MarginRow) -> Self {
        self.meeting(row.meeting).cell("margin", Field::Exact(row.margin)).count("count", row.count)
    }

    fn detail(self, row: &DetailRow) -> Self {
        self.meeting(row.meeting)
            .text("measure", &row.detail.name())
            .count("cases", row.cases)
            .estimate(DETAIL, row.value)
    }

    fn agent(self, (index, agent): (usize, &AgentSpec)) -> Self {
        let key = if agent.command.is_some() { "command=" } else { "" };
        let revision = agent.revision.map_or(Field::Empty, |number| Field::Count(number.into()));
        self.about(&[("agent", Some(index))])
            .text("name", &agent.name)
            .cell("revision", revision)
            .text("parameters", &format!("{key}{}", agent.arguments()))
    }

    fn sprt(self, row: &SprtRow) -> Self {
        let (elo, error) = row.counts.elo().unzip();
        let named = DECISIONS.iter().find(|(decision, _)| *decision == row.decision);
        let record = self
            .count("deals", row.deals())
            .real("llr", Some(row.log_likelihood_ratio))
            .text("verdict", named.map_or("", |(_, word)| word))
            .cell("elo0", Field::Exact(row.bounds[0]))
            .cell("elo1", Field::Exact(row.bounds[1]))
            .real("elo", elo)
            .real("elo_error", error.filter(|&error| error > 0.0));
        (0..)
            .zip(row.counts.0)
            .fold(record, |record, (at, count)| record.count(&format!("half_wins_{at}"), count))
    }

    fn timing(self, (agent, row): (usize, &TimingRow)) -> Self {
        self.about(&[("agent", Some(agent))])
            .count("decisions_timed", row.decisions)
            .real("microseconds_per_decision", row.wall_per_decision)
            .real("microseconds_per_choice", row.wall_per_choice)
            .real("run_seconds", Some(row.run_seconds))
            .count("run_hands", row.run_hands)
            .count("run_moves", row.run_moves)
            .real("hands_per_second", Some(row.run_hands as f64 / row.run_seconds))
            .real("moves_per_second", Some(row.run_moves as f64 / row.run_seconds))
            .real("cpu_microseconds_per_decision", row.cpu_per_decision)
    }
}
