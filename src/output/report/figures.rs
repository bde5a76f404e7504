//! Which plots a run gets, and what goes into each.

use std::collections::{BTreeMap, BTreeSet};

use maud::Markup;

use super::{
    heat_map::{self, Cell},
    intervals::{self, Bar},
    lines::{self, Axes, Series},
    svg::shortened,
};
use crate::{
    agent::AgentSpec,
    experiment::Experiment,
    output::numbers::{stored, stored_estimate},
    results::{DetailRow, Metric, Results, Score, SummaryRow},
    stats::Estimate,
};

/// The most curves in one plot.
const MOST_CURVES: usize = 7;
/// A plot of bars that is only an aside is left out if it would have more.
const MOST_BARS: usize = 90;
const MOST_BINS: f64 = 40.0;

pub(super) struct Figure {
    pub(super) name: String,
    pub(super) title: String,
    pub(super) caption: String,
    pub(super) svg: Markup,
}

/// A caption and a plot with the given title, or `None` if the run has nothing to show in it.
type Draw = fn(&Results, &str) -> Option<(String, Markup)>;

const BEFORE_SWEEPS: [(&str, &str, Draw); 4] = [
    ("ratings", "Ratings", ratings),
    ("head-to-head", "Head to head", head_to_head),
    ("seats", "Results by seat", seats),
    ("margins", "The spread of margins", margins),
];
const AFTER_SWEEPS: [(&str, &str, Draw); 3] = [
    ("cost", "Strength against CPU time", cost),
    ("details", "From one hand to the next", details),
    ("pairing", "What repeated deals save", pairing),
];

pub(super) fn names(experiment: &Experiment) -> Vec<String> {
    let fixed = BEFORE_SWEEPS.iter().chain(&AFTER_SWEEPS).map(|(name, ..)| name.to_string());
    fixed.chain(swept_parameters(experiment).into_iter().map(sweep_name)).collect()
}

pub(super) fn figures(results: &Results) -> Vec<Figure> {
    let figure = |name: String, title: String, (caption, svg)| Figure { name, title, caption, svg };
    let fixed = |&(name, title, draw): &(&str, &str, Draw)| {
        Some(figure(name.to_owned(), title.to_owned(), draw(results, title)?))
    };
    let sweeps = swept_parameters(&results.experiment).into_iter().filter_map(|parameter| {
        let title = format!("Strength against {parameter}");
        let drawn = sweep(results, &title, parameter)?;
        Some(figure(sweep_name(parameter), title, drawn))
    });
    BEFORE_SWEEPS.iter().filter_map(fixed).chain(sweeps).chain(AFTER_SWEEPS.iter().filter_map(fixed)).collect()
}

impl Metric {
    fn axis_name(self) -> &'static str {
        if self == Self::WinRate { "games won, %" } else { "margin, points a hand" }
    }

    fn plotted(self, score: &Score) -> Option<Estimate> {
        Some(stored_estimate(self.read(score)?).scaled(self.factor()))
    }
}

fn ratings(results: &Results, title: &str) -> Option<(String, Markup)> {
    let bar = |agent: usize| Some(Bar { label: results.shown(agent), estimate: results.ratings[agent]?, group: 0 });
    let bars: Vec<Bar> = results.ranking().into_iter().filter_map(bar).collect();
    let caption =
        "Fitted to the wins at all tables, with mean 0. At one table, a seat rated 400 higher wins ten times as often.";
    (!bars.is_empty()).then(|| (caption.to_owned(), intervals::plot(title, "Elo", 0.0, &bars)))
}

