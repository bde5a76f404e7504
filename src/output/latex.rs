//! The main result and its tests as LaTeX tables, which need no package.

use sha2::{Digest, Sha256};

use super::{numbers::Printed, table::Listing};
use crate::{results::Results, text::hex};

/// Text that LaTeX sets as it stands.
fn escaped(text: &str) -> String {
    let escape = |letter: char| match letter {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{letter}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '<' => "\\textless{}".to_owned(),
        '>' => "\\textgreater{}".to_owned(),
        '|' => "\\textbar{}".to_owned(),
        '"' => "\\texttt{\\char34}".to_owned(),
        '`' => "\\texttt{\\char18}".to_owned(),
        // These would be read as arguments of the `\\` before them, or run together into a dash or
        // a quote.
        '[' | '*' => format!("{{{letter}}}"),
        '-' | '\'' => format!("{letter}{{}}"),
        _ if letter.is_control() => " ".to_owned(),
        _ => letter.to_string(),
    };
    text.chars().map(escape).collect()
}

/// The key for `\ref`. It differs between the experiments of a paper, and stays when one is played
/// longer or on another seed.
fn label(results: &Results) -> String {
    let experiment = &results.experiment;
    let agents: Vec<&str> = experiment.everyone().map(|agent| agent.label.as_str()).collect();
    let rules: Vec<String> = experiment.changed_rules().collect();
    let design = [experiment.mixed, experiment.self_play, experiment.fresh_deals, experiment.aivat];
    let unit = experiment.size.unit().name();
    let key = serde_json::json!([experiment.description, agents, rules, design, unit]);
    let game = experiment.game.name().replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
    format!("tab:{game}-{}", &hex(&Sha256::digest(key.to_string()))[..6])
}

pub(super) fn tables(results: &Results) -> String {
    let label = label(results);
    let main = results.main_listing();
    let description = &results.experiment.description;
    let caption = format!("{description} {}; 95% intervals in brackets.", results.heading());
    let mut text = "% Written by cardlab. Use it with \\input.\n".to_owned();
    text += &table(&main, caption.trim_start(), &label);
    let tests = results.test_listing();
    if !tests.rows.is_empty() && !main.header.ends_with(&tests.header) {
        let caption = format!(
            "{}, by {}; {}. Intervals are 95%, and p-values are corrected by Holm's method.",
            tests.title,
            results.metric().name(),
            results.heading()
        );
        text += &table(&tests, &caption, &format!("{label}-tests"));
    }
    text
}

fn table(listing: &Listing, caption: &str, label: &str) -> String {
    let line = |cells: Vec<String>| format!("    {} \\\\\n", cells.join(" & "));
    let cell = |(column, cell): (usize, &Printed)| match cell.to_string() {
        text if column < listing.text_columns => escaped(&text),
        number => {
            number.replace('%', "\\%").replace('<', "$<$").replace('-', "$-$").replace('+', "$+$")
        }
    };
    let header = line(listing.header.iter().map(|name| escaped(name)).collect());
    let rows: String =
        listing.rows.iter().map(|row| line(row.iter().enumerate().map(cell).collect())).collect();
    let alignment =
        "l".repeat(listing.text_columns) + &"r".repeat(listing.header.len() - listing.text_columns);
    format!(
        "\\begin{{table}}\n  \\centering\\small\n  \\caption{{{}}}\n  \\label{{{label}}}\n  \
         \\begin{{tabular}}{{{alignment}}}\n    \\hline\n{header}    \\hline\n\
         {rows}    \\hline\n  \\end{{tabular}}\n\\end{{table}}\n",
        escaped(caption)
    )
}
