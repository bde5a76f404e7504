//! The command line, with one file for each command.

mod advise;
mod adviser;
mod agents;
mod bot;
mod console;
mod merge;
mod play;
mod replay;
mod reproduce;
mod run;
mod tournament;
mod train;

use std::{path::PathBuf, process::ExitCode};

use clap::{CommandFactory, Parser};

use self::console::say;
use crate::{error::Result, registry::Registry, run::note};

const EXAMPLES: &str = "\
Examples:
  cardlab tournament pishti random greedy counter --games 1M
  cardlab tournament pits counter mc ismcts --against greedy --hands 1000
  cardlab run experiments/pishti-notes.toml
  cardlab play pishti

Exit status: 0 done, 1 a check or the run failed, 2 bad input, 130 interrupted.";

/// Fast, reproducible tournaments between agents for the card games Pishti and Pits
#[derive(Parser)]
#[command(name = "cardlab", version, after_help = EXAMPLES, max_term_width = 100)]
enum Command {
    Tournament(Box<tournament::Args>),
    Run(run::Args),
    Reproduce(reproduce::Args),
    Merge(merge::Args),
    /// Write report.html and the plots again from a finished run's files
    #[command(after_help = "Example:\n  cardlab report results/pishti-ladder")]
    Report {
        /// The run's folder
        dir: PathBuf,
    },
    Replay(replay::Args),
    Play(play::Args),
    Advise(Box<advise::Args>),
    Bot(bot::Args),
    /// List every agent, with its games, parameters and defaults
    Agents,
    Train(train::Args),
    /// Print a script that completes cardlab's commands in a shell
    #[command(after_help = "Example:\n  source <(cardlab completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// Runs the whole `cardlab` command line on the process's arguments, with the agents of `registry`.
pub fn main(registry: &Registry) -> ExitCode {
    let command = Command::try_parse().unwrap_or_else(|error| {
        let has_exec = std::env::args_os().any(|word| word.to_string_lossy().contains("exec:"));
        if has_exec && error.kind() == clap::error::ErrorKind::UnknownArgument {
            note("hint: an exec: agent and its arguments go in one pair of quotes: 'exec:python3 -u bot.py'");
        }
        error.exit()
    });
    let Err(error) = execute(command, registry) else { return ExitCode::SUCCESS };
    match error.exit_status() {
        0 => {}
        130 => note(&error.to_string()),
        _ => note(&format!("{}error:{0:#} {error}", console::ALARM)),
    }
    error.exit_status().into()
}

fn execute(command: Command, registry: &Registry) -> Result<()> {
    match command {
        Command::Tournament(args) => args.execute(registry),
        Command::Run(args) => args.execute(registry),
        Command::Reproduce(args) => args.execute(registry),
        Command::Merge(args) => args.execute(),
        Command::Report { dir } => say(format_args!("Wrote {}", crate::run::rewrite_report(&dir)?.display())),
        Command::Replay(args) => args.execute(),
        Command::Play(args) => args.execute(registry),
        Command::Advise(args) => args.execute(registry),
        Command::Bot(args) => args.execute(registry),
        Command::Agents => say(agents::listing(registry)),
        Command::Train(args) => args.execute(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "cardlab", &mut script);
            say(String::from_utf8_lossy(&script))
        }
    }
}
