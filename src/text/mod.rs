//! Text as people type and save it.

mod encoding;
mod json;
mod lines;
mod number;
mod words;

pub(crate) use encoding::read_text;
pub(crate) use json::{Texts, parse_json, wide_integer, write_json_line};
pub(crate) use lines::Lines;
pub(crate) use number::{hex, parse_count, parse_integer, parse_real, real_range};
pub(crate) use words::{
    choose, counted, csv_field, grouped, is_formula, listed, normalised, printable, quoted,
    shell_line, spaced, unknown,
};
