//! The examples in `--help`.

use clap::Command;

use crate::agent::Registry;

/// The part of a game that has commands to show, one to a line.
pub(crate) struct HelpExamples(pub(crate) &'static str);

const OF_ANY_GAME: HelpExamples = HelpExamples(include_str!("examples.txt"));

/// Ends the help of each command with the examples whose last call is to it.
pub(super) fn with_examples(program: Command, registry: &Registry) -> Command {
    let parts = registry.games().into_iter().filter_map(|game| registry.optional_part(game));
    let all: Vec<&'static str> =
        parts.chain([&OF_ANY_GAME]).flat_map(|HelpExamples(lines)| lines.lines()).collect();
    let using = |command: &str| {
        let calls = |line: &&str| {
            line.rsplit("cardlab ").next().and_then(|call| call.split(' ').next()) == Some(command)
        };
        all.iter().copied().filter(calls).collect::<Vec<_>>()
    };
    let first_steps =
        ["tournament", "run", "play"].into_iter().flat_map(|name| using(name).first().copied());
    showing(program, first_steps.collect()).mut_subcommands(|command| {
        let examples = using(command.get_name());
        showing(command, examples)
    })
}

fn showing(command: Command, examples: Vec<&str>) -> Command {
    if examples.is_empty() {
        return command;
    }
    let note = command.get_after_help().map_or(String::new(), |note| format!("\n\n{note}"));
    command.after_help(format!("Examples:\n  {}{note}", examples.join("\n  ")))
}