fn head_to_head(results: &Results, title: &str) -> Option<(String, Markup)> {
    let (experiment, metric) = (&results.experiment, Metric::of(&results.experiment));
    let meetings: Vec<_> = results.summary.iter().filter(|row| results.is_candidate(row.meeting.agent)).collect();
    let axis = |of: fn(&SummaryRow) -> Option<usize>| -> Vec<Option<usize>> {
        let ranked = results.ranking().into_iter().map(Some).chain([None]);
        ranked.filter(|&agent| meetings.iter().any(|row| of(row) == agent)).collect()
    };
    let (rows, columns) = (axis(|row| Some(row.meeting.agent)), axis(|row| row.meeting.opponent));
    let cell = |row: &&SummaryRow| {
        let value = stored(metric.read(&row.score)?.value);
        let text = match (metric, columns.len() > 7) {
            (Metric::WinRate, true) => format!("{:.0}", 100.0 * value),
            (Metric::WinRate, false) => format!("{:.1}", 100.0 * value),
            (Metric::Margin, true) if experiment.game.sides() == 2 => format!("{value:.1}"),
            (Metric::Margin, _) => format!("{value:.2}"),
        };
        let place = |axis: &[Option<usize>], agent| axis.iter().position(|&other| other == agent);
        Some(Cell {
            row: place(&rows, Some(row.meeting.agent))?,
            column: place(&columns, row.meeting.opponent)?,
            excess: value - metric.par(experiment),
            text,
        })
    };
    let cells: Vec<Cell> = meetings.iter().filter_map(cell).collect();
    let shown = |axis: &[Option<usize>]| axis.iter().map(|&agent| results.shown(agent)).collect::<Vec<_>>();
    let others = if experiment.game.sides() > 2 && !experiment.mixed { " in all other seats" } else { "" };
    let caption = format!(
        "Each row's result ({}) against the column{others}. Blue is above par and orange below.",
        metric.axis_name()
    );
    (!experiment.self_play && !cells.is_empty())
        .then(|| (caption, heat_map::plot(title, &shown(&rows), &shown(&columns), &cells)))
}

/// The mean over an agent's tables. They share their deals, so the mean of their intervals is safe
/// however alike their luck is.
fn mean(estimates: &[Estimate]) -> Option<Estimate> {
    let count = estimates.len() as f64;
    let end = |end: usize| estimates.iter().map(|estimate| Some(estimate.interval?[end] / count)).sum::<Option<f64>>();
    let value = estimates.iter().map(|estimate| estimate.value / count).sum();
    (!estimates.is_empty()).then(|| Estimate { value, interval: end(0).zip(end(1)).map(Into::into) })
}

fn seats(results: &Results, title: &str) -> Option<(String, Markup)> {
    let metric = Metric::of(&results.experiment);
    let mut by_seat: BTreeMap<(usize, usize), Vec<Estimate>> = BTreeMap::new();
    for row in &results.seats {
        by_seat.entry((row.meeting.agent, row.side)).or_default().extend(metric.plotted(&row.score));
    }
    let mut bars = Vec::new();
    for (group, label) in results.ranking().into_iter().enumerate() {
        for ((_, seat), estimates) in by_seat.iter().filter(|((agent, _), _)| *agent == label) {
            let label = format!("{}, {} {seat}", shortened(&results.shown(label), 27), results.side_word());
            bars.extend(mean(estimates).map(|estimate| Bar { label, estimate, group: group % 2 }));
        }
    }
    let par = metric.par(&results.experiment) * metric.factor();
    let caption = "Each agent's mean over its tables, by the seat that it had. Seat 0 moves first in the first hand.";
    (!bars.is_empty()).then(|| (caption.to_owned(), intervals::plot(title, metric.axis_name(), par, &bars)))
}

