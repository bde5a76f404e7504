//! `report.html`: one file, with its plots inside it and beside it.

mod figures;
mod heat_map;
mod intervals;
mod lines;
mod svg;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use self::figures::{Figure, figures};
use super::listings::Listing;
use crate::{experiment::Experiment, results::Results};

pub(crate) const REPORT: &str = "report.html";
/// A longer table starts folded.
const OPEN_ROWS: usize = 30;

fn plot_file(name: &str) -> String {
    format!("plots/{name}.svg")
}

/// Every file that [`report_files`] may make for this experiment.
pub(crate) fn report_file_names(experiment: &Experiment) -> Vec<String> {
    figures::names(experiment).iter().map(|name| plot_file(name)).chain([REPORT.to_owned()]).collect()
}

/// Each file's name and text.
pub(crate) fn report_files(results: &Results) -> Vec<(String, String)> {
    let figures = figures(results);
    let page = page(results, &figures).into_string();
    figures
        .into_iter()
        .map(|figure| (plot_file(&figure.name), figure.svg.into_string()))
        .chain([(REPORT.to_owned(), page)])
        .collect()
}

fn page(results: &Results, figures: &[Figure]) -> Markup {
    let experiment = &results.experiment;
    let title = if experiment.description.is_empty() { results.heading() } else { experiment.description.clone() };
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                link rel="icon" href="data:,";
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body {
                h1 { (results.statement().sentence()) }
                @if !experiment.description.is_empty() { p { (experiment.description) } }
                p.note { (results.heading()) ". Intervals are 95%, and treat a deal with all its rotations as one sample." }
                @for caveat in results.caveats() { p { (results.caveat(&caveat)) } }
                @for figure in figures {
                    section {
                        h2 { (figure.title) }
                        p.note { (figure.caption) }
                        .scroll { (figure.svg) }
                    }
                }
                h2 { "The numbers" }
                @for listing in results.listings() { (table(&listing)) }
                (table(&agent_listing(results)))
                h2 { "Reproduce it" }
                p { "In this folder, to play the run again and compare:" }
                pre { "cardlab reproduce ." @if experiment.runs_programs() { " --allow-exec" } }
                p { "To play the same experiment" (experiment.command_place()) ":" }
                pre { (experiment.command()) }
                @if let Some(command) = results.confirmation() {
                    p { "To confirm the best candidate on a fresh seed" (experiment.command_place()) ":" }
                    pre { (command) }
                }
            }
        }
    }
}

fn agent_listing(results: &Results) -> Listing {
    let rows = results.experiment.everyone().enumerate().map(|(index, agent)| {
        let time = results.timing.get(index).and_then(|row| row.wall_per_decision);
        let time = time.map_or("-".to_owned(), |time| format!("{time:.2}"));
        let revision = agent.revision.map_or("-".to_owned(), |revision| revision.to_string());
        vec![agent.shown(), agent.name.clone(), agent.arguments().replace(',', ", "), revision, time]
    });
    let header = vec!["agent", "name", "parameters", "revision", "µs a decision"];
    Listing { title: "Agents", header, text_columns: 3, rows: rows.collect() }
}

fn table(Listing { title: name, header, text_columns, rows }: &Listing) -> Markup {
    html! {
        @if !rows.is_empty() {
            details open[rows.len() <= OPEN_ROWS] {
                summary { (name) }
                .scroll {
                    table {
                        thead { tr { @for (column, cell) in header.iter().enumerate() { th.number[column >= *text_columns] { (cell) } } } }
                        @for row in rows {
                            tr { @for (column, cell) in row.iter().enumerate() { td.number[column >= *text_columns] { (cell) } } }
                        }
                    }
                }
            }
        }
    }
}
