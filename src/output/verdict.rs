//! Who is stronger, in words.

use std::cmp::Ordering;

use super::{
    Metric, Results, Row,
    sheets::{COMPARISONS, DIFFERENCE, FIELD, SEATS, SPRT, SUMMARY},
};
use crate::{
    experiment::{AgentSpec, Experiment},
    text::{counted, listed},
};

const CANNOT_TELL: &str = "This run cannot tell who is stronger";

pub(super) fn verdict(results: &Results) -> String {
    let experiment = &results.experiment;
    let sentence = if experiment.sprt.is_some() {
        sequential(results)
    } else if experiment.self_play {
        self_play(results)
    } else if compares_candidates(experiment) {
        best_candidate(results)
    } else if experiment.against.len() > 1 {
        lone_candidate(results)
    } else {
        strongest(results)
    };
    sentence.unwrap_or_else(|| format!("{CANNOT_TELL}."))
}

fn compares_candidates(experiment: &Experiment) -> bool {
    experiment.mixed || (experiment.agents.len() > 1 && !experiment.against.is_empty())
}

/// Which side of par a row's interval lies on; equal if it holds par.
fn side(results: &Results, row: Row) -> Ordering {
    let experiment = &results.experiment;
    let spread =
        |metric: Metric| Some((metric, row.estimate(metric.column())?.interval.filter(|[low, high]| low < high)?));
    // Margins that never varied have no useful interval, but the win rate always has one.
    match spread(Metric::of(experiment)).or_else(|| spread(Metric::WinRate)) {
        Some((metric, [low, _])) if low > metric.par(experiment) => Ordering::Greater,
        Some((metric, [_, high])) if high < metric.par(experiment) => Ordering::Less,
        _ => Ordering::Equal,
    }
}

/// How two agents compare at the tables where they met; equal if those disagree.
fn compare(results: &Results, agent: &str, other: &str) -> Ordering {
    let side_of = |agent, other| results.meeting(agent, other).map_or(0, |row| side(results, row) as i8);
    (side_of(agent, other) - side_of(other, agent)).cmp(&0)
}

/// A row's figure, as in `counter wins 61.20% of games against greedy (95% interval …)`.
fn evidence(results: &Results, row: Row) -> Option<String> {
    let experiment = &results.experiment;
    let metric = Metric::of(experiment);
    let estimate = row.estimate(metric.column())?;
    let show = metric.writer(estimate);
    let (agent, opponent, value) =
        (results.shown(row.text("agent")), results.shown(row.text("opponent")), show(estimate.value));
    let against = match (row.text("seat"), experiment.game.seats() - 1) {
        ("", _) if experiment.mixed => "against the field".to_owned(),
        ("", 1) => format!("against {opponent}"),
        ("", others) => format!("against {others} seats of {opponent}"),
        (seat, _) => format!("from seat {seat}"),
    };
    let mut remarks: Vec<String> =
        estimate.interval.iter().map(|&[low, high]| format!("95% interval {} to {}", show(low), show(high))).collect();
    if metric == Metric::WinRate && experiment.game.seats() > 2 {
        remarks.push(format!("par is {:.0}%", 100.0 * metric.par(experiment)));
    }
    let remarks = if remarks.is_empty() { String::new() } else { format!(" ({})", remarks.join("; ")) };
    Some(match metric {
        Metric::WinRate => format!("{agent} wins {value} of games {against}{remarks}"),
        Metric::Margin => format!("{agent} has a margin of {value} points a hand {against}{remarks}"),
    })
}

fn names(results: &Results, labels: &[&str]) -> String {
    const MOST: usize = 4;
    let mut names: Vec<String> = labels.iter().take(MOST).map(|label| results.shown(label)).collect();
    names.extend((labels.len() > MOST).then(|| counted(labels.len() - MOST, "other")));
    listed(names, "and")
}

fn strongest(results: &Results) -> Option<String> {
    let ranked: Vec<&str> = results.ranking().into_iter().map(|row| row.text("agent")).collect();
    let unbeaten =
        |agent: &&str| ranked.iter().filter(|other| *other != agent && compare(results, agent, other).is_le()).count();
    // Ratings go by wins and a verdict on hands by margin, so the top of the one need not win the other.
    let best = ranked.iter().copied().find(|agent| unbeaten(agent) == 0).or(ranked.first().copied())?;
    let rivals: Vec<&str> = ranked.iter().copied().filter(|&other| other != best).collect();
    let doubtful: Vec<&str> = rivals.iter().copied().filter(|rival| compare(results, best, rival).is_le()).collect();
    let rival = *doubtful.first().or(rivals.first())?;
    let evidence = evidence(results, results.meeting(best, rival).or_else(|| results.meeting(rival, best))?)?;
    let best_name = results.shown(best);
    Some(match (doubtful.is_empty(), rivals.len()) {
        (true, 1) => format!("{best_name} is stronger than {}: {evidence}.", results.shown(rival)),
        (true, _) => format!("{best_name} is the strongest, and beats every other agent: {evidence}."),
        (false, _) if compare(results, best, rival).is_lt() => {
            format!("No agent beats all the others. {best_name} rates highest, but {evidence}.")
        }
        (false, _) => {
            format!("{CANNOT_TELL} among {}: {evidence}.", names(results, &[&[best], &doubtful[..]].concat()))
        }
    })
}

