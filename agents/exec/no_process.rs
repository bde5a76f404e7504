//! Outside programs need Unix pipes and process groups; elsewhere they are refused.

use std::{sync::Arc, time::Duration};

use super::command::CommandLine;
use crate::{
    agent::Supervisor,
    error::{Error, Result},
    halt::Halt,
};

pub(super) enum Process {}

impl Process {
    pub(super) fn start(_command: &CommandLine, _supervisor: &Arc<Supervisor>) -> Result<Self> {
        Err(Error::failed("`exec:` agents need Linux, macOS or another Unix; on Windows, use WSL")
            .into_fatal())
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

    pub(super) fn is_inherited(&self) -> bool {
        match *self {}
    }

    pub(super) fn close_input(&mut self) {
        match *self {}
    }

    pub(super) fn last_words(self) -> String {
        match self {}
    }
}
