//! Outside programs need Unix pipes and process groups; elsewhere they are refused.

use std::{path::Path, time::Duration};

use crate::{
    error::{Result, refuse},
    halt::Halt,
};

pub(super) enum Process {}

impl Process {
    pub(super) fn start(_words: &[String], _folder: &Path) -> Result<Self> {
        refuse!("`exec:` agents need Linux, macOS or another Unix; on Windows, use WSL")
    }

    pub(super) fn ask(
        &mut self,
        _question: &[u8],
        _timeout: Duration,
        _has_own_core: bool,
        _halt: &Halt,
    ) -> Result<String> {
        match *self {}
    }

    pub(super) fn last_words(self) -> String {
        match self {}
    }
}
