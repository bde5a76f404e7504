//! Timing a decision by the wall clock and in CPU time.
//!
//! Reading a thread's CPU clock is a system call, which takes longer than many decisions do. So it
//! is read only once [`BRIEF`] has passed, and a briefer stretch counts as spent on the processor.

use std::time::{Duration, Instant};

/// A thread that loses its processor is seldom back as soon as this.
const BRIEF: Duration = Duration::from_micros(50);

#[derive(Debug, Clone, Copy)]
pub(crate) struct Lap {
    pub(crate) wall: Duration,
    /// Of this thread alone; unknown where the system has no such clock.
    pub(crate) cpu: Option<Duration>,
}

impl Lap {
    pub(super) fn shared_by(self, decisions: usize) -> Self {
        Self { wall: self.wall / decisions as u32, cpu: self.cpu.map(|cpu| cpu / decisions as u32) }
    }
}

/// It must stay on the thread that made it.
pub(crate) struct Stopwatch {
    /// What reading the wall clock costs, which is as much as a quick agent's decision.
    overhead: Duration,
    /// The last reading of the CPU clock, and when that was.
    cpu: Option<Duration>,
    read_at: Instant,
}

#[cfg(unix)]
fn thread_cpu_time() -> Option<Duration> {
    rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().ok()
}

#[cfg(not(unix))]
fn thread_cpu_time() -> Option<Duration> {
    None
}

impl Stopwatch {
    pub(crate) fn new() -> Self {
        let overhead = (0..100).map(|_| Instant::now().elapsed()).min().unwrap_or_default();
        Self { overhead, cpu: thread_cpu_time(), read_at: Instant::now() }
    }

    fn read_cpu(&mut self) -> Instant {
        self.cpu = thread_cpu_time();
        self.read_at = Instant::now();
        self.read_at
    }

    pub(crate) fn start(&mut self) -> Instant {
        let now = Instant::now();
        if now - self.read_at > BRIEF { self.read_cpu() } else { now }
    }

    pub(crate) fn stop(&mut self, began: Instant) -> Lap {
        let wall = began.elapsed().saturating_sub(self.overhead);
        if wall <= BRIEF {
            return Lap { wall, cpu: self.cpu.and(Some(wall)) };
        }
        let at_start = self.cpu.map(|cpu| cpu + (began - self.read_at));
        self.read_cpu();
        let cpu = self.cpu.zip(at_start).map(|(now, then)| now.saturating_sub(then).min(wall));
        Lap { wall, cpu }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn waiting_is_wall_time_and_only_work_is_cpu_time() {
        let work = Duration::from_millis(5);
        let wait = Duration::from_millis(60);
        let mut stopwatch = Stopwatch::new();
        let began = stopwatch.start();
        let cpu_before = thread_cpu_time().unwrap();
        while thread_cpu_time().unwrap() - cpu_before < work {}
        std::thread::sleep(wait);
        let Lap { wall, cpu } = stopwatch.stop(began);
        assert!(
            wall >= work + wait - BRIEF && (work - BRIEF..wait).contains(&cpu.unwrap()),
            "{wall:?} {cpu:?}"
        );
    }
}
