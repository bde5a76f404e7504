//! The plots of who did how well.

use super::Drawing;
use crate::{
    output::{
        numbers::{stored, stored_estimate},
        report::plot::{
            grid::{self, Grid, Tile},
            histograms::{self, Histogram},
            intervals::{self, Group},
        },
    },
    results::{Basis, DetailRow, Evidence, Metric, Results, SummaryRow},
    stats::Estimate,
};

/// A plot that is only an aside is left out if it would have more rows.
const MOST_ROWS: usize = 120;
const MOST_HISTOGRAMS: usize = 24;

/// The opponents that candidates met, best first, or the field.
fn opponents(results: &Results) -> Vec<Option<usize>> {
    let rows = || results.summary.iter().filter(|row| results.is_candidate(row.meeting.agent));
    let ranked = results.ranking().into_iter().map(Some).chain([None]);
    ranked.filter(|&opponent| rows().any(|row| row.meeting.opponent == opponent)).collect()
}

pub(super) fn ratings(results: &Results) -> Option<Drawing> {
    let bar = |agent: usize| Some((results.brief(agent), stored_estimate(results.ratings[agent]?)));
    let group = Group::new(String::new(), results.ranking().into_iter().filter_map(bar));
    let caption = format!(
        "Fitted to the wins at all tables, with mean 0. At one table, a {} rated 400 higher wins \
         ten times as often.",
        results.side_word()
    );
    Drawing::new("Ratings", &caption, |title| intervals::plot(title, "Elo", 0.0, &[group]))
}

pub(super) fn head_to_head(results: &Results) -> Option<Drawing> {
    let experiment = &results.experiment;
    let metric = results.metric();
    let rows: Vec<usize> =
        results.ranking().into_iter().filter(|&agent| results.is_candidate(agent)).collect();
    let columns = opponents(results);
    let is_crowded = columns.len() > 7;
    let decimals = match metric {
        Metric::WinRate => usize::from(!is_crowded),
        _ => 2 - usize::from(is_crowded && experiment.game.sides() == 2),
    };
    let tile = |row: &SummaryRow| {
        let value = stored(metric.read(&row.score)?.value);
        Some(Tile {
            row: rows.iter().position(|&agent| agent == row.meeting.agent)?,
            column: columns.iter().position(|&opponent| opponent == row.meeting.opponent)?,
            excess: value - metric.par(experiment),
            text: format!("{:.decimals$}", metric.factor() * value),
        })
    };
    let name = |opponent: &Option<usize>| {
        opponent.map_or_else(|| results.shown(None), |agent| results.brief(agent))
    };
    let grid = Grid {
        heading: String::new(),
        rows: rows.iter().map(|&agent| results.brief(agent)).collect(),
        columns: columns.iter().map(name).collect(),
        tiles: results.summary.iter().filter(|_| !experiment.self_play).filter_map(tile).collect(),
    };
    let others =
        if experiment.game.sides() > 2 && !experiment.mixed { " in all other seats" } else { "" };
    let caption = format!(
        "Each row's result ({}) against the column{others}. Blue is above par and orange below.",
        metric.axis_name()
    );
    Drawing::new("Head to head", &caption, |title| grid::plot(title, &[grid]))
}

pub(super) fn differences(results: &Results) -> Option<Drawing> {
    let reference = results.reference();
    let ranked = results.ranked_candidates();
    let leads: Vec<Evidence> = results.leads(reference).collect();
    let group = |opponent: Option<usize>| {
        let bar = |&other: &usize| {
            let is_over =
                |lead: &&Evidence| matches!(lead.basis, Basis::Lead { over, .. } if over == other);
            let lead = leads.iter().filter(|lead| lead.opponent == opponent).find(is_over)?;
            Some((results.brief(other), lead.metric.plotted(lead.estimate.scaled(-1.0))))
        };
        Group::new(results.against(opponent), ranked.iter().filter_map(bar))
    };
    let baseline = Group::new(format!("Baseline: {}", results.brief(reference)), [].into_iter());
    let groups = opponents(results).into_iter().filter(|_| leads.len() <= MOST_ROWS).map(group);
    let groups: Vec<Group> = [baseline].into_iter().chain(groups).collect();
    let caption = format!(
        "Each candidate's result less that of {}, on the same deals. Left of the line is worse.",
        results.shown(reference)
    );
    let axis = format!("{}, less the baseline's", results.metric().axis_name());
    Drawing::new("Paired differences", &caption, |title| {
        intervals::plot(title, &axis, 0.0, &groups)
    })
}

/// The mean over an agent's tables. They share their deals, so the mean of their intervals is safe
/// however alike their luck is.
fn mean(estimates: &[Estimate]) -> Option<Estimate> {
    let count = estimates.len() as f64;
    let end = |end: usize| {
        estimates.iter().map(|estimate| Some(estimate.interval?[end] / count)).sum::<Option<f64>>()
    };
    let value = estimates.iter().map(|estimate| estimate.value / count).sum();
    (!estimates.is_empty())
        .then(|| Estimate { value, interval: end(0).zip(end(1)).map(Into::into) })
}

