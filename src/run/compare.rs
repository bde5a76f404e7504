//! Finding where a stored file differs from the one that playing again gives.

use std::{
    fs::File,
    io::{BufRead, BufReader},
    path::Path,
};

use serde_json::Value;

use super::job::LOG;
use crate::{
    error::{Error, Result, refuse},
    text::quoted,
};

/// Whether a whole sheet is worked out from the others by a method that may be improved.
fn is_derived_sheet(name: &str) -> bool {
    ["ratings.csv", "comparisons.csv"].contains(&name)
}

/// Whether a column may change while the games stay the same. Counts and means never do.
fn is_derived_column(name: &str) -> bool {
    ["low", "high"].iter().any(|end| name.ends_with(end))
        || ["elo", "aivat_"].iter().any(|start| name.starts_with(start))
        || ["llr", "pairing_gain", "revision"].contains(&name)
}

/// A derived column that differs, with its first example.
pub(super) struct Change {
    pub(super) column: String,
    pub(super) example: String,
}

/// Compares what is stored, by the names of its columns or fields: a later version may write more.
/// Returns the derived columns that differ. Any other difference is an error that says where it is.
pub(super) fn compare(name: &str, stored: &Path, fresh: &Path) -> Result<Vec<Change>> {
    if name == LOG {
        compare_lines(stored, fresh).map(|()| Vec::new())
    } else {
        compare_sheets(name, stored, fresh)
    }
}

/// Walks two lists of rows in step, and names the first that `differ` objects to.
fn compare_rows<T>(
    mut stored: impl Iterator<Item = Option<T>>,
    mut fresh: impl Iterator<Item = Option<T>>,
    first_line: u64,
    mut differ: impl FnMut(u64, &T, &T) -> Option<String>,
) -> Result<()> {
    for row in 1.. {
        let problem = match (stored.next(), fresh.next()) {
            (None, None) => break,
            (None, _) => Some("the stored file ends early".to_owned()),
            (_, None) => Some("the stored file has too many rows".to_owned()),
            (Some(Some(stored)), Some(Some(fresh))) => differ(row, &stored, &fresh),
            _ => Some("the row cannot be read".to_owned()),
        };
        if let Some(problem) = problem {
            refuse!("row {row} (line {}): {problem}", row + first_line - 1);
        }
    }
    Ok(())
}

fn compare_sheets(sheet: &str, stored: &Path, fresh: &Path) -> Result<Vec<Change>> {
    let open = |path: &Path| {
        let mut reader = csv::Reader::from_path(path).ok()?;
        let names = reader.headers().ok().filter(|names| !names.is_empty())?.clone();
        Some((names, reader.into_records().map(Result::ok)))
    };
    let (Some((names, stored)), Some((fresh_names, fresh))) = (open(stored), open(fresh)) else {
        refuse!("its header, which cannot be read")
    };
    let find = |name| match fresh_names.iter().position(|fresh| fresh == name) {
        Some(place) => Ok(place),
        None => Err(Error::failed(format!("its header: no run has the column {}", quoted(name)))),
    };
    let places: Vec<usize> = names.iter().map(find).collect::<Result<_>>()?;
    let mut changes: Vec<Change> = Vec::new();
    compare_rows(stored, fresh, 2, |row, stored, fresh| {
        let cells = names.iter().zip(stored).zip(places.iter().map(|&place| &fresh[place]));
        for ((name, there), here) in cells.filter(|((_, there), here)| there != here) {
            let [column, there, here] = [name, there, here].map(quoted);
            let difference = format!("{column} is {there} there and {here} here");
            if !is_derived_sheet(sheet) && !is_derived_column(name) {
                return Some(difference);
            }
            if changes.iter().all(|change| change.column != name) {
                let example = format!("row {row} (line {}): {difference}", row + 1);
                changes.push(Change { column: name.to_owned(), example });
            }
        }
        None
    })?;
    Ok(changes)
}

fn compare_lines(stored: &Path, fresh: &Path) -> Result<()> {
    fn is_within(stored: &Value, fresh: &Value) -> bool {
        match (stored, fresh) {
            (Value::Object(stored), Value::Object(_)) => {
                stored.iter().all(|(key, value)| is_within(value, &fresh[key]))
            }
            (Value::Array(stored), Value::Array(fresh)) => {
                stored.len() == fresh.len()
                    && stored.iter().zip(fresh).all(|(a, b)| is_within(a, b))
            }
            _ => stored == fresh,
        }
    }
    let parse = |line: String| serde_json::from_str(line.trim_start_matches('\u{feff}')).ok();
    let open = |path: &Path| {
        let file = File::open(path).map_err(|cause| Error::unreadable(path, &cause))?;
        Ok::<_, Error>(BufReader::new(file).lines().map(|line| parse(line.ok()?)))
    };
    compare_rows(open(stored)?, open(fresh)?, 1, |_, stored, fresh| {
        (!is_within(stored, fresh)).then(|| "it is another game".to_owned())
    })
}