fn margins(results: &Results, title: &str) -> Option<(String, Markup)> {
    let mut counts: BTreeMap<usize, Vec<(f64, f64)>> = BTreeMap::new();
    for row in &results.margins {
        counts.entry(row.meeting.agent).or_default().push((row.margin, row.count as f64));
    }
    let ranked: Vec<usize> = results.ranking().into_iter().filter(|label| counts.contains_key(label)).collect();
    let curves = ranked.len().min(MOST_CURVES);
    let picked: Vec<usize> =
        (0..curves).map(|curve| ranked[curve * (ranked.len() - 1) / (curves - 1).max(1)]).collect();

    // Bins hold a whole number of the margins that can occur, or the curves would be jagged.
    let mut margins: Vec<f64> = picked.iter().flat_map(|label| &counts[label]).map(|&(margin, _)| margin).collect();
    margins.sort_by(f64::total_cmp);
    let (low, high) = (*margins.first()?, *margins.last()?);
    let step =
        margins.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 1e-6).reduce(f64::min).unwrap_or(1.0);
    let width = step * ((high - low) / step / MOST_BINS).ceil().max(1.0);
    let bin = |margin: f64| ((margin - low + step / 2.0) / width) as usize;
    let series = |label: &usize| {
        let mut bins = vec![0.0; bin(high) + 1];
        counts[label].iter().for_each(|&(margin, count)| bins[bin(margin)] += count);
        let total = bins.iter().sum::<f64>().max(1.0);
        let point = |(bin, count): (usize, &f64)| {
            (low + width * bin as f64 + (width - step) / 2.0, Estimate { value: 100.0 * count / total, interval: None })
        };
        Series { label: results.shown(*label), points: bins.iter().enumerate().map(point).collect() }
    };
    let unit = results.experiment.size.unit().name();
    let axes = Axes {
        x: &format!("margin in one {unit}, in bins of {width}"),
        y: &format!("% of {unit}s"),
        logarithmic_x: false,
    };
    let which = if curves < ranked.len() {
        format!(" These are {curves} agents, evenly spaced by rank.")
    } else {
        String::new()
    };
    let caption = format!("An agent's points less the mean of the other seats', over all its tables.{which}");
    Some((caption, lines::plot(title, &axes, &picked.iter().map(series).collect::<Vec<_>>())))
}

fn details(results: &Results, title: &str) -> Option<(String, Markup)> {
    let bar = |row: &DetailRow| {
        let label = format!("{}: {}", shortened(&results.shown(row.meeting.agent), 16), row.measure.replace('_', " "));
        Some(Bar { label, estimate: row.value?, group: row.meeting.table })
    };
    let bars: Vec<Bar> = results.details.iter().filter_map(bar).collect();
    let caption = "The rows of details.csv, with a colour for each table.";
    (1..=MOST_BARS)
        .contains(&bars.len())
        .then(|| (caption.to_owned(), intervals::plot(title, "chance, or points", 0.0, &bars)))
}

fn pairing(results: &Results, title: &str) -> Option<(String, Markup)> {
    let bar = |row: &SummaryRow| {
        let [agent, opponent] =
            [Some(row.meeting.agent), row.meeting.opponent].map(|at| shortened(&results.shown(at), 16));
        Some(Bar {
            label: format!("{agent} v {opponent}"),
            estimate: Estimate { value: row.pairing_gain?, interval: None },
            group: 0,
        })
    };
    let bars: Vec<Bar> = results.distinct_meetings().into_iter().filter_map(bar).collect();
    let caption = "How many times as much play on fresh deals the same precision would take.";
    (1..=MOST_BARS)
        .contains(&bars.len())
        .then(|| (caption.to_owned(), intervals::plot(title, "times as much", 1.0, &bars)))
}

/// The result against the one opponent if there is just one, and otherwise the rating.
fn strength(results: &Results, agent: usize) -> Option<Estimate> {
    match results.experiment.against[..] {
        [_] => results.metric().plotted(&results.row(agent, Some(results.experiment.agents.len()))?.score),
        _ => results.ratings[agent],
    }
}

fn strength_name(experiment: &Experiment) -> String {
    match &experiment.against[..] {
        [opponent] => format!("{}, against {}", Metric::of(experiment).axis_name(), shortened(&opponent.shown(), 30)),
        _ => "Elo".to_owned(),
    }
}

fn number_of(agent: &AgentSpec, parameter: &str) -> Option<f64> {
    agent
        .parameters
        .pairs()
        .find(|&(name, _)| name == parameter)?
        .1
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite())
}