pub(super) fn seats(results: &Results) -> Option<Drawing> {
    let experiment = &results.experiment;
    let metric = results.metric();
    let word = results.side_word();
    let group = |agent: usize| {
        let bar = |side: usize| {
            let rows =
                results.seats.iter().filter(|row| (row.meeting.agent, row.side) == (agent, side));
            let estimates: Vec<Estimate> =
                rows.filter_map(|row| Some(metric.plotted(metric.read(&row.score)?))).collect();
            Some((format!("{word} {side}"), mean(&estimates)?))
        };
        Group::new(results.brief(agent), (0..experiment.game.sides()).filter_map(bar))
    };
    let fits = experiment.self_play || results.ratings.len() * experiment.game.sides() <= MOST_ROWS;
    let groups = results.ranking().into_iter().map(group);
    let groups: Vec<Group> = groups.filter(|group| fits && !group.bars.is_empty()).collect();
    let par = metric.par(experiment) * metric.factor();
    let caption = format!(
        "Each agent's mean over its tables, by the {word} that it had. In the first hand, {word} \
         0 moves first."
    );
    Drawing::new(&format!("Results by {word}"), &caption, |title| {
        intervals::plot(title, metric.axis_name(), par, &groups)
    })
}

pub(super) fn details(results: &Results) -> Option<Drawing> {
    let grid = |rows: &[DetailRow]| {
        let mut grid = Grid { heading: results.table_name(rows[0].meeting), ..Grid::default() };
        for (row, after) in rows.chunk_by(|a, b| a.detail.after == b.detail.after).enumerate() {
            grid.rows.push(format!("after {}", after[0].detail.after));
            grid.columns = after.iter().map(|own| own.detail.outcome().to_owned()).collect();
            let par = 1.0 / after.iter().filter(|own| own.detail.place.is_some()).count() as f64;
            grid.tiles.extend(after.iter().enumerate().filter_map(|(column, own)| {
                let value = stored(own.value?.value);
                let (excess, text) = match own.detail.place {
                    Some(_) => (value - par, format!("{:.1}%", 100.0 * value)),
                    None => (0.0, format!("{value:.2}")),
                };
                Some(Tile { row, column, excess, text })
            }));
        }
        grid
    };
    let grids: Vec<Grid> =
        results.details.chunk_by(|a, b| a.meeting == b.meeting).map(grid).collect();
    let fits = results.experiment.self_play
        || grids.iter().map(|grid| grid.rows.len() + 2).sum::<usize>() <= MOST_ROWS / 2;
    let caption = "After each place in one hand, the chance of each place in the next, and the \
         points scored in it. Blue is above an even chance and orange below. The intervals are in \
         details.csv.";
    Drawing::new("From one hand to the next", caption, |title| {
        grid::plot(title, &grids).filter(|_| fits)
    })
}

pub(super) fn margins(results: &Results) -> Option<Drawing> {
    let mut counts = vec![Vec::new(); results.ratings.len()];
    for row in &results.margins {
        counts[row.meeting.agent].push((row.margin, row.count as f64));
    }
    counts.iter_mut().for_each(|counts| counts.sort_by(|a, b| a.0.total_cmp(&b.0)));
    let ranked: Vec<usize> =
        results.ranking().into_iter().filter(|&agent| !counts[agent].is_empty()).collect();
    let shown = ranked.len().min(MOST_HISTOGRAMS);
    let picked = (0..shown).map(|row| ranked[row * (ranked.len() - 1) / (shown - 1).max(1)]);
    let rows: Vec<_> = picked
        .map(|agent| Histogram { label: results.brief(agent), counts: counts[agent].clone() })
        .collect();
    let which = if shown < ranked.len() {
        format!(" These are {shown} agents, evenly spaced by rank.")
    } else {
        String::new()
    };
    let caption = format!(
        "How often each margin came up, over all an agent's tables, with a triangle at the mean. \
         The rarest, at both ends, are left off.{which}"
    );
    let axis = format!("margin in one {}", results.experiment.size.unit().name());
    Drawing::new("The spread of margins", &caption, |title| histograms::plot(title, &axis, &rows))
}

pub(super) fn pairing(results: &Results) -> Option<Drawing> {
    let rows = results.distinct_meetings();
    let group = |rows: &[&SummaryRow]| {
        let bar = |row: &&SummaryRow| {
            let gain = Estimate::bare(stored(row.pairing_gain?));
            Some((format!("v {}", results.shown(row.meeting.opponent)), gain))
        };
        Group::new(results.brief(rows[0].meeting.agent), rows.iter().filter_map(bar))
    };
    let groups = rows.chunk_by(|a, b| a.meeting.agent == b.meeting.agent).map(group);
    let groups: Vec<Group> =
        groups.filter(|group| rows.len() <= MOST_ROWS / 2 && !group.bars.is_empty()).collect();
    let caption = "How many times as much play on fresh deals the same precision would take.";
    Drawing::new("What repeated deals save", caption, |title| {
        intervals::plot(title, "times as much", 1.0, &groups)
    })
}
