//! A comparison of runs, as terminal text.

use std::{cmp::Ordering, collections::BTreeSet, fmt};

use super::{
    Listing,
    numbers::{Printed, p_value},
    words::some_of,
};
use crate::{
    results::{Comparison, Results, Shift, Unpaired},
    text::printable,
};

impl Comparison {
    /// What a row is about, in words that name the first run's too where that is another.
    fn names(&self, shift: &Shift) -> [String; 2] {
        let [was, is] = [(0, shift.first_row), (shift.run, shift.row)].map(|(run, row)| {
            let results = &self.runs[run].1;
            let meeting = results.summary[row].meeting;
            [results.shown(meeting.agent), results.shown(meeting.opponent)]
        });
        [0, 1].map(|at| match was[at] == is[at] {
            true => is[at].clone(),
            false => format!("{} (was {})", is[at], was[at]),
        })
    }

    fn listing(&self, shifts: &[Shift]) -> Listing {
        let row = |shift: &Shift| {
            let metric = shift.metric;
            let value = |run: &Results, row: usize| {
                metric.show(metric.read(&run.summary[row].score), metric.par(&run.experiment))
            };
            let [agent, opponent] = self.names(shift).map(Printed::from);
            [
                agent,
                opponent,
                value(&self.runs[0].1, shift.first_row).bare(),
                value(&self.runs[shift.run].1, shift.row).bare(),
                metric.show(shift.difference, 0.0),
                shift.p_holm.map_or("-".to_owned(), p_value).into(),
                if shift.unpaired.is_none() { "yes" } else { "no" }.to_owned().into(),
            ]
        };
        let header = ["agent", "against", "before", "after", "difference", "p (Holm)", "paired"];
        Listing::new("", header, 2, shifts.iter().map(row))
    }

    /// The verdict on one later run, and what a reader must know beside it.
    fn findings(&self, shifts: &[Shift]) -> Vec<String> {
        let (name, later) = &self.runs[shifts[0].run];
        let outcomes = [
            (Ordering::Greater, "Stronger in"),
            (Ordering::Less, "Weaker in"),
            (Ordering::Equal, "No clear change in"),
        ];
        let mut lines = Vec::new();
        for (order, words) in outcomes {
            let matching = shifts.iter().filter(|shift| shift.shows() == order);
            let names: Vec<_> = matching.map(|shift| self.names(shift).join(" against ")).collect();
            lines.extend(
                (!names.is_empty()).then(|| format!("{words} {name}: {}.", some_of(names))),
            );
        }
        for why in BTreeSet::from_iter(shifts.iter().filter_map(|shift| shift.unpaired)) {
            let reason = match why {
                Unpaired::Company => "the opponents or partners differ, which may be all its cause",
                Unpaired::Rules => "the rules differ, which may be all its cause",
                Unpaired::Deals => "the deals differ; one seed and size would be more precise",
                Unpaired::NoTally => "a run lacks its tally.json",
            };
            lines.push(format!("A difference is unpaired where {reason}."));
        }
        for (name, run) in [(&self.runs[0].0, &self.runs[0].1), (name, later)] {
            lines.extend(run.faults().map(|faults| format!("In {name}: {}", run.caveat(&faults))));
            let bias =
                format!("In {name}, a sequential test stopped on the result, which biases it.");
            lines.extend(run.sprt.and(Some(bias)));
        }
        lines
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let section = |shifts: &[Shift]| {
            let (name, later) = &self.runs[shifts[0].run];
            format!(
                "{}: the {} before, in {}, and after, in {name}, with 95% intervals\n\n{}\n\n{}",
                later.experiment.game.name(),
                shifts[0].metric.name(),
                self.runs[0].0,
                self.listing(shifts).text(),
                self.findings(shifts).join("\n")
            )
        };
        let sections: Vec<_> = self.shifts.chunk_by(|a, b| a.run == b.run).map(section).collect();
        f.write_str(&printable(&sections.join("\n\n")))
    }
}
