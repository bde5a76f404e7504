//! The one error type, and the exit status that goes with each kind.

use std::{fmt, io, path::Path};

/// Why something could not be done, in words meant for the user.
///
/// ```
/// use cardlab::{Card, Error, ErrorKind};
///
/// assert_eq!("1x".parse::<Card>().unwrap_err().kind(), ErrorKind::BadInput);
/// assert_eq!(Error::failed("the model is not loaded").exit_status(), 1);
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// What kind of thing went wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A name, number, move or file is not allowed.
    BadInput,
    /// A check, a run or an agent failed.
    Failed,
    /// A run cannot go on, and a random move cannot make up for it: the machine lacks something, or
    /// an agent cannot be started.
    Fatal,
    /// What was asked for does not fit in memory.
    OutOfMemory,
    /// The work was asked to stop.
    Interrupted,
    /// Whoever was reading the output has left, which is no failure.
    PipeClosed,
}

/// What a machine may run out of.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Resource {
    Descriptors,
    Processes,
    Memory,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// An error of the kind [`ErrorKind::BadInput`].
    pub fn bad_input(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::BadInput, message: message.into() }
    }

    /// An error of the kind [`ErrorKind::Failed`], as an agent gives when it cannot move.
    pub fn failed(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Failed, message: message.into() }
    }

    /// An error of the kind [`ErrorKind::Fatal`].
    pub fn fatal(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Fatal, message: message.into() }
    }

    /// An error of the kind [`ErrorKind::Interrupted`].
    pub fn interrupted(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Interrupted, message: message.into() }
    }

    pub(crate) fn out_of_memory(message: String) -> Self {
        Self { kind: ErrorKind::OutOfMemory, message }
    }

    /// A file that the user named cannot be read.
    pub(crate) fn unreadable(path: &Path, cause: &io::Error) -> Self {
        Self::bad_input(format!("cannot read {}: {cause}", path.display())).or_shortage(cause)
    }

    pub(crate) fn unwritable(path: &Path, cause: &io::Error) -> Self {
        Self::failed(format!("cannot write {}: {cause}", path.display())).or_shortage(cause)
    }

    /// If `cause` is that the machine ran out of something, this error is fatal and has the remedy.
    pub(crate) fn or_shortage(self, cause: &io::Error) -> Self {
        /// `ENFILE` and `EMFILE`, which have these numbers on every Unix.
        const NO_DESCRIPTORS: [Option<i32>; 2] = [Some(23), Some(24)];
        match cause.kind() {
            _ if cfg!(unix) && NO_DESCRIPTORS.contains(&cause.raw_os_error()) => {
                self.lacking(Resource::Descriptors)
            }
            io::ErrorKind::WouldBlock => self.lacking(Resource::Processes),
            io::ErrorKind::OutOfMemory => self.lacking(Resource::Memory),
            _ => self,
        }
    }

    pub(crate) fn lacking(self, resource: Resource) -> Self {
        let (what, remedy) = match resource {
            Resource::Descriptors => ("file descriptors", "raise `ulimit -n`"),
            Resource::Processes => ("processes", "raise `ulimit -u` or the container's limit"),
            Resource::Memory => ("memory", "give the job more"),
        };
        self.into_fatal().hint(format_args!(
            "The run ran out of {what}. Use fewer --threads or bots, or {remedy}."
        ))
    }

    pub(crate) fn on_output(cause: &io::Error) -> Self {
        let kind = if cause.kind() == io::ErrorKind::BrokenPipe {
            ErrorKind::PipeClosed
        } else {
            ErrorKind::Failed
        };
        Self { kind, message: format!("cannot write to standard output: {cause}") }
    }

    /// Bad input, as a check or run that failed.
    pub(crate) fn into_failure(self) -> Self {
        if self.kind == ErrorKind::BadInput {
            Self { kind: ErrorKind::Failed, ..self }
        } else {
            self
        }
    }

    /// A failure, as one that no random move makes up for.
    pub(crate) fn into_fatal(self) -> Self {
        if self.kind == ErrorKind::Failed { Self { kind: ErrorKind::Fatal, ..self } } else { self }
    }

    /// What kind of error it is.
    ///
    /// ```
    /// use cardlab::{ErrorKind, Pits, Registry};
    ///
    /// let error = Registry::new().player::<Pits>("nobody").err().unwrap();
    /// assert_eq!(error.kind(), ErrorKind::BadInput);
    /// ```
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Says where it happened, as `place: message`.
    pub(crate) fn at(self, place: impl fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    /// Adds a line of advice.
    pub(crate) fn hint(self, advice: impl fmt::Display) -> Self {
        Self { message: format!("{}\n{advice}", self.message), ..self }
    }

    /// The command line's status: 1 if a check or run failed, 2 for bad input, 130 if interrupted.
    ///
    /// ```
    /// use cardlab::Error;
    ///
    /// assert_eq!(Error::bad_input("no such card").exit_status(), 2);
    /// ```
    pub fn exit_status(&self) -> u8 {
        match self.kind {
            ErrorKind::PipeClosed => 0,
            ErrorKind::Failed | ErrorKind::Fatal | ErrorKind::OutOfMemory => 1,
            ErrorKind::BadInput => 2,
            ErrorKind::Interrupted => 130,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Returns a bad-input error with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::error::Error::bad_input(format!($($message)*)))
    };
}
pub(crate) use refuse;
