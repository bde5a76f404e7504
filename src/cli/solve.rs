//! `cardlab solve`.

use std::path::PathBuf;

use serde_json::json;

use super::{advise::answer_each, console::wrap};
use crate::{
    agent::Registry,
    error::Result,
    output::columns,
    solving::{MOST_ITERATIONS, Solution, SolvedMove, Solving},
    text::parse_count,
};

/// Solve the round of a position: its value, the mixed strategy, and each move's value
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Args {
    /// Positions in JSON, one a line (default: standard input)
    #[arg(value_name = "POSITION FILE")]
    file: Option<PathBuf>,
    /// As for the agent `solver`: more take longer, and leave less exploitability
    #[arg(long, value_name = "N")]
    iterations: Option<String>,
    /// Answer each position with a line of JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) fn execute(self, registry: &Registry) -> Result<()> {
        let parse = |text: &String| parse_count("--iterations", text, 1..=MOST_ITERATIONS.into());
        let iterations = self.iterations.as_ref().map(parse).transpose()?.map(|count| count as u32);
        answer_each(self.file.as_deref(), self.json, |line| {
            let solver = Solving::of(registry.find_game(&line.game)?, registry)?;
            let solution = (solver.solve)(&line, iterations)?;
            Ok(if self.json { json!(solution).to_string() } else { describe(&solution) })
        })
    }
}

fn describe(Solution { value, exploitability, moves }: &Solution<String>) -> String {
    let row = |SolvedMove { mv, probability, value }: &SolvedMove<String>| {
        vec![mv.clone(), format!("{:.1}%", 100.0 * probability), format!("{value:+.2}")]
    };
    let table =
        columns(&["move", "probability", "expected margin"], 1, moves.iter().map(row).collect());
    let summary = format!(
        "When this round began, the first mover's margin for the hand was worth {value:+.3}. A \
         best response would gain {exploitability:.3} points from this solution of the round."
    );
    format!("{}\n\n{table}", wrap(&summary))
}