/// The numeric parameters in which two agents of one name differ.
fn swept_parameters(experiment: &Experiment) -> BTreeSet<&str> {
    let mut first_values = BTreeMap::new();
    let mut swept = BTreeSet::new();
    for agent in &experiment.agents {
        // The name becomes a file's, and a stored experiment may have been edited.
        let is_word = |name: &str| name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
        for (name, value) in
            agent.parameters.pairs().filter(|(name, value)| is_word(name) && value.parse::<f64>().is_ok())
        {
            if *first_values.entry((&agent.name, name)).or_insert_with(|| value.clone()) != value {
                swept.insert(name);
            }
        }
    }
    swept
}

fn sweep_name(parameter: &str) -> String {
    format!("sweep-{parameter}")
}

/// Joins the points that share a label.
fn curves(points: impl IntoIterator<Item = (String, (f64, Estimate))>) -> Vec<Series> {
    let mut series: Vec<Series> = Vec::new();
    for (label, point) in points {
        match series.iter_mut().find(|series| series.label == label) {
            Some(series) => series.points.push(point),
            None => series.push(Series { label, points: vec![point] }),
        }
    }
    series.iter_mut().for_each(|series| series.points.sort_by(|a, b| a.0.total_cmp(&b.0)));
    series
}

fn sweep(results: &Results, title: &str, parameter: &str) -> Option<(String, Markup)> {
    let experiment = &results.experiment;
    let mut points = Vec::new();
    for (index, agent) in experiment.agents.iter().enumerate() {
        let Some(point) = number_of(agent, parameter).zip(strength(results, index)) else { continue };
        // A curve is named for the settings that set it apart from others of its agent.
        let namesakes = || experiment.agents.iter().filter(|other| other.name == agent.name);
        let varies = |pair: &(&str, String)| {
            pair.0 != parameter && namesakes().any(|other| other.parameters.pairs().all(|own| own != *pair))
        };
        let settings: String =
            agent.parameters.pairs().filter(varies).map(|(name, value)| format!(" {name}={value}")).collect();
        let label = AgentSpec { label: format!("{}{settings}", agent.name), ..agent.clone() }.shown();
        points.push((label, point));
    }
    let series = curves(points);
    let values = || series.iter().flat_map(|series| &series.points).map(|&(value, _)| value);
    let (least, most) = (values().reduce(f64::min)?, values().reduce(f64::max)?);
    let axes = Axes { x: parameter, y: &strength_name(experiment), logarithmic_x: least > 0.0 && most >= 8.0 * least };
    let caption = format!("A curve joins the agents that differ only in {parameter}.");
    Some((caption, lines::plot(title, &axes, &series)))
}

fn cost(results: &Results, title: &str) -> Option<(String, Markup)> {
    /// The clock cannot tell less than this many microseconds.
    const QUICKEST: f64 = 0.001;
    let experiment = &results.experiment;
    let point = |agent: usize| {
        Some((stored(results.timing.get(agent)?.wall_per_decision?).max(QUICKEST), strength(results, agent)?))
    };
    // The settings of a swept agent make one curve.
    let swept = swept_parameters(experiment);
    let curve = |agent: &AgentSpec| {
        let is_swept = agent.parameters.pairs().any(|(name, _)| swept.contains(name));
        if is_swept { AgentSpec { label: agent.name.clone(), ..agent.clone() }.shown() } else { agent.shown() }
    };
    let series =
        curves(experiment.agents.iter().enumerate().filter_map(|(at, agent)| Some((curve(agent), point(at)?))));
    let axes = Axes { x: "microseconds a decision", y: &strength_name(experiment), logarithmic_x: true };
    let caption =
        "Time on one thread, by the wall clock: CPU time if nothing else was running. It differs from run to run.";
    (!series.is_empty()).then(|| (caption.to_owned(), lines::plot(title, &axes, &series)))
}
