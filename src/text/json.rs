//! Reading and writing JSON.

use std::fmt::Display;

use serde::{Serialize, Serializer, de::DeserializeOwned};

use super::{printable, quoted};
use crate::error::{Error, Result, refuse};

/// Serialises a list as the strings that its items print as, without making them first.
pub(crate) struct Texts<L>(pub(crate) L);

struct Printed<T>(T);

impl<T: Display> Serialize for Printed<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<L: std::ops::Deref<Target = [T]>, T: Display> Serialize for Texts<L> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(Printed))
    }
}

/// Reads one JSON object. An error names the field, and is short even where the text is not.
pub(crate) fn parse_json<T: DeserializeOwned>(text: &str) -> Result<T> {
    if !text.trim_start().starts_with('{') {
        refuse!("expected a JSON object, not {}", quoted(text));
    }
    let mut reader = serde_json::Deserializer::from_str(text);
    let value = serde_path_to_error::deserialize(&mut reader)
        .map_err(|cause| describe(&cause.path().to_string(), cause.inner()))?;
    reader.end().map_err(|cause| describe("", &cause))?;
    Ok(value)
}

fn describe(field: &str, cause: &serde_json::Error) -> Error {
    let message = printable(&cause.to_string()).replace(" at line 1 column", " at column");
    let message: String = message.chars().take(300).collect();
    let error = Error::bad_input(message);
    if cause.is_data() && field != "." { error.at(format_args!("`{field}`")) } else { error }
}

/// Appends a value and a line break.
pub(crate) fn write_json_line(value: &impl Serialize, out: &mut Vec<u8>) {
    serde_json::to_writer(&mut *out, value)
        .expect("our records have only text keys, and memory does not fail");
    out.push(b'\n');
}

/// For `#[serde(with)]`: a `u64` that is a string from 2⁵³ up, where JavaScript and `jq` would
/// round a number.
pub(crate) mod wide_integer {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};
    use serde_json::Value;

    pub(crate) fn serialize<S: Serializer>(value: &u64, serializer: S) -> Result<S::Ok, S::Error> {
        if *value < 1 << 53 {
            serializer.serialize_u64(*value)
        } else {
            serializer.collect_str(value)
        }
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let exact = value.as_u64().or_else(|| value.as_str()?.parse().ok());
        exact.ok_or_else(|| {
            Error::custom(format!("expected every digit of a whole number, not {value}"))
        })
    }
}
