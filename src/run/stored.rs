//! The JSON files in which a run records itself: telling them from others, and from damaged ones.

use std::{fs::File, io::Read, path::Path};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, value::RawValue};

use super::digest::sha256;
use crate::{
    error::{Error, Result, refuse},
    text::{parse_json, read_text, write_json_line},
};

pub(super) const PROGRAM: &str = "cardlab";
pub(super) const FORMAT: u64 = 1;
/// The most bytes in a manifest, checkpoint or tally.
const STORED_LIMIT: u64 = 256 << 20;

/// Reads a file of ours, and tells a newer format from damage.
pub(super) fn read_stored<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    parse(&read_current(path)?).map_err(|why| damaged(path, why))
}

fn damaged(path: &Path, why: Error) -> Error {
    why.at(format_args!("{} is damaged", path.display()))
}

/// The text of a file that has this version's format.
fn read_current(path: &Path) -> Result<String> {
    #[derive(Deserialize)]
    struct Version {
        format: u64,
    }
    let text = read_text(path, STORED_LIMIT)
        .map_err(|why| if File::open(path).is_ok() { damaged(path, why) } else { why })?;
    let Version { format } = parse_json(&text).map_err(|why| damaged(path, why))?;
    if format != FORMAT {
        refuse!(
            "{} has format {format}, and this cardlab reads format {FORMAT}; a newer cardlab may \
             open it",
            path.display()
        );
    }
    Ok(text)
}

/// Whether a file, whole or damaged, says that cardlab wrote it. Ours say so in their first field.
pub(super) fn is_ours(path: &Path) -> Result<bool> {
    let mut start = Vec::new();
    if path.is_file() {
        let read = File::open(path).and_then(|file| file.take(200).read_to_end(&mut start));
        read.map_err(|cause| Error::unreadable(path, &cause))?;
    }
    // This drops white space, and what an encoding adds.
    start.retain(u8::is_ascii_graphic);
    let has_sorted_keys = || {
        let text = read_text(path, STORED_LIMIT).unwrap_or_default();
        serde_json::from_str::<Value>(&text).is_ok_and(|value| value["program"] == PROGRAM)
    };
    Ok(start.starts_with(format!(r#"{{"program":"{PROGRAM}""#).as_bytes())
        || (!start.is_empty() && has_sorted_keys()))
}

/// A state under a hash of its exact text.
#[derive(Serialize, Deserialize)]
struct Sealed {
    program: String,
    format: u64,
    sha256: String,
    state: Box<RawValue>,
}

pub(super) fn seal(state: &impl Serialize) -> Vec<u8> {
    let state = serde_json::value::to_raw_value(state).expect("a run's state has only text keys");
    let sha256 = sha256(state.get().as_bytes());
    let sealed = Sealed { program: PROGRAM.to_owned(), format: FORMAT, sha256, state };
    let mut bytes = Vec::new();
    write_json_line(&sealed, &mut bytes);
    bytes
}

pub(super) fn unseal<T: DeserializeOwned>(text: &str) -> Result<T> {
    let sealed: Sealed = parse_json(text)?;
    if sha256(sealed.state.get().as_bytes()) != sealed.sha256 {
        refuse!("its hash does not match");
    }
    parse_json(sealed.state.get())
}
