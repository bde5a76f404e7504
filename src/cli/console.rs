//! Standard output, which may be closed, full or without colour.

use std::{fmt::Display, io::Write};

use anstyle::{AnsiColor, Style};

use crate::error::{Error, Result};

pub(super) const ALARM: Style = AnsiColor::Red.on_default().bold();

/// Prints a line.
pub(super) fn say(text: impl Display) -> Result<()> {
    print(&format!("{text}\n"))
}

pub(super) fn print(text: &str) -> Result<()> {
    let mut out = anstream::stdout().lock();
    out.write_all(text.as_bytes()).and_then(|()| out.flush()).map_err(|cause| Error::on_output(&cause))
}
