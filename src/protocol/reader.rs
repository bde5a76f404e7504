//! The games of a log, one at a time.

use std::{
    fmt,
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

use flate2::bufread::MultiGzDecoder;

use super::log::{LOG_LINE_LIMIT, LogLine};
use crate::{
    error::{Error, Result, refuse},
    text::{Lines, counted},
};

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// The lines of a log, as every command reads them.
///
/// ```
/// use cardlab::{LogReader, Pits};
///
/// for line in LogReader::open("tests/stored/0.2.0/wilds")? {
///     let line = line?;
///     println!("{:?} scored {:?}", line.labels(), line.to_match::<Pits>()?.scores());
/// }
/// # Ok::<(), cardlab::Error>(())
/// ```
pub struct LogReader {
    lines: Lines,
    name: String,
    /// The one game that is wanted, if not all are.
    only: Option<u64>,
    read: u64,
}

impl LogReader {
    /// Opens a file, the log in a run's folder, or standard input for `-`. It may be compressed
    /// with gzip, and may be several logs joined.
    ///
    /// # Errors
    ///
    /// If it cannot be read.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if path == Path::new("-") {
            return Self::decompressing(Box::new(io::stdin()), "standard input");
        }
        let path = if path.is_dir() { path.join("log.jsonl") } else { path.to_owned() };
        let file = File::open(&path).map_err(|cause| Error::unreadable(&path, &cause))?;
        Self::decompressing(Box::new(file), &path.display().to_string())
    }

    fn decompressing(source: Box<dyn Read + Send>, name: &str) -> Result<Self> {
        let mut source = BufReader::new(source);
        let start =
            source.fill_buf().map_err(|cause| Error::unreadable(Path::new(name), &cause))?;
        Ok(match start.starts_with(&GZIP_MAGIC) {
            true => Self::new(MultiGzDecoder::new(source), name),
            false => Self::new(source, name),
        })
    }

    fn new(source: impl Read + Send + 'static, name: &str) -> Self {
        let lines = Lines::new(source, name, LOG_LINE_LIMIT);
        Self { lines, name: name.to_owned(), only: None, read: 0 }
    }

    #[cfg(test)]
    pub(crate) fn of_line(line: String) -> Self {
        Self::new(io::Cursor::new(line), "the game")
    }

    /// Has [`Self::next_game`] give one game alone.
    pub(crate) fn only(self, only: Option<u64>) -> Self {
        Self { only, ..self }
    }

    /// A game's number, from 1, and its line. A log that lacks the game, or has none, is refused.
    pub(crate) fn next_game(&mut self) -> Result<Option<(u64, LogLine)>> {
        while self.only != Some(self.read) {
            let Some(text) = self.lines.next_line()? else {
                let Self { name, read, .. } = &*self;
                match self.only {
                    Some(only) => {
                        refuse!("there is no game {only}: {name} holds {}", counted(*read, "game"))
                    }
                    None if *read == 0 => refuse!("{name} holds no game"),
                    None => break,
                }
            };
            self.read += 1;
            if self.only.is_none_or(|only| only == self.read) {
                return Ok(Some((self.read, self.parse(text)?)));
            }
        }
        Ok(None)
    }

    fn parse(&self, text: String) -> Result<LogLine> {
        let mut line = LogLine::parse(&text).map_err(|why| why.at(self.lines.place()))?;
        line.text = text;
        line.number = self.lines.number();
        line.place = self.lines.place();
        Ok(line)
    }
}

impl Iterator for LogReader {
    type Item = Result<LogLine>;

    fn next(&mut self) -> Option<Self::Item> {
        let text = self.lines.next_line().transpose()?;
        Some(text.and_then(|text| self.parse(text)))
    }
}

impl fmt::Debug for LogReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LogReader").field("name", &self.name).finish_non_exhaustive()
    }
}
