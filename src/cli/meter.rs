//! Telling the user how far a run has come.

use std::{
    cell::RefCell,
    time::{Duration, Instant},
};

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::console::note;
use crate::{run::Notice, text::counted};

/// How long a run is watched before its duration is foretold.
const WATCH: Duration = Duration::from_secs(2);

/// Shows a run's notices on standard error. Progress is a bar on a terminal; elsewhere, one line
/// with the expected duration.
pub(super) struct Meter {
    quiet: bool,
    gauge: RefCell<Option<Gauge>>,
}

/// The progress of games that are played in one go.
struct Gauge {
    bar: ProgressBar,
    first: u64,
    total: u64,
    began: Instant,
    owes_forecast: bool,
}

impl Meter {
    pub(super) fn new(quiet: bool) -> Self {
        Self { quiet, gauge: RefCell::new(None) }
    }

    pub(super) fn show(&self, notice: Notice<'_>) {
        let mut gauge = self.gauge.borrow_mut();
        let line = match notice {
            Notice::Warning(text) => format!("warning: {text}"),
            _ if self.quiet => return,
            Notice::Note(text) => format!("note: {text}"),
            Notice::Calls(calls) => {
                let count = format!("{} ", counted(calls, "call"));
                return gauge.iter().for_each(|gauge| gauge.bar.set_prefix(count.clone()));
            }
            Notice::Progress { played, total, unit, may_end_early } => {
                gauge.take_if(|gauge| gauge.total != total);
                let gauge = gauge.get_or_insert_with(|| Gauge::new(played, total, unit));
                return gauge.update(played, if may_end_early { "at most" } else { "about" });
            }
        };
        match &*gauge {
            Some(gauge) => gauge.bar.suspend(|| note(&line)),
            None => note(&line),
        }
    }
}

impl Gauge {
    fn new(first: u64, total: u64, unit: &str) -> Self {
        let bar =
            ProgressBar::with_draw_target(Some(total), ProgressDrawTarget::stderr_with_hz(10));
        let template = format!(
            "{{wide_bar}} {{human_pos}}/{{human_len}} {unit}s {{prefix}}{{elapsed}} {{msg}}"
        );
        let style = ProgressStyle::with_template(&template);
        bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        Self { owes_forecast: bar.is_hidden(), bar, first, total, began: Instant::now() }
    }

    fn update(&mut self, played: u64, bound: &str) {
        self.bar.set_position(played);
        let elapsed = self.began.elapsed();
        let share_left =
            self.total.saturating_sub(played) as f64 / played.saturating_sub(self.first) as f64;
        let Ok(left) = Duration::try_from_secs_f64(elapsed.as_secs_f64() * share_left) else {
            return;
        };
        self.bar.set_message(format!("({bound} {} left)", HumanDuration(left)));
        if self.owes_forecast && elapsed >= WATCH && played < self.total {
            self.owes_forecast = false;
            let whole = HumanDuration(left.saturating_add(elapsed));
            note(&format!("expected duration: {bound} {whole}"));
        }
    }
}

impl Drop for Gauge {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
