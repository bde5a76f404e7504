//! What an experiment's candidates have in common, which shows what it asks.

use std::collections::BTreeMap;

use crate::{
    agent::{AgentSpec, split_label},
    experiment::Experiment,
};

/// The parameters that say how much work an agent may do.
const BUDGETS: [&str; 8] =
    ["iterations", "rollouts", "effort", "worlds", "simulations", "samples", "nodes", "depth"];

/// Candidates that differ only in one number, in rising order of it.
#[derive(Debug, Clone)]
pub(crate) struct Curve<'a> {
    pub(crate) parameter: &'a str,
    pub(crate) points: Vec<(f64, usize)>,
}

/// A candidate as one of a family, whose members differ only in their parameters.
pub(crate) struct Member<'a> {
    /// Equal for all of one family.
    family: (&'a str, &'a str),
    /// What to call the family.
    pub(crate) name: &'a str,
    parameters: BTreeMap<&'a str, String>,
}

impl<'a> Member<'a> {
    fn new(agent: &'a AgentSpec, experiment: &'a Experiment) -> Self {
        let command = agent.command.as_deref().unwrap_or_default();
        if let Some(variant) = experiment.varied.get(&agent.label) {
            let (label, text) = split_label(&variant.template);
            let values = variant.values.iter().map(|(name, value)| (name.as_str(), value.clone()));
            let name = label.unwrap_or(text);
            return Self { family: (name, text), name, parameters: values.collect() };
        }
        if agent.name == "py" {
            let (name, given) = command.split_once(':').unwrap_or((command, ""));
            let pairs = given.split(',').filter_map(|pair| pair.split_once('='));
            let parameters = pairs.map(|(key, value)| (key.trim(), value.trim().to_owned()));
            return Self { family: (&agent.name, name), name, parameters: parameters.collect() };
        }
        let parameters = agent.parameters.pairs().collect();
        Self { family: (&agent.name, command), name: &agent.name, parameters }
    }

    /// Each candidate.
    pub(crate) fn all(experiment: &'a Experiment) -> Vec<Self> {
        experiment.agents.iter().map(|agent| Self::new(agent, experiment)).collect()
    }

    pub(crate) fn number(&self, parameter: &str) -> Option<f64> {
        self.parameters.get(parameter)?.parse().ok().filter(|number: &f64| number.abs() < 1e18)
    }

    /// The parameters that set it apart, or `None` if `other` is of another family.
    pub(crate) fn differences(&self, other: &Self) -> Option<Vec<(&'a str, &str)>> {
        let own = self.parameters.iter();
        let differing = own.filter(|&(name, value)| other.parameters.get(name) != Some(value));
        (self.family == other.family)
            .then(|| differing.map(|(&name, value)| (name, value.as_str())).collect())
    }
}

/// The candidates that have a number for `parameter`, each on one curve. A curve may be one point.
pub(crate) fn curves<'a>(experiment: &Experiment, parameter: &'a str) -> Vec<Curve<'a>> {
    let mut curves: Vec<Curve> = Vec::new();
    let members = Member::all(experiment);
    for (index, agent) in members.iter().enumerate() {
        let Some(value) = agent.number(parameter) else { continue };
        let is_its = |curve: &&mut Curve| {
            let changed = agent.differences(&members[curve.points[0].1]);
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
    let members = Member::all(experiment);
    let [first, others @ ..] = &members[..] else { return false };
    let mut changed = std::collections::BTreeSet::new();
    let changes_one = |other: &Member| match other.differences(first).as_deref() {
        Some(&[(name, _)]) => changed.insert(name.to_owned()),
        _ => false,
    };
    !experiment.self_play && others.len() > 1 && others.iter().all(changes_one)
}
