//! What an experiment's candidates have in common, which shows what it asks.

use crate::{agent::AgentSpec, experiment::Experiment};

/// The parameters that say how much work an agent may do.
const BUDGETS: [&str; 8] =
    ["iterations", "rollouts", "effort", "worlds", "simulations", "samples", "nodes", "depth"];

/// Candidates that differ only in one number, in rising order of it.
#[derive(Debug, Clone)]
pub(crate) struct Curve<'a> {
    pub(crate) parameter: &'a str,
    pub(crate) points: Vec<(f64, usize)>,
}

/// The parameters in which two agents differ, or `None` if they are different agents altogether.
pub(crate) fn differences<'a>(
    agent: &'a AgentSpec,
    other: &AgentSpec,
) -> Option<Vec<(&'a str, String)>> {
    let differs = |pair: &(&str, String)| other.parameters.pairs().all(|own| own != *pair);
    (agent.name == other.name && agent.command == other.command)
        .then(|| agent.parameters.pairs().filter(differs).collect())
}

/// The candidates that have a number for `parameter`, each on one curve. A curve may be one point.
pub(crate) fn curves<'a>(experiment: &Experiment, parameter: &'a str) -> Vec<Curve<'a>> {
    let mut curves: Vec<Curve> = Vec::new();
    for (index, agent) in experiment.agents.iter().enumerate() {
        let Some(value) = agent.parameters.number(parameter) else { continue };
        let is_its = |curve: &&mut Curve| {
            let changed = differences(agent, experiment.agent(curve.points[0].1));
            changed.is_some_and(|changed| changed.iter().all(|(name, _)| *name == parameter))
                && curve.points.iter().all(|&(other, _)| other != value)
        };
        match curves.iter_mut().find(is_its) {
            Some(curve) => curve.points.push((value, index)),
            None => curves.push(Curve { parameter, points: vec![(value, index)] }),
        }
    }
    curves.iter_mut().for_each(|curve| curve.points.sort_by(|a, b| a.0.total_cmp(&b.0)));
    curves
}

/// The curves along which a budget grows, in the order of the candidates. None is on two.
pub(crate) fn budget_curves(experiment: &Experiment) -> Vec<Curve<'static>> {
    let mut is_taken = vec![false; experiment.agents.len()];
    let mut found = Vec::new();
    for curve in BUDGETS.into_iter().flat_map(|budget| curves(experiment, budget)) {
        if curve.points.len() > 1 && curve.points.iter().all(|&(_, agent)| !is_taken[agent]) {
            curve.points.iter().for_each(|&(_, agent)| is_taken[agent] = true);
            found.push(curve);
        }
    }
    found.sort_by_key(|curve| curve.points[0].1);
    found
}

/// Whether the experiment asks what a budget buys: all of several candidates lie along budgets.
pub(crate) fn is_budget_study(experiment: &Experiment) -> bool {
    let along: usize = budget_curves(experiment).iter().map(|curve| curve.points.len()).sum();
    !experiment.self_play && along > 2 && along == experiment.agents.len()
}

/// Whether it asks what each part of the first candidate is worth: each other one changes a
/// parameter of its own.
pub(crate) fn is_ablation(experiment: &Experiment) -> bool {
    let [first, others @ ..] = &experiment.agents[..] else { return false };
    let mut changed = std::collections::BTreeSet::new();
    let changes_one = |other| match differences(other, first).as_deref() {
        Some([(name, _)]) => changed.insert(*name),
        _ => false,
    };
    !experiment.self_play && others.len() > 1 && others.iter().all(changes_one)
}
