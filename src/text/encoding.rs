//! Bytes into text: UTF-8 or, after a byte-order mark, UTF-16.

use std::{fs::File, io::Read, path::Path};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::grouped;
use crate::error::{Error, Result, refuse};

/// The source as UTF-8. What is not valid passes through, so that the reader can say where it is.
pub(super) fn decoded(source: Box<dyn Read + Send>) -> impl Read + Send {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

/// Reads a file of at most `limit` bytes, with any line ending turned into `\n`.
pub(crate) fn read_text(path: &Path, limit: u64) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| decoded(Box::new(file)).take(limit + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::unreadable(path, &cause))?;
    if bytes.len() as u64 > limit {
        refuse!("{} is larger than the limit of {} bytes", path.display(), grouped(limit));
    }
    match str::from_utf8(&bytes) {
        Ok(text) => Ok(text.replace("\r\n", "\n").replace('\r', "\n")),
        Err(error) => {
            let line = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
            refuse!("{}: line {line} is not UTF-8; save the file as UTF-8", path.display())
        }
    }
}
