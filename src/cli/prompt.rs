//! Reading what a person types.

use std::{
    io::{self, BufRead, IsTerminal, Read},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    time::{Duration, Instant},
};

use super::console::{print, say};
use crate::{error::Result, halt::Halt, text::printable};

const LINE_LIMIT: u64 = 1000;
/// How long a pipe has to answer an offer. A script that expects none must not hang.
const PIPE_PATIENCE: Duration = Duration::from_secs(1);

/// Whether there is a person at a terminal who says yes.
pub(super) fn confirm(question: &str) -> bool {
    io::stdin().is_terminal()
        && io::stdout().is_terminal()
        && Prompt::new(&Halt::on_signals()).offer(question) == Ok(true)
}

pub(super) struct Prompt {
    lines: Receiver<String>,
    halt: Halt,
}

impl Prompt {
    /// Reads on a thread of its own, so that `halt` can end a wait, and a game can still be saved.
    pub(super) fn new(halt: &Halt) -> Self {
        let (sender, lines) = mpsc::sync_channel(0);
        std::thread::spawn(move || {
            let mut input = io::stdin().lock();
            let mut bytes = Vec::new();
            while let Ok(1..) = input.by_ref().take(LINE_LIMIT).read_until(b'\n', &mut bytes) {
                let is_cut = bytes.len() as u64 == LINE_LIMIT && !bytes.ends_with(b"\n");
                let text = String::from_utf8_lossy(&bytes);
                let line = text.trim_start_matches('\u{feff}').trim().to_owned();
                if (is_cut && input.skip_until(b'\n').is_err()) || sender.send(line).is_err() {
                    return;
                }
                bytes.clear();
            }
        });
        Self { lines, halt: halt.clone() }
    }

    /// The next line, or `None` if the input ends or a signal comes.
    pub(super) fn ask(&self, question: &str) -> Result<Option<String>> {
        self.ask_within(question, Duration::MAX)
    }

    /// Whether the answer is yes.
    pub(super) fn offer(&self, question: &str) -> Result<bool> {
        let patience = if io::stdin().is_terminal() { Duration::MAX } else { PIPE_PATIENCE };
        let answer = self.ask_within(&format!("{question} [y/N] "), patience)?;
        Ok(answer.is_some_and(|answer| ["y", "yes"].contains(&answer.to_lowercase().as_str())))
    }

    fn ask_within(&self, question: &str, patience: Duration) -> Result<Option<String>> {
        print(question)?;
        let asked = Instant::now();
        while !self.halt.is_raised() {
            match self.lines.recv_timeout(Duration::from_millis(50)) {
                Ok(line) if io::stdin().is_terminal() => return Ok(Some(line)),
                // A terminal has echoed the line already; a pipe has not.
                Ok(line) => return say(printable(&line)).and(Ok(Some(line))),
                Err(RecvTimeoutError::Timeout) if asked.elapsed() < patience => {}
                Err(_) => return say("").and(Ok(None)),
            }
        }
        Ok(None)
    }
}
