//! Keeping the machine's faults apart from a bot's.

use std::{
    os::unix::process::ExitStatusExt,
    process::ExitStatus,
    sync::Once,
    time::{Duration, Instant},
};

use rustix::process::{self, Rlimit, Signal};

use crate::error::Resource;

/// Raises the soft limits on descriptors and processes, of which each seat's bot takes several.
pub(super) fn raise_limits() {
    static RAISED: Once = Once::new();
    RAISED.call_once(|| {
        for resource in [process::Resource::Nofile, process::Resource::Nproc] {
            let Rlimit { current: Some(current), maximum } = process::getrlimit(resource) else {
                continue;
            };
            // Bots inherit the limit, and some programs walk all of it as they start. macOS allows
            // only the second.
            let mut wanted =
                [65_536, 10_240].into_iter().map(|wanted| maximum.unwrap_or(wanted).min(wanted));
            wanted.any(|raised| {
                raised <= current
                    || process::setrlimit(resource, Rlimit { current: Some(raised), maximum })
                        .is_ok()
            });
        }
    });
}

/// How many processes Linux has killed to free memory.
pub(super) fn memory_kills() -> Option<u64> {
    let counters = std::fs::read_to_string("/proc/vmstat").ok()?;
    counters.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok())
}

/// What a bot ran out of, if that is why it ended. `kills_before` is [`memory_kills`] from when it
/// started.
pub(super) fn shortage(
    status: ExitStatus,
    last_words: &str,
    kills_before: Option<u64>,
) -> Option<Resource> {
    /// How the C library, shells and common runtimes put it.
    const COMPLAINTS: [(&str, Resource); 9] = [
        ("too many open files", Resource::Descriptors),
        ("cannot fork", Resource::Processes),
        ("fork: resource temporarily unavailable", Resource::Processes),
        ("can't start new thread", Resource::Processes),
        ("cannot allocate memory", Resource::Memory),
        ("out of memory", Resource::Memory),
        ("memoryerror", Resource::Memory),
        ("bad_alloc", Resource::Memory),
        ("memory allocation of", Resource::Memory),
    ];
    // A shell in between reports its child's signal as a status.
    let kill = Signal::KILL.as_raw();
    let was_killed = status.signal() == Some(kill) || status.code() == Some(128 + kill);
    if was_killed && kills_before.zip(memory_kills()).is_some_and(|(before, now)| now > before) {
        return Some(Resource::Memory);
    }
    let words = last_words.to_lowercase();
    let found = COMPLAINTS.into_iter().find(|(complaint, _)| words.contains(complaint));
    found.filter(|_| !status.success()).map(|(_, lack)| lack)
}

/// Counts the time in which this process was running. It is read many times a second, so a long gap
/// means that the job was suspended or starved, and its bots with it.
pub(super) struct AwakeTime {
    read_at: Instant,
    total: Duration,
}

impl AwakeTime {
    const LONGEST_GAP: Duration = Duration::from_millis(40);

    pub(super) fn start() -> Self {
        Self { read_at: Instant::now(), total: Duration::ZERO }
    }

    pub(super) fn elapsed(&mut self) -> Duration {
        let before = std::mem::replace(&mut self.read_at, Instant::now());
        self.total += (self.read_at - before).min(Self::LONGEST_GAP);
        self.total
    }
}
