//! Small text files in the encodings that editors save.

use std::{fs::File, io::Read, path::Path};

use super::grouped;
use crate::error::{Error, Result, refuse};

/// Reads a UTF-8 or UTF-16 file of at most `limit` bytes, with any line ending turned into `\n`.
pub(crate) fn read_text(path: &Path, limit: u64) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::unreadable(path, &cause))?;
    if bytes.len() as u64 > limit {
        refuse!("{} is larger than the limit of {} bytes", path.display(), grouped(limit));
    }
    let text = decode(&bytes).map_err(|error| error.at(path.display()))?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

fn decode(bytes: &[u8]) -> Result<String> {
    let unit: fn([u8; 2]) -> u16 = match bytes {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => u16::from_be_bytes,
        _ => return decode_utf8(bytes),
    };
    let (pairs, odd) = bytes.as_chunks();
    match char::decode_utf16(pairs.iter().copied().map(unit)).collect() {
        Ok(text) if odd.is_empty() => Ok(text),
        _ => refuse!("this is damaged UTF-16, or not text; save the file as UTF-8"),
    }
}

fn decode_utf8(bytes: &[u8]) -> Result<String> {
    match str::from_utf8(bytes) {
        Ok(text) => Ok(text.to_owned()),
        Err(error) => {
            let line = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
            refuse!("line {line} is not UTF-8; save the file as UTF-8")
        }
    }
}
