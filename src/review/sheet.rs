//! `review.csv`.

use std::fmt::Write;

use super::{game::Logged, judge::UNIT};
use crate::{
    game::Scale,
    text::{csv_field, is_formula},
};

pub(super) const HEADER: &str = "game,hand,move,seat,agent,played,best,loss,kind,gap,error,\
    basis,scale,played_value,best_value\n";

/// Another engine's log may have any label, and a spreadsheet must not run it.
fn as_text(label: &str) -> String {
    csv_field(&format!("{}{label}", if is_formula(label) { "'" } else { "" }))
}

pub(super) fn rows(game: &Logged) -> String {
    let labels: Vec<String> = game.labels.iter().map(|label| as_text(label)).collect();
    let mut text = String::new();
    for (choice, verdict) in game.judged() {
        let [played_value, best_value] = [&verdict.played, &verdict.best].map(|mv| {
            let listed = verdict.values.iter().find(|(listed, _)| listed == mv);
            let value = listed.and_then(|&(_, value)| value);
            value.map_or(String::new(), |value| format!("{value:.6}"))
        });
        let lead = verdict.lead;
        let _ = writeln!(
            text,
            "{},{},{},{},{},{},{},{:.4},{},{:.4},{:.4},{},{},{played_value},{best_value}",
            game.number,
            choice.hand,
            choice.turn,
            choice.seat,
            labels[choice.seat],
            verdict.played,
            verdict.best,
            lead.loss() as f64 * UNIT,
            verdict.decision,
            lead.gap as f64 * UNIT,
            lead.error,
            if lead.by_playouts { "playouts" } else { "adviser" },
            if verdict.scale == Scale::Win { "win" } else { "margin" },
        );
    }
    text
}
