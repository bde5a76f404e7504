//! `review.csv`.

use std::fmt::Write;

use super::{
    game::Logged,
    judge::{GRADES, UNIT},
};
use crate::text::{csv_field, is_formula};

pub(super) const HEADER: &str = "game,hand,move,seat,agent,played,best,loss,kind,gap,error,\
    basis,scale,played_value,best_value,cost,grade,reason\n";

/// Another engine's log may have any label, and a spreadsheet must not run it.
fn as_text(label: &str) -> String {
    csv_field(&format!("{}{label}", if is_formula(label) { "'" } else { "" }))
}

pub(super) fn rows(game: &Logged) -> String {
    let labels: Vec<String> = game.labels.iter().map(|label| as_text(label)).collect();
    let mut text = String::new();
    for (choice, verdict) in game.judged() {
        let [played_value, best_value] = [&verdict.played, &verdict.best].map(|mv| {
            let value = verdict.listed(mv).and_then(|listed| listed.value);
            value.map_or(String::new(), |value| format!("{value:.6}"))
        });
        let lead = verdict.lead;
        let reason = verdict.reason();
        let _ = writeln!(
            text,
            "{},{},{},{},{},{},{},{:.4},{},{:.4},{:.4},{},{},\
             {played_value},{best_value},{:.4},{},{}",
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
            if verdict.is_chance { "win" } else { "margin" },
            verdict.cost,
            verdict.grade.map_or("", |grade| GRADES[grade]),
            if reason.is_empty() { reason } else { as_text(&reason) },
        );
    }
    text
}
