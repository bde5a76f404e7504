//! The examples in `--help`, which the games supply.

use clap::Command;

use crate::agent::Registry;

/// The part of a game that has commands to show, one to a line.
pub(crate) struct HelpExamples(pub(crate) &'static str);

/// Ends the help of each command with the examples whose last call is to it.
pub(super) fn with_examples(program: Command, registry: &Registry) -> Command {
    let parts = registry.games().into_iter().filter_map(|game| registry.optional_part(game));
    let all: Vec<&'static str> = parts.flat_map(|HelpExamples(lines)| lines.lines()).collect();
    let using = |command: &str| {
        let word = format!("{command} ");
        let last_call = |line: &'static str| line.rsplit("cardlab ").next().unwrap_or(line);
        all.iter().copied().filter(move |line| last_call(line).starts_with(&word))
    };
    let first_steps = ["tournament", "run", "play"].into_iter().flat_map(|name| using(name).next());
    showing(program, first_steps.collect()).mut_subcommands(|command| {
        let examples = using(command.get_name()).collect();
        showing(command, examples)
    })
}

fn showing(command: Command, examples: Vec<&str>) -> Command {
    if examples.is_empty() {
        return command;
    }
    let note = command.get_after_help().map_or(String::new(), |note| format!("\n\n{note}"));
    let note = note.strip_prefix("\n\nExamples:").unwrap_or(&note);
    command.after_help(format!("Examples:\n  {}{note}", examples.join("\n  ")))
}
