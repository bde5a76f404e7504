//! `report.html`: one file, with its plots and its LaTeX table inside it and beside it.

mod figures;
mod plot;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use self::figures::{Figure, figures};
use super::{Listing, latex, numbers::stored, pieces::breakable, words::Statement};
use crate::{experiment::Experiment, results::Results};

pub(crate) const REPORT: &str = "report.html";
const LATEX: &str = "table.tex";
const TO_PDF: &str =
    r#"for f in plots/*.svg; do rsvg-convert -f pdf -o "${f%.svg}.pdf" "$f"; done"#;
/// A longer table starts folded.
const OPEN_ROWS: usize = 30;
/// On a phone, a row with more cells takes two lines.
const NARROW_COLUMNS: usize = 3;

fn plot_file(name: &str) -> String {
    format!("plots/{name}.svg")
}

/// Every file that [`report_files`] may make for this experiment.
pub(crate) fn report_file_names(experiment: &Experiment) -> Vec<String> {
    let plots = figures::names(experiment).into_iter().map(|name| plot_file(&name));
    plots.chain([LATEX, REPORT].map(String::from)).collect()
}

/// Each file's name and text.
pub(crate) fn report_files(results: &Results) -> Vec<(String, String)> {
    let figures = figures(results);
    let latex = latex::tables(results);
    let page = page(results, &figures, &latex).into_string();
    let plots = figures
        .into_iter()
        .map(|figure| (plot_file(&figure.name), figure.drawing.svg.into_string()));
    plots.chain([(LATEX.to_owned(), latex), (REPORT.to_owned(), page)]).collect()
}

fn page(results: &Results, figures: &[Figure], latex: &str) -> Markup {
    let experiment = &results.experiment;
    let title = if experiment.description.is_empty() {
        results.heading()
    } else {
        experiment.description.clone()
    };
    let mut statements = results.statements().into_iter();
    let mut figures = figures.iter();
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
                @if !experiment.description.is_empty() { p.question { (experiment.description) } }
                @if let Some(answer) = statements.next() {
                    h1 { (breakable(&answer.claim)) "." } (grounds(&answer))
                }
                @for caveat in results.caveats() { p.caveat { (results.caveat(&caveat)) } }
                p.note {
                    (results.heading()) ". Intervals are 95%, and treat a deal with all its \
                     rotations as one sample."
                }
                @if let Some(first) = figures.next() { (section(first)) }
                @for statement in statements { h2 { (breakable(&statement.claim)) "." } (grounds(&statement)) }
                @for figure in figures { (section(figure)) }
                h2 { "The numbers" }
                @for listing in results.listings() { (table(&listing)) }
                (table(&agent_listing(results)))
                details { summary { "The main result in LaTeX, as in " (LATEX) } pre { (latex) } }
                p.note { "For LaTeX, this turns the plots into PDF:" }
                pre { (TO_PDF) }
                @if !results.is_logged { h2 { "Reproduce it" } (commands(results)) }
            }
        }
    }
}

fn commands(results: &Results) -> Markup {
    let experiment = &results.experiment;
    html! {
        @if experiment.has_command() {
            p { "In this folder, to play the run again and compare:" }
            pre { "cardlab reproduce ." @if experiment.runs_programs() { " --allow-exec" } }
            p { "To play the same experiment" (experiment.command_place()) ":" }
            pre { (experiment.command()) }
        } @else {
            p {
                "No command can play this run again, since an agent was passed from Python as an \
                 object. Repeat that "
                "call with another folder, or name the agent as py:MODULE.FACTORY."
            }
        }
        @if let Some(command) = results.confirmation() {
            p { "To confirm the best candidate on a fresh seed" (experiment.command_place()) ":" }
            pre { (command) }
        }
    }
}

fn grounds(statement: &Statement) -> Markup {
    html! { ul { @for ground in &statement.grounds { li { (breakable(ground)) } } } }
}

fn section(Figure { drawing, .. }: &Figure) -> Markup {
    html! { section { h2 { (drawing.title) } p.note { (drawing.caption) } (drawing.svg) } }
}

fn agent_listing(results: &Results) -> Listing {
    let rows = results.experiment.everyone().enumerate().map(|(index, agent)| {
        let timing = results.timing.get(index);
        let times = timing.map_or([None; 2], |row| [row.cpu_per_decision, row.wall_per_decision]);
        let [cpu, wall] =
            times.map(|time| time.map_or("-".to_owned(), |time| format!("{:.2}", stored(time))));
        let revision = agent.revision.map_or("-".to_owned(), |revision| revision.to_string());
        let definition = format!("{} {}", agent.name, agent.arguments().replace(',', ", "));
        [agent.shown(), definition, revision, cpu, wall]
    });
    let header = ["agent", "name and parameters", "revision", "CPU µs a decision", "wall µs"];
    Listing::new("Agents", header, 2, rows)
}

fn table(listing: &Listing) -> Markup {
    let Listing { title, header, text_columns, rows } = listing;
    let shares = format!("--texts:{text_columns};--numbers:{}", header.len() - text_columns);
    html! {
        details open[rows.len() <= OPEN_ROWS] {
            summary { (title) }
            table.wide[header.len() > NARROW_COLUMNS] style=(shares) {
                thead { (listing.html_header()) }
                (listing.html_rows())
            }
        }
    }
}
