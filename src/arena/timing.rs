//! What a run measures of itself, which differs from one run to the next.

use serde::{Deserialize, Serialize};

use super::stopwatch::Lap;

/// The timed decisions of one agent.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Clock {
    pub(crate) decisions: u64,
    pub(crate) seconds: f64,
    /// The decisions that had a choice, and the time that they took.
    pub(crate) choices: u64,
    pub(crate) choice_seconds: f64,
    /// The decisions whose CPU time is known, which version 0.1.0 did not measure, and that time.
    #[serde(default)]
    pub(crate) cpu_decisions: u64,
    #[serde(default)]
    pub(crate) cpu_seconds: f64,
}

impl Clock {
    /// Whether it has seen enough to say that timing takes a large part of a decision's time.
    pub(super) fn shows_brief_decisions(&self) -> bool {
        const ENOUGH: u64 = 500;
        const BRIEF_SECONDS: f64 = 5e-6;
        self.decisions >= ENOUGH && self.seconds < BRIEF_SECONDS * self.decisions as f64
    }

    pub(super) fn add(&mut self, Lap { wall, cpu }: Lap, had_choice: bool) {
        self.decisions += 1;
        self.seconds += wall.as_secs_f64();
        if had_choice {
            self.choices += 1;
            self.choice_seconds += wall.as_secs_f64();
        }
        if let Some(cpu) = cpu {
            self.cpu_decisions += 1;
            self.cpu_seconds += cpu.as_secs_f64();
        }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Timing {
    pub(crate) clocks: Vec<Clock>,
    pub(crate) hands: u64,
    pub(crate) moves: u64,
    /// Wall time spent playing, over all sittings and shards.
    pub(crate) seconds: f64,
    /// The first fault that a random move made up for.
    pub(crate) first_fault: Option<String>,
}

impl Timing {
    pub(super) fn new(agents: usize) -> Self {
        Self { clocks: vec![Clock::default(); agents], ..Self::default() }
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        for (clock, other) in self.clocks.iter_mut().zip(&other.clocks) {
            clock.decisions += other.decisions;
            clock.seconds += other.seconds;
            clock.choices += other.choices;
            clock.choice_seconds += other.choice_seconds;
            clock.cpu_decisions += other.cpu_decisions;
            clock.cpu_seconds += other.cpu_seconds;
        }
        self.hands += other.hands;
        self.moves += other.moves;
        self.seconds += other.seconds;
        self.first_fault = self.first_fault.take().or_else(|| other.first_fault.clone());
    }
}
