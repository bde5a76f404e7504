//! Asking an outside program for a move.

#[cfg_attr(not(unix), path = "no_process.rs")]
mod process;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use serde::Deserialize;

use self::process::Process;
use crate::{
    agent::Position,
    error::{Error, Result},
    halt::Halt,
    protocol::position_line,
    rng::Rng,
    rules::Presented,
    settings::Settings,
    text::{parse_json, printable, quoted},
};

/// A first answer includes starting up, so it gets this many timeouts, and never less than the floor.
const START_FACTOR: u32 = 5;
const START_FLOOR: Duration = Duration::from_secs(3);

pub(crate) struct BotSetup<'a> {
    pub(crate) options: &'a Settings,
    pub(crate) folder: &'a Path,
    /// In seconds, for one answer.
    pub(crate) timeout: f64,
    /// How many threads may be waiting for a bot at once.
    pub(crate) threads: usize,
}

/// An outside program, started when first asked and again after each fault.
pub(crate) struct Bot {
    words: Vec<String>,
    options: Settings,
    folder: PathBuf,
    timeout: Duration,
    has_own_core: bool,
    halt: Halt,
    process: Option<Process>,
}

#[derive(Deserialize)]
struct Answer {
    #[serde(rename = "move")]
    mv: String,
}

impl Bot {
    pub(crate) fn new(command: &str, setup: &BotSetup, halt: &Halt) -> Self {
        Self {
            words: shlex::split(command).unwrap_or_default(),
            options: setup.options.clone(),
            folder: setup.folder.to_owned(),
            timeout: Duration::from_secs_f64(setup.timeout),
            has_own_core: std::thread::available_parallelism().is_ok_and(|cores| cores.get() >= 2 * setup.threads),
            halt: halt.clone(),
            process: None,
        }
    }

    pub(crate) fn choose<G: Presented>(&mut self, position: &Position<'_, G>, rng: &mut Rng) -> Result<G::Move> {
        let question = position_line(position, &self.options, rng.word());
        let answer = self.ask(&question);
        let read = |answer: &String| {
            let Answer { mv } = parse_json(answer.trim_start_matches('\u{feff}'))
                .map_err(|why| why.at(r#"its answer is not like {"move": "7h"}"#))?;
            G::read_move(position.view, &mv).map_err(|why| why.at("illegal move"))
        };
        answer.as_ref().map_err(Error::clone).and_then(read).map_err(|fault| {
            let last_words = self.process.take().map(Process::last_words).unwrap_or_default();
            fault
                .into_failure()
                .hint(format_args!("position: {}", String::from_utf8_lossy(&question).trim_end()))
                .hint(format_args!("answer: {}", answer.map_or("none".to_owned(), |answer| quoted(answer.trim()))))
                .hint(match printable(&last_words).trim() {
                    "" => "its standard error: empty".to_owned(),
                    words => format!("the end of its standard error:\n{words}"),
                })
        })
    }

    fn ask(&mut self, question: &[u8]) -> Result<String> {
        let (process, timeout) = match &mut self.process {
            Some(process) => (process, self.timeout),
            none => {
                let process = Process::start(&self.words, &self.folder)?;
                (none.insert(process), START_FLOOR.max(self.timeout * START_FACTOR))
            }
        };
        process.ask(question, timeout, self.has_own_core, &self.halt)
    }
}
