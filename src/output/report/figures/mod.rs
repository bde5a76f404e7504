//! Which plots a run gets, and in what order.

mod standings;
mod sweeps;

use maud::Markup;

use crate::{
    experiment::Experiment,
    output::numbers::stored_estimate,
    results::{Metric, Results, is_ablation, is_budget_study},
    stats::Estimate,
};

pub(super) struct Figure {
    pub(super) name: String,
    pub(super) drawing: Drawing,
}

pub(super) struct Drawing {
    pub(super) title: String,
    pub(super) caption: String,
    pub(super) svg: Markup,
}

impl Drawing {
    /// `plot` gets the title, and gives `None` if the run has nothing to show.
    fn new(title: &str, caption: &str, plot: impl FnOnce(&str) -> Option<Markup>) -> Option<Self> {
        Some(Self { title: title.to_owned(), caption: caption.to_owned(), svg: plot(title)? })
    }
}

type Draw = fn(&Results) -> Option<Drawing>;

const FIXED: [(&str, Draw); 8] = [
    ("ratings", standings::ratings),
    ("head-to-head", standings::head_to_head),
    ("differences", standings::differences),
    ("cost", sweeps::cost),
    ("seats", standings::seats),
    ("details", standings::details),
    ("margins", standings::margins),
    ("pairing", standings::pairing),
];
const SWEEP: &str = "sweep-";

pub(super) fn names(experiment: &Experiment) -> Vec<String> {
    let swept =
        sweeps::parameters(experiment).into_iter().map(|parameter| format!("{SWEEP}{parameter}"));
    FIXED.iter().map(|(name, _)| name.to_string()).chain(swept).collect()
}

/// How the names begin of the plots that answer the experiment's own question.
fn leading(results: &Results) -> &'static [&'static str] {
    match &results.experiment {
        experiment if experiment.self_play => &["details", "seats"],
        experiment if is_budget_study(experiment) => &["cost", SWEEP],
        experiment if is_ablation(experiment) => &["differences", "head-to-head"],
        _ if results.compares_candidates() => &[SWEEP, "differences", "head-to-head"],
        experiment if !experiment.against.is_empty() => &["head-to-head"],
        _ => &[SWEEP],
    }
}

pub(super) fn figures(results: &Results) -> Vec<Figure> {
    let fixed = FIXED.iter().map(|(_, draw)| draw(results));
    let swept = sweeps::parameters(&results.experiment)
        .into_iter()
        .map(|parameter| sweeps::sweep(results, parameter));
    let named = names(&results.experiment).into_iter().zip(fixed.chain(swept));
    let mut figures: Vec<Figure> =
        named.filter_map(|(name, drawing)| Some(Figure { name, drawing: drawing? })).collect();
    let leading = leading(results);
    figures.sort_by_key(|figure| {
        leading.iter().position(|start| figure.name.starts_with(start)).unwrap_or(usize::MAX)
    });
    figures
}

impl Metric {
    fn axis_name(self) -> &'static str {
        match self {
            Self::WinRate => "games won, %",
            Self::Margin => "margin, points a hand",
            Self::AivatMargin => "luck-free margin, points a hand",
        }
    }

    fn plotted(self, estimate: Estimate) -> Estimate {
        stored_estimate(estimate).scaled(self.factor())
    }
}
