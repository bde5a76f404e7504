//! The command line, with one file for each command.

mod advise;
mod adviser;
mod agents;
mod bot;
mod calibrate;
mod compare;
mod console;
mod exploit;
mod flags;
mod help;
mod library;
mod merge;
mod meter;
mod play;
mod prompt;
mod replay;
mod report;
mod reproduce;
mod review;
mod run;
mod serve;
mod solve;
mod tournament;
mod train;

use std::{ffi::OsString, process::ExitCode};

use clap::{CommandFactory, FromArgMatches, Parser};

use self::console::{note, say};
pub(crate) use self::help::HelpExamples;
pub use self::library::Attack;
use crate::{
    agent::{Parts, Registry},
    error::Result,
    game::Game,
    halt::pass_on_ctrl_c,
};

const NOTE: &str = "\
Exit status: 0 done, 1 a check or the run failed, 2 bad input, 130 interrupted.";

/// Fast, reproducible tournaments between agents for card games with hidden information
#[derive(Parser)]
#[command(name = "cardlab", version, after_help = NOTE, max_term_width = 100)]
enum Command {
    Tournament(Box<tournament::Args>),
    Run(run::Args),
    Reproduce(reproduce::Args),
    Merge(merge::Args),
    Compare(compare::Args),
    Report(report::Args),
    Replay(replay::Args),
    Review(review::Args),
    Play(play::Args),
    Serve(serve::Args),
    Advise(Box<advise::Args>),
    Solve(solve::Args),
    Bot(bot::Args),
    /// List every agent, with its games, parameters and defaults
    Agents {
        /// Only those of this game
        game: Option<String>,
    },
    Calibrate(calibrate::Args),
    Train(train::Args),
    Exploit(exploit::Args),
    /// Print a script that completes cardlab's commands in a shell
    #[command(after_help = "Example:\n  source <(cardlab completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// Runs the whole `cardlab` command line on the process's arguments, with the games and agents of
/// `registry`.
pub fn main(registry: &Registry) -> ExitCode {
    run_command(registry, std::env::args_os()).into()
}

/// Runs the command line on `arguments`, of which the first is the program's name, and returns its
/// exit status.
///
/// It acts as a program does, so call it from one's `main`: it prints, catches Ctrl-C and SIGTERM
/// from then on, and after a Ctrl-C from the terminal ends the process by that signal. To play from
/// within a larger program, use a [`Tournament`](crate::Tournament).
///
/// ```
/// let registry = cardlab::Registry::new();
/// assert_eq!(cardlab::run_command(&registry, ["cardlab", "--version"]), 0);
/// assert_eq!(cardlab::run_command(&registry, ["cardlab", "tournament", "chess", "random"]), 2);
/// ```
pub fn run_command(
    registry: &Registry,
    arguments: impl IntoIterator<Item = impl Into<OsString>>,
) -> u8 {
    let arguments: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
    let words: Vec<String> =
        arguments.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    console::PROGRAM.get_or_init(|| words.first().cloned().unwrap_or_default());
    let matches = help::with_examples(Command::command(), registry).try_get_matches_from(arguments);
    let command = match matches.and_then(|matches| Command::from_arg_matches(&matches)) {
        Ok(command) => command,
        Err(error) => {
            if error.kind() == clap::error::ErrorKind::UnknownArgument
                && words.iter().any(|word| word.contains("exec:"))
            {
                note(
                    "hint: an exec: agent and its arguments go in one pair of quotes: \
                     'exec:python3 -u bot.py'",
                );
            }
            // If the message cannot be printed, the status still tells.
            let _ = error.print();
            return if error.use_stderr() { 2 } else { 0 };
        }
    };
    let failure = execute(command, registry, &words).err();
    let status = failure.as_ref().map_or(0, |error| error.exit_status());
    match (status, failure) {
        (0, _) | (_, None) => {}
        (130, Some(error)) => note(&error.to_string()),
        (_, Some(error)) => note(&format!("{}error:{0:#} {error}", console::ALARM)),
    }
    pass_on_ctrl_c();
    status
}

/// Adds what the commands do with one game.
pub(crate) fn equip<G: Game>(parts: &mut Parts) {
    parts.add(advise::ForGame::of::<G>());
    parts.add(bot::ForGame::of::<G>());
    parts.add(calibrate::ForGame::of::<G>());
    parts.add(play::ForGame::of::<G>());
    parts.add(replay::ForGame::of::<G>());
}

fn execute(command: Command, registry: &Registry, words: &[String]) -> Result<()> {
    match command {
        Command::Tournament(args) => args.execute(registry, words),
        Command::Run(args) => args.execute(registry, words),
        Command::Reproduce(args) => args.execute(registry),
        Command::Merge(args) => args.execute(registry),
        Command::Compare(args) => args.execute(registry),
        Command::Report(args) => args.execute(registry),
        Command::Replay(args) => args.execute(registry),
        Command::Review(args) => args.execute(registry),
        Command::Play(args) => args.execute(registry),
        Command::Serve(args) => args.execute(registry),
        Command::Advise(args) => args.execute(registry),
        Command::Solve(args) => args.execute(registry),
        Command::Bot(args) => args.execute(registry),
        Command::Agents { game } => say(agents::listing(game.as_deref(), registry)?),
        Command::Calibrate(args) => args.execute(registry),
        Command::Train(args) => args.execute(registry, words),
        Command::Exploit(args) => args.execute(registry, words),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "cardlab", &mut script);
            say(String::from_utf8_lossy(&script))
        }
    }
}
