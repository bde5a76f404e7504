//! Reading a stream of any size, a line at a time.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

use super::{encoding::decoded, grouped};
use crate::error::{Error, Result, refuse};

/// The lines of a file that are not blank, in UTF-8 or, after a byte-order mark, UTF-16.
pub(crate) struct Lines {
    reader: Box<dyn BufRead + Send>,
    name: String,
    limit: u64,
    number: u64,
    after_cr: bool,
}

impl Lines {
    /// Opens a file, or standard input for `-`. A line may have `limit` bytes, without its end.
    pub(crate) fn open(path: &Path, limit: u64) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::new(io::stdin(), "standard input", limit));
        }
        let file = File::open(path).map_err(|cause| Error::unreadable(path, &cause))?;
        Ok(Self::new(file, &path.display().to_string(), limit))
    }

    pub(crate) fn new(source: impl Read + Send + 'static, name: &str, limit: u64) -> Self {
        Self {
            reader: Box::new(BufReader::with_capacity(1 << 16, decoded(Box::new(source)))),
            name: name.to_owned(),
            limit,
            number: 0,
            after_cr: false,
        }
    }

    /// The number of the line last read, from 1.
    pub(crate) fn number(&self) -> u64 {
        self.number
    }

    /// The file and the line last read.
    pub(crate) fn place(&self) -> String {
        format!("{}, line {}", self.name, self.number)
    }

    /// The bytes up to the next LF, CR or CRLF, of which more than the limit may be left unread.
    fn read_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        while line.len() as u64 <= self.limit {
            let waiting = match self.reader.fill_buf() {
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => continue,
                Ok([]) => return Ok(Some(line).filter(|line| !line.is_empty())),
                waiting => waiting?,
            };
            // Looking for this LF when the CR came would have blocked, if a bot's input had none.
            let start = usize::from(std::mem::take(&mut self.after_cr) && waiting[0] == b'\n');
            let end = memchr::memchr2(b'\n', b'\r', &waiting[start..]).map(|length| start + length);
            line.extend_from_slice(&waiting[start..end.unwrap_or(waiting.len())]);
            self.after_cr = end.is_some_and(|end| waiting[end] == b'\r');
            let used = end.map_or(waiting.len(), |end| end + 1);
            self.reader.consume(used);
            if end.is_some() {
                break;
            }
        }
        Ok(Some(line))
    }

    pub(crate) fn next_line(&mut self) -> Result<Option<String>> {
        loop {
            let read = self.read_line();
            let read = read.map_err(|cause| Error::unreadable(Path::new(&self.name), &cause))?;
            let Some(bytes) = read else { return Ok(None) };
            self.number += 1;
            if bytes.len() as u64 > self.limit {
                let limit = grouped(self.limit);
                refuse!("{}: the line is longer than the limit of {limit} bytes", self.place());
            }
            let Ok(text) = str::from_utf8(&bytes) else {
                refuse!("{}: the line is not UTF-8 text", self.place())
            };
            // Files that were joined carry a byte-order mark at each seam.
            let text = text.trim_start_matches('\u{feff}').trim();
            if !text.is_empty() {
                return Ok(Some(text.to_owned()));
            }
        }
    }
}
