//! A person's games in their log.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Read, Seek, SeekFrom, Write},
    path::Path,
};

use super::PERSON;
use crate::{
    error::{Error, Result, refuse},
    protocol::{LOG_LINE_LIMIT, LogLine},
    rules::{Game, GameKind, Match},
    text::Lines,
};

/// A game that a person left.
pub(super) struct Unfinished {
    pub(super) text: String,
    pub(super) line: LogLine,
    /// The person's.
    pub(super) seat: usize,
    /// By seat, the text that gives each agent.
    pub(super) players: Vec<Option<String>>,
    place: String,
}

impl Unfinished {
    /// The last one in a log, of this game or of any.
    pub(super) fn find(path: &Path, game: Option<GameKind>) -> Result<Self> {
        if path.metadata().is_ok_and(|file| !file.is_file()) || path == Path::new("-") {
            refuse!("--resume takes a plain file, and {} is none", path.display());
        }
        let (mut lines, mut last) = (Lines::open(path, LOG_LINE_LIMIT)?, None);
        while let Some(text) = lines.next_line()? {
            let line = LogLine::parse(&text).map_err(|why| why.at(lines.place()))?;
            // A log of 0.1.0 has only the labels, which are the agents unless they were given others.
            let by_label = || line.labels().iter().map(|label| (label != PERSON).then(|| label.clone())).collect();
            let players: Vec<Option<String>> = line.players().unwrap_or_else(by_label);
            let is_wanted = line.unfinished == Some(true) && game.is_none_or(|game| game == line.game);
            if let Some(seat) = players.iter().position(Option::is_none)
                && is_wanted
                && players.len() == line.game.seats()
            {
                last = Some(Self { text, line, seat, players, place: lines.place() });
            }
        }
        let which = game.map_or(String::new(), |game| format!(" of {}", game.name()));
        last.ok_or_else(|| {
            Error::bad_input(format!("{} holds no game{which} that you left unfinished", path.display()))
        })
    }

    pub(super) fn game<G: Game>(&self) -> Result<Match<G>> {
        self.line.replay(&mut |_| ()).map_err(|why| why.at(&self.place))
    }
}

fn open(path: &Path) -> io::Result<File> {
    File::options().read(true).create(true).append(true).open(path)
}

pub(super) fn check_writable(path: &Path) -> Result<()> {
    open(path).map(drop).map_err(|cause| Error::bad_input(format!("cannot write {}: {cause}", path.display())))
}

/// Puts a game in the place of its `earlier` line, so that no move is in the log twice, or else at the end.
pub(super) fn save(path: &Path, line: &str, earlier: Option<&str>) -> Result<()> {
    let mut mark = [0; 2];
    let is_utf16 = path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut mark)).is_ok()
        && matches!(mark, [0xff, 0xfe] | [0xfe, 0xff]);
    let saved = match earlier.is_some() || is_utf16 {
        true => rewrite(path, line, earlier).or_else(|cause| if is_utf16 { Err(cause) } else { append(path, line) }),
        false => append(path, line),
    };
    saved.map_err(|cause| Error::unwritable(path, &cause).hint(format_args!("This is the game's line:\n{line}")))
}

/// Starts a new line first, if the file's last one is open.
fn append(path: &Path, line: &str) -> io::Result<()> {
    let (mut file, mut last) = (open(path)?, [b'\n']);
    if file.seek(SeekFrom::End(-1)).is_ok() {
        file.read_exact(&mut last)?;
    }
    file.write_all([if last == [b'\n'] { "" } else { "\n" }, line, "\n"].concat().as_bytes())
}

/// Writes the log anew in UTF-8, and replaces it in one step.
fn rewrite(path: &Path, line: &str, mut earlier: Option<&str>) -> io::Result<()> {
    let path = fs::canonicalize(path)?;
    let mut lines = Lines::open(&path, LOG_LINE_LIMIT).map_err(io::Error::other)?;
    let mut copy = BufWriter::new(tempfile::NamedTempFile::new_in(path.parent().unwrap_or(Path::new(".")))?);
    let mut is_placed = false;
    while let Some(text) = lines.next_line().map_err(io::Error::other)? {
        let is_place = earlier.take_if(|earlier| *earlier == text).is_some();
        is_placed |= is_place;
        writeln!(copy, "{}", if is_place { line } else { &text })?;
    }
    if !is_placed {
        writeln!(copy, "{line}")?;
    }
    let copy = copy.into_inner()?;
    copy.as_file().set_permissions(path.metadata()?.permissions())?;
    copy.as_file().sync_data()?;
    Ok(copy.persist(&path).map(drop)?)
}
