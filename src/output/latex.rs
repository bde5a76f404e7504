//! The main result as a LaTeX table, which needs no package.

use super::numbers::Printed;
use crate::results::Results;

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

pub(super) fn table(results: &Results) -> String {
    let listing = results.main_listing();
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
    let caption = format!(
        "{} {}; 95% intervals in brackets.",
        results.experiment.description,
        results.heading()
    );
    format!(
        "% Written by cardlab. Use it with \\input.\n\\begin{{table}}\n  \\centering\\small\n  \
         \\caption{{{}}}\n  \\begin{{tabular}}{{{alignment}}}\n    \\hline\n{header}    \\hline\n\
         {rows}    \\hline\n  \\end{{tabular}}\n\\end{{table}}\n",
        escaped(caption.trim_start())
    )
}
