//! What all the instances of one agent share in a run, whichever threads they are on.

use std::{
    fmt,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering},
    },
};

/// How much of a program's standard error is kept.
const STDERR_LIMIT: u64 = 1 << 20;
/// An agent that fails this often before its first move is broken, not unlucky. The smallest run
/// asks more.
const FIRST_TRIES: u32 = 8;

#[derive(Default)]
pub(crate) struct Supervisor {
    /// Where its standard error is kept, while there is room.
    stderr: Mutex<Option<PathBuf>>,
    has_moved: AtomicBool,
    early_faults: AtomicU32,
    calls: AtomicU64,
    /// Processes that were asked to end, each of which waits for that when it is dropped.
    exiting: Mutex<Vec<Box<dyn Send>>>,
}

impl Supervisor {
    pub(crate) fn new(stderr: Option<PathBuf>) -> Self {
        Self { stderr: Mutex::new(stderr), ..Self::default() }
    }

    pub(crate) fn keep_stderr(&self, bytes: &[u8]) {
        let mut path = self.stderr.lock().unwrap_or_else(PoisonError::into_inner);
        // A message that cannot be kept is no reason to stop the games.
        path.take_if(|path| append(path, bytes).is_ok_and(|has_room| !has_room));
    }

    #[inline]
    pub(crate) fn note_move(&self) {
        // Reading first keeps the threads from fighting over the cache line.
        if !self.has_moved.load(Ordering::Relaxed) {
            self.has_moved.store(true, Ordering::Relaxed);
        }
    }

    /// Counts a fault, and says how many there were if the agent has had its tries and never moved.
    /// Faults may come back sooner than moves, so each of the `games` in flight has its own tries.
    pub(crate) fn note_fault(&self, games: u32) -> Option<u32> {
        let tries = FIRST_TRIES * games;
        let is_untried = !self.has_moved.load(Ordering::Relaxed);
        (is_untried && self.early_faults.fetch_add(1, Ordering::Relaxed) + 1 >= tries)
            .then_some(tries)
    }

    pub(crate) fn note_calls(&self, calls: u32) {
        if calls > 0 {
            self.calls.fetch_add(calls.into(), Ordering::Relaxed);
        }
    }

    pub(crate) fn calls(&self) -> u64 {
        self.calls.load(Ordering::Relaxed)
    }

    /// Puts off waiting for a process, so that all of a run's can end side by side.
    pub(crate) fn wait_later(&self, process: impl Send + 'static) {
        self.exiting.lock().unwrap_or_else(PoisonError::into_inner).push(Box::new(process));
    }

    pub(crate) fn wait_for_processes(&self) {
        // The lock is free again before the waiting starts.
        let exiting =
            std::mem::take(&mut *self.exiting.lock().unwrap_or_else(PoisonError::into_inner));
        drop(exiting);
    }
}

/// Adds what fits to a file, and says whether there is room for more. It is not held open, as
/// descriptors may be scarce.
fn append(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    const CUT: &[u8] =
        b"\n[cardlab keeps no more than 1 MiB; end the bot's command with 2>FILE to keep all]\n";
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut file = File::options().append(true).create(true).open(path)?;
    let Some(room) = (STDERR_LIMIT - CUT.len() as u64).checked_sub(file.metadata()?.len()) else {
        return Ok(false);
    };
    match bytes.split_at_checked(room as usize) {
        Some((fitting, [_, ..])) => file.write_all(&[fitting, CUT].concat()).and(Ok(false)),
        _ => file.write_all(bytes).and(Ok(true)),
    }
}

impl fmt::Debug for Supervisor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Supervisor").finish_non_exhaustive()
    }
}
