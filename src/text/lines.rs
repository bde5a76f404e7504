//! Reading a stream of any size, a line at a time.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::grouped;
use crate::error::{Error, Result, refuse};

/// The lines of a file that are not blank, in UTF-8 or, after a byte-order mark, UTF-16.
pub(crate) struct Lines {
    reader: Box<dyn BufRead>,
    name: String,
    limit: u64,
    number: u64,
}

impl Lines {
    /// Opens a file, or standard input for `-`. A line may have `limit` bytes.
    pub(crate) fn open(path: &Path, limit: u64) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::new(io::stdin(), "standard input", limit));
        }
        let file = File::open(path).map_err(|cause| Error::unreadable(path, &cause))?;
        Ok(Self::new(file, &path.display().to_string(), limit))
    }

    pub(crate) fn new(source: impl Read + 'static, name: &str, limit: u64) -> Self {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(source);
        Self { reader: Box::new(BufReader::with_capacity(1 << 16, decoded)), name: name.to_owned(), limit, number: 0 }
    }

    /// The file and the line last read.
    pub(crate) fn place(&self) -> String {
        format!("{}, line {}", self.name, self.number)
    }

    pub(crate) fn next_line(&mut self) -> Result<Option<String>> {
        loop {
            let mut bytes = Vec::new();
            let read = self.reader.by_ref().take(self.limit + 1).read_until(b'\n', &mut bytes);
            if read.map_err(|cause| Error::unreadable(Path::new(&self.name), &cause))? == 0 {
                return Ok(None);
            }
            self.number += 1;
            if bytes.len() as u64 > self.limit {
                refuse!("{}: the line is longer than the limit of {} bytes", self.place(), grouped(self.limit));
            }
            let Ok(text) = str::from_utf8(&bytes) else { refuse!("{}: the line is not UTF-8 text", self.place()) };
            // Files that were joined carry a byte-order mark at each seam.
            let text = text.trim_start_matches('\u{feff}').trim();
            if !text.is_empty() {
                return Ok(Some(text.to_owned()));
            }
        }
    }
}
