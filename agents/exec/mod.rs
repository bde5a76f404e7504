//! Asking an outside program for a move.

mod command;
#[cfg(unix)]
mod machine;
mod named_files;
#[cfg_attr(not(unix), path = "no_process.rs")]
mod process;

use std::{sync::Arc, time::Duration};

use serde::Deserialize;
use serde_json::Value;

use self::{command::CommandLine, process::Process};
use crate::{
    agent::{Agent, Definition, Remarks, Supervisor, Surroundings, or_panic},
    cpu::all_cores,
    error::{Error, Result},
    game::{Game, Position},
    halt::Halt,
    protocol::position_line,
    rng::Rng,
    text::{parse_json, printable, quoted},
};

/// A first answer includes starting up, so it gets this many timeouts, and never less than the
/// floor.
const START_FACTOR: u32 = 5;
const START_FLOOR: Duration = Duration::from_secs(3);

pub(super) fn definition<G: Game>() -> Definition<G> {
    Definition::program("exec", "your own program, in any language", |setup| {
        Bot::new(setup.command(), &setup.surroundings)
    })
    .per_seat()
    .identified_by(|setup| CommandLine::parse(setup.command(), setup.folder())?.identity())
}

/// An outside program in one seat, started when first asked and again after each fault.
struct Bot {
    command: CommandLine,
    supervisor: Arc<Supervisor>,
    timeout: Duration,
    has_own_core: bool,
    halt: Halt,
    process: Option<Process>,
    /// That of its last answer.
    note: Option<String>,
}

#[derive(Deserialize)]
struct BotAnswer {
    #[serde(rename = "move")]
    mv: String,
    /// Other fields were always allowed, so one that is not text is no fault.
    #[serde(default)]
    note: Value,
}

impl<G: Game> Agent<G> for Bot {
    fn choose(&mut self, position: &Position<'_, G>, rng: &mut Rng) -> G::Move {
        or_panic(self.try_choose(position, rng))
    }

    fn try_choose(&mut self, position: &Position<'_, G>, rng: &mut Rng) -> Result<G::Move> {
        let question = position_line(position, rng.word());
        self.note = None;
        let answer = self.ask(&question).map_err(|fault| self.blame(fault, &question, None))?;
        let read = parse_json(answer.trim_start_matches('\u{feff}'))
            .map_err(|why| why.at(r#"its answer is not like {"move": "7h"}"#))
            .and_then(|BotAnswer { mv, note }| {
                self.note = note.as_str().map(str::to_owned);
                G::read_move(position.view, &mv).map_err(|why| why.at("illegal move"))
            });
        read.map_err(|fault| self.blame(fault, &question, Some(&answer)))
    }

    fn remarks(&mut self) -> Remarks {
        Remarks { note: self.note.take(), calls: 1, retries: 0 }
    }
}

impl Bot {
    fn new(command: &str, surroundings: &Surroundings) -> Result<Self> {
        Ok(Self {
            command: CommandLine::parse(command, &surroundings.folder)?,
            supervisor: Arc::clone(&surroundings.supervisor),
            timeout: Duration::from_secs_f64(surroundings.timeout),
            has_own_core: all_cores() >= 2 * surroundings.threads,
            halt: surroundings.halt.clone(),
            process: None,
            note: None,
        })
    }

    fn ask(&mut self, question: &[u8]) -> Result<String> {
        self.process.take_if(|process| process.is_inherited());
        let (process, timeout) = match &mut self.process {
            Some(process) => (process, self.timeout),
            none => {
                // Those whose place it takes end first, which keeps their number bounded.
                self.supervisor.wait_for_processes();
                let process = Process::start(&self.command, &self.supervisor)?;
                (none.insert(process), START_FLOOR.max(self.timeout * START_FACTOR))
            }
        };
        process.ask(question, timeout, self.has_own_core, &self.halt)
    }

    /// Ends the process after a fault, and adds all that it was asked and said.
    fn blame(&mut self, fault: Error, question: &[u8], answer: Option<&str>) -> Error {
        // If it could not be started, the position has nothing to do with it.
        let Some(process) = self.process.take() else { return fault };
        let answer = answer.map_or("none".to_owned(), |answer| quoted(answer.trim()));
        fault
            .into_failure()
            .hint(format_args!("position: {}", String::from_utf8_lossy(question).trim_end()))
            .hint(format_args!("answer: {answer}"))
            .hint(match printable(&process.last_words()).trim() {
                "" => "its standard error: empty".to_owned(),
                words => format!("the end of its standard error:\n{words}"),
            })
    }
}

impl Drop for Bot {
    fn drop(&mut self) {
        if let Some(mut process) = self.process.take() {
            process.close_input();
            self.supervisor.wait_later(process);
        }
    }
}
