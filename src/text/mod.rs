//! Text as people type and save it.

mod encoding;
mod number;
mod words;

pub(crate) use encoding::read_text;
pub(crate) use number::{grouped, parse_count, parse_real};
pub(crate) use words::{choose, listed, quoted, unknown};
