//! The plots of strength against a parameter, and against time.

use std::collections::BTreeSet;

use super::Drawing;
use crate::{
    experiment::Experiment,
    output::{
        numbers::{stored, stored_estimate},
        report::plot::lines::{self, Axes, Mark},
    },
    results::{Member, Results, budget_curves, curves},
    stats::Estimate,
};

/// On a longer curve of the time plot, only the ends say their budget.
const MOST_NOTES: usize = 6;
/// The clock cannot tell less than this many microseconds.
const QUICKEST: f64 = 0.001;

/// The numeric parameters in which two candidates of one name differ.
pub(super) fn parameters(experiment: &Experiment) -> BTreeSet<&str> {
    let members = Member::all(experiment);
    let mut names = BTreeSet::new();
    for agent in &members {
        let changes = members.iter().find_map(|first| agent.differences(first));
        let changed = changes.into_iter().flatten().map(|(name, _)| name);
        names.extend(changed.filter(|name| agent.number(name).is_some()));
    }
    // The name becomes a file's, and a stored experiment may have been edited.
    names.retain(|name| {
        name.len() <= 50 && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
    });
    names
}

/// The result against the one opponent if there is just one, and otherwise the rating.
fn strength(results: &Results, agent: usize) -> Option<Estimate> {
    let experiment = &results.experiment;
    let metric = results.metric();
    if experiment.against.len() != 1 {
        return results.ratings[agent].map(stored_estimate);
    }
    let row = results.row(agent, Some(experiment.agents.len()))?;
    Some(metric.plotted(metric.read(&row.score)?))
}

fn strength_name(results: &Results) -> String {
    match &results.experiment.against[..] {
        [opponent] => format!("{}, against {}", results.metric().axis_name(), opponent.shown()),
        _ => "Elo".to_owned(),
    }
}

pub(super) fn sweep(results: &Results, parameter: &str) -> Option<Drawing> {
    let curves = curves(&results.experiment, parameter).into_iter().map(|curve| {
        let mark = |&(x, agent): &(f64, usize)| {
            Some(Mark { x, y: strength(results, agent)?, label: String::new() })
        };
        let mut marks: Vec<Mark> = curve.points.iter().filter_map(mark).collect();
        if let Some(last) = marks.last_mut() {
            last.label = results.family(curve.points[0].1, parameter);
        }
        marks
    });
    let curves: Vec<Vec<Mark>> = curves.collect();
    let values = || curves.iter().flatten().map(|mark| mark.x);
    let least = values().reduce(f64::min)?;
    let most = values().reduce(f64::max)?;
    let logarithmic_x = least > 0.0 && most >= 8.0 * least;
    let axes = Axes { x: parameter, y: &strength_name(results), logarithmic_x };
    let caption = format!("A curve joins the agents that differ only in {parameter}.");
    Drawing::new(&format!("Strength against {parameter}"), &caption, |title| {
        lines::plot(title, &axes, &curves)
    })
}

pub(super) fn cost(results: &Results) -> Option<Drawing> {
    let timing = results.timing.get(..results.experiment.agents.len())?;
    let has_cpu = timing.iter().any(|row| row.cpu_per_decision.is_some());
    let mark = |agent: usize, label: String| {
        let (time, note) = match timing[agent].cpu_per_decision {
            Some(cpu) => (cpu, ""),
            None => (timing[agent].wall_per_decision?, if has_cpu { " (wall time)" } else { "" }),
        };
        let x = stored(time).max(QUICKEST);
        Some(Mark { x, y: strength(results, agent)?, label: label + note })
    };
    let budgets = budget_curves(&results.experiment);
    let joined = budgets.iter().map(|curve| {
        let marks = curve.points.iter().enumerate().filter_map(|(at, &(budget, agent))| {
            let label = match at {
                _ if at + 1 == curve.points.len() => {
                    format!("{} {budget}", results.family(agent, curve.parameter))
                }
                _ if at == 0 || curve.points.len() <= MOST_NOTES => budget.to_string(),
                _ => String::new(),
            };
            mark(agent, label)
        });
        marks.collect()
    });
    let is_joined =
        |agent: usize| budgets.iter().flat_map(|curve| &curve.points).any(|&(_, on)| on == agent);
    let lone = (0..timing.len()).filter(|&agent| !is_joined(agent));
    let lone = lone.map(|agent| mark(agent, results.brief(agent)).into_iter().collect());
    let curves: Vec<Vec<Mark>> = joined.chain(lone).collect();

    let (clock, about) = match has_cpu {
        true => (
            "CPU time",
            "The CPU time of the thread that asked for each decision. An outside program has only \
             its wall time.",
        ),
        false => (
            "wall time",
            "By the wall clock, which also counts any time spent waiting for a processor.",
        ),
    };
    let lines = if budgets.is_empty() {
        ""
    } else {
        " A line joins agents that differ only in the budget written beside them."
    };
    let x = &format!("{clock} for a decision, microseconds");
    let axes = Axes { x, y: &strength_name(results), logarithmic_x: true };
    let caption = format!("{about} It differs from run to run.{lines}");
    Drawing::new(&format!("Strength against {clock}"), &caption, |title| {
        lines::plot(title, &axes, &curves)
    })
}