fn lone_candidate(results: &Results) -> Option<String> {
    let agent = results.experiment.agents.first()?;
    let clause = |(order, words): (Ordering, &str)| {
        let labels = results.experiment.against.iter().map(|opponent| opponent.label.as_str());
        let matching: Vec<&str> = labels.filter(|opponent| compare(results, &agent.label, opponent) == order).collect();
        (!matching.is_empty()).then(|| format!("{words} {}", names(results, &matching)))
    };
    let clauses = [
        (Ordering::Greater, "is stronger than"),
        (Ordering::Less, "is weaker than"),
        (Ordering::Equal, "cannot be told from"),
    ];
    Some(format!("{} {}.", agent.shown(), clauses.into_iter().filter_map(clause).collect::<Vec<_>>().join("; it ")))
}

/// The candidates, best first by their mean over all opponents.
fn ranked_candidates(results: &Results) -> Vec<&AgentSpec> {
    let column = Metric::of(&results.experiment).column();
    let total = |agent: &AgentSpec| -> f64 {
        results.rows(SUMMARY).filter(|row| row.text("agent") == agent.label).filter_map(|row| row.number(column)).sum()
    };
    let mut ranked: Vec<(f64, &AgentSpec)> =
        results.experiment.agents.iter().map(|agent| (total(agent), agent)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.into_iter().map(|(_, agent)| agent).collect()
}

/// The comparisons that involve `best`, each with the other candidate and the sign that makes the
/// difference `best`'s lead.
pub(super) fn leads_of<'a>(results: &'a Results, best: &'a str) -> impl Iterator<Item = (&'a str, f64, Row<'a>)> {
    results.rows(COMPARISONS).filter_map(move |row| match (row.text("agent"), row.text("other")) {
        (agent, other) if agent == best => Some((other, 1.0, row)),
        (agent, other) if other == best => Some((agent, -1.0, row)),
        _ => None,
    })
}

pub(super) fn best_candidate_label(results: &Results) -> Option<&str> {
    compares_candidates(&results.experiment).then(|| ranked_candidates(results)[0].label.as_str())
}

fn best_candidate(results: &Results) -> Option<String> {
    let ranked = ranked_candidates(results);
    let best = ranked.first()?;
    let is_behind = |rival: &str| {
        let significant = leads_of(results, &best.label)
            .filter(|&(other, _, row)| other == rival && row.number("p_holm").is_some_and(|p| p < 0.05));
        let leads: Vec<f64> =
            significant.filter_map(|(_, sign, row)| Some(sign * row.number(DIFFERENCE[0])?)).collect();
        !leads.is_empty() && leads.iter().all(|&lead| lead > 0.0)
    };
    let doubtful: Vec<&str> =
        ranked[1..].iter().map(|agent| agent.label.as_str()).filter(|rival| !is_behind(rival)).collect();
    let opponent = results.experiment.against.first().map_or(FIELD, |opponent| &opponent.label);
    let evidence = evidence(results, results.meeting(&best.label, opponent)?)?;
    let group = if results.experiment.mixed { "at the table" } else { "candidate" };
    Some(match doubtful[..] {
        [] => format!("{} is the strongest {group}: {evidence}.", best.shown()),
        _ => format!(
            "{} does best, but this run cannot tell it from {}: {evidence}.",
            best.shown(),
            names(results, &doubtful)
        ),
    })
}

/// The best of many looks better than it is, so it should be played again against the runner-up.
pub(super) fn confirmation(results: &Results) -> Option<String> {
    let experiment = &results.experiment;
    let agents = ranked_candidates(results).get(..2)?.iter().copied().cloned().collect();
    let again = Experiment { agents, seed: experiment.seed.wrapping_add(1), ..experiment.clone() };
    (!experiment.against.is_empty()).then(|| again.command())
}

fn self_play(results: &Results) -> Option<String> {
    let column = Metric::of(&results.experiment).column();
    let value = |row: &Row| row.number(column).unwrap_or(f64::MIN);
    let best = results.rows(SEATS).max_by(|a, b| value(a).total_cmp(&value(b)))?;
    let opening = if side(results, best).is_gt() {
        "The largest edge of a seat in self-play"
    } else {
        "This run shows no edge for any seat"
    };
    Some(format!("{opening}: {}.", evidence(results, best)?))
}

fn sequential(results: &Results) -> Option<String> {
    let row = results.rows(SPRT).next()?;
    let [elo0, elo1] = results.experiment.sprt?;
    let [agent, other] = [0, 1].map(|agent| results.experiment.agent(agent).shown());
    let after = format!(
        "after {} (log-likelihood ratio {:.2})",
        counted(row.number("deals")? as u64, "deal"),
        row.number("llr")?
    );
    let finding = match row.text("verdict") {
        "h1" => format!("accepts H1 {after}: {agent}'s rating less {other}'s is above {elo0:+} normalized Elo"),
        "h0" => format!("accepts H0 {after}: {agent}'s rating less {other}'s is below {elo1:+} normalized Elo"),
        _ => format!("is undecided {after}"),
    };
    Some(format!("The sequential test {finding}. Stopping on the result biases the estimates and their intervals."))
}
