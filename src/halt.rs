//! Asking work on other threads to stop.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

/// A flag that long work polls. Whatever is computed after it is raised is thrown away.
#[derive(Debug, Clone, Default)]
pub(crate) struct Halt(Arc<AtomicBool>);

impl Halt {
    pub(crate) fn raise(&self) {
        self.0.store(true, Ordering::SeqCst);
    }

    #[inline(always)]
    pub(crate) fn is_raised(&self) -> bool {
        self.0.load(Ordering::SeqCst)
    }

    /// A flag that Ctrl-C and SIGTERM raise, in place of ending the process.
    pub(crate) fn on_signals() -> Self {
        use signal_hook::consts::{SIGINT, SIGTERM};
        let halt = Self::default();
        for signal in [SIGINT, SIGTERM] {
            // Without a handler the signal ends the process, which a run also survives.
            let _ = signal_hook::flag::register(signal, Arc::clone(&halt.0));
        }
        // With any handler, passing a limit on the size of files is a failed write, like a full disk.
        #[cfg(unix)]
        let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
        halt
    }

    /// Has a closed terminal raise it too. A run does not, since that would undo `nohup`.
    pub(crate) fn and_on_hang_up(self) -> Self {
        #[cfg(unix)]
        let _ = signal_hook::flag::register(signal_hook::consts::SIGHUP, Arc::clone(&self.0));
        self
    }
}
