//! Telling the user how far a run has come.

use std::{
    io::Write,
    time::{Duration, Instant},
};

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::{arena::Plan, text::grouped};

/// How long a run is watched before its duration is foretold.
const WATCH: Duration = Duration::from_secs(2);
const REDRAW: Duration = Duration::from_millis(100);

/// A line on standard error. If that is closed, there is nobody to tell.
pub(crate) fn note(text: &str) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

/// A bar on a terminal; elsewhere, one line with the expected duration.
pub(super) struct Meter {
    bar: ProgressBar,
    first: u64,
    last: u64,
    began: Instant,
    drawn: Instant,
    owes_forecast: bool,
    /// A sequential test may end sooner.
    bound: &'static str,
}

impl Meter {
    pub(super) fn new(plan: &Plan, first: u64, quiet: bool) -> Self {
        let (last, unit) = (plan.games(), plan.experiment.size.unit().name());
        if first > 0 && !quiet {
            note(&format!("going on from the checkpoint, after {} of {} {unit}s", grouped(first), grouped(last)));
        }
        let bar = ProgressBar::with_draw_target(
            Some(last),
            if quiet { ProgressDrawTarget::hidden() } else { ProgressDrawTarget::stderr() },
        );
        let template = format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}s {{elapsed}} {{msg}}");
        bar.set_style(ProgressStyle::with_template(&template).unwrap_or_else(|_| ProgressStyle::default_bar()));
        let bound = if plan.experiment.sprt.is_some() { "at most" } else { "about" };
        let now = Instant::now();
        Self { owes_forecast: !quiet && bar.is_hidden(), bar, first, last, began: now, drawn: now, bound }
    }

    pub(super) fn update(&mut self, games: u64) {
        if self.drawn.elapsed() < REDRAW {
            return;
        }
        self.drawn = Instant::now();
        self.bar.set_position(games);
        let elapsed = self.began.elapsed();
        let seconds_left = elapsed.as_secs_f64() * (self.last - games) as f64 / (games - self.first) as f64;
        let Ok(left) = Duration::try_from_secs_f64(seconds_left) else { return };
        self.bar.set_message(format!("({} {} left)", self.bound, HumanDuration(left)));
        if self.owes_forecast && elapsed >= WATCH {
            self.owes_forecast = false;
            note(&format!("expected duration: {} {}", self.bound, HumanDuration(left.saturating_add(elapsed))));
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
