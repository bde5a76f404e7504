//! The one error type, and the exit status that goes with each kind.

use std::{fmt, io, path::Path};

/// Why something could not be done, in words meant for the user.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    kind: Kind,
    message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    BadInput,
    Failed,
    /// A failure that ends a run even where random moves make up for an agent's faults.
    Fatal,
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
    pub(crate) fn bad_input(message: impl Into<String>) -> Self {
        Self { kind: Kind::BadInput, message: message.into() }
    }

    pub(crate) fn failed(message: impl Into<String>) -> Self {
        Self { kind: Kind::Failed, message: message.into() }
    }

    pub(crate) fn interrupted(message: impl Into<String>) -> Self {
        Self { kind: Kind::Interrupted, message: message.into() }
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
            _ if cfg!(unix) && NO_DESCRIPTORS.contains(&cause.raw_os_error()) => self.lacking(Resource::Descriptors),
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
        self.into_fatal().hint(format_args!("The run ran out of {what}. Use fewer --threads or bots, or {remedy}."))
    }

    pub(crate) fn on_output(cause: &io::Error) -> Self {
        let kind = if cause.kind() == io::ErrorKind::BrokenPipe { Kind::PipeClosed } else { Kind::Failed };
        Self { kind, message: format!("cannot write to standard output: {cause}") }
    }

    /// The same message, as a check or run that failed.
    pub(crate) fn into_failure(self) -> Self {
        if self.is_fatal() { self } else { Self { kind: Kind::Failed, ..self } }
    }

    pub(crate) fn into_fatal(self) -> Self {
        Self { kind: Kind::Fatal, ..self }
    }

    /// Whether it ends a run even where random moves make up for an agent's faults.
    pub(crate) fn is_fatal(&self) -> bool {
        self.kind == Kind::Fatal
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
    pub fn exit_status(&self) -> u8 {
        match self.kind {
            Kind::PipeClosed => 0,
            Kind::Failed | Kind::Fatal => 1,
            Kind::BadInput => 2,
            Kind::Interrupted => 130,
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
