//! Asking work on other threads to stop.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use crate::error::{Error, Result};

/// A flag that long work polls. Whatever is computed after it is raised is thrown away.
///
/// Its clones are the same flag, so one thread can cancel the work of another:
///
/// ```
/// use cardlab::{Halt, Registry, Tournament};
///
/// let halt = Halt::new();
/// let endless =
///     Tournament::new("pishti", ["greedy", "random"]).games(1_000_000_000_000).halt(&halt);
/// let playing = std::thread::spawn(move || endless.run(&Registry::new()));
/// halt.raise();
/// assert_eq!(playing.join().unwrap().unwrap_err().exit_status(), 130);
/// ```
#[derive(Debug, Clone, Default)]
pub struct Halt(Arc<AtomicBool>);

impl Halt {
    /// A flag that is not raised.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks all work that was given this flag to stop. It stays raised.
    ///
    /// ```
    /// use cardlab::Halt;
    ///
    /// let halt = Halt::new();
    /// halt.clone().raise();
    /// assert!(halt.is_raised());
    /// ```
    pub fn raise(&self) {
        self.0.store(true, Ordering::SeqCst);
    }

    /// Whether the work should stop.
    #[inline(always)]
    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::SeqCst)
    }

    #[inline(always)]
    pub(crate) fn check(&self) -> Result<()> {
        if self.is_raised() { Err(Error::interrupted("Interrupted.")) } else { Ok(()) }
    }

    /// A flag that Ctrl-C and SIGTERM raise, in place of ending the process. It is for the command
    /// line alone.
    pub(crate) fn on_signals() -> Self {
        use signal_hook::consts::{SIGINT, SIGTERM};
        let halt = Self::default();
        #[cfg(unix)]
        terminal::watch();
        for signal in [SIGINT, SIGTERM] {
            // Without a handler the signal ends the process, which a run also survives.
            let _ = signal_hook::flag::register(signal, Arc::clone(&halt.0));
        }
        // With any handler, passing a limit on the size of files is a failed write, like a full
        // disk.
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

/// Ends the process by SIGINT, if [`Halt::on_signals`] caught a Ctrl-C that was typed at the
/// terminal. A shell leaves its loop or script only when its child dies of the signal.
pub(crate) fn pass_on_ctrl_c() {
    #[cfg(unix)]
    if terminal::has_interrupted() {
        let _ = signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGINT);
    }
}

#[cfg(unix)]
mod terminal {
    use std::{io::IsTerminal, sync::Mutex};

    use signal_hook::{
        consts::SIGINT,
        iterator::{SignalsInfo, exfiltrator::WithRawSiginfo},
    };

    static CAUGHT: Mutex<Option<SignalsInfo<WithRawSiginfo>>> = Mutex::new(None);
    /// Linux's code for a signal that no process sent.
    const SI_KERNEL: i32 = 0x80;

    pub(super) fn watch() {
        if let Ok(mut caught) = CAUGHT.lock() {
            *caught = caught.take().or_else(|| SignalsInfo::new([SIGINT]).ok());
        }
    }

    pub(super) fn has_interrupted() -> bool {
        // Other systems do not give the origin in a portable way, so there it is enough to be at a
        // terminal.
        let is_typed = |code| {
            if cfg!(target_os = "linux") {
                code == SI_KERNEL
            } else {
                std::io::stdin().is_terminal()
            }
        };
        let mut caught = CAUGHT.lock().ok();
        let signals = caught.as_mut().and_then(|caught| caught.as_mut());
        signals.is_some_and(|signals| signals.pending().any(|signal| is_typed(signal.si_code)))
    }
}
