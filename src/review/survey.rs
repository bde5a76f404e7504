//! The first pass over a log, so that a bad line or label is refused before any slow work.

use std::{
    collections::BTreeSet,
    io::{self, BufWriter, Seek, Write},
};

use super::game::Logged;
use crate::{
    agent::Registry,
    error::{Error, Result, refuse},
    game::GameKind,
    halt::Halt,
    protocol::{LOG_LINE_LIMIT, LogLine, LogReader},
    text::{Lines, grouped, listed, quoted},
};

const MOST_LABELS: usize = 1000;

/// The games to review. They wait in a temporary file, since a pipe cannot be read twice.
pub(super) struct Survey {
    pub(super) kinds: Vec<GameKind>,
    pub(super) games: u64,
    pub(super) choices: u64,
    label: Option<String>,
    spool: Lines,
}

impl Survey {
    pub(super) fn of(
        mut log: LogReader,
        label: Option<&str>,
        registry: &Registry,
        halt: &Halt,
    ) -> Result<Self> {
        let unwritable = |cause: io::Error| Error::unwritable(&std::env::temp_dir(), &cause);
        let mut spool = BufWriter::new(tempfile::tempfile().map_err(unwritable)?);
        let mut kinds = Vec::new();
        let mut labels = BTreeSet::new();
        let mut games = 0;
        let mut choices = 0;
        while let Some((number, line)) = log.next_game()? {
            halt.check()?;
            let game =
                Logged::new(number, &line, label, registry).map_err(|why| why.at(line.place()))?;
            if labels.len() <= MOST_LABELS {
                labels.extend(game.labels);
            }
            if label.is_none() && labels.len() > MOST_LABELS {
                let most = grouped(MOST_LABELS as u64);
                refuse!("a review takes at most {most} agents; pick one with --label");
            }
            if !game.seats.is_empty() {
                kinds.extend((!kinds.contains(&game.kind)).then_some(game.kind));
                games += 1;
                choices += game.choices.len() as u64;
                writeln!(spool, "{number}\n{}", line.text()).map_err(unwritable)?;
            }
        }
        if let Some(label) = label.filter(|_| games == 0) {
            if labels.contains(label) {
                refuse!("in a game that you left unfinished, only your own moves are reviewed");
            }
            let known = listed(labels.iter().take(30).map(|label| quoted(label)), "and");
            refuse!(
                "no agent is labelled {} in the games to review, which have {known}",
                quoted(label)
            );
        }
        let mut spool = spool.into_inner().map_err(|cause| unwritable(cause.into_error()))?;
        spool.rewind().map_err(unwritable)?;
        let spool = Lines::new(spool, "the copy of the log", LOG_LINE_LIMIT);
        Ok(Self { kinds, games, choices, label: label.map(str::to_owned), spool })
    }

    pub(super) fn next_game(&mut self, registry: &Registry) -> Result<Option<Logged>> {
        let number = self.spool.next_line()?.and_then(|number| number.parse().ok());
        let Some((number, text)) = number.zip(self.spool.next_line()?) else { return Ok(None) };
        Logged::new(number, &LogLine::parse(&text)?, self.label.as_deref(), registry).map(Some)
    }
}
