//! Playing a job's games, and saying how far they have come.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use super::{Context, Notice, job::Job};
use crate::{
    arena::{self, Plan, Progress, Text},
    cpu::all_cores,
    error::{Error, Result},
    experiment::Deals,
    text::counted,
};

/// Threads beyond the cores help only agents that wait, and each starts its own copy of every bot.
const THREADS_PER_CORE: usize = 16;
const NOTICE_INTERVAL: Duration = Duration::from_millis(45);

pub(super) fn plan<'a>(job: &'a Job, exec_folder: &'a Path, context: &Context<'a>) -> Plan<'a> {
    let concurrency =
        job.concurrency.filter(|_| job.experiment.has_outside_agents(context.registry));
    let threads = concurrency.unwrap_or_else(|| threads(job, context));
    let plan = Plan::new(&job.experiment, context.registry, threads);
    let deals =
        job.shard.map_or(plan.deals, |shard| Deals::Range(shard.deals(plan.schedule.deals)));
    let is_concurrent = concurrency.is_some();
    Plan { deals, exec_folder, is_concurrent, per_game: job.per_game, log: job.log, ..plan }
}

fn threads(job: &Job, context: &Context) -> usize {
    if job.concurrency.is_some() {
        context.note("`concurrency` is for outside agents, and this run has none");
    }
    let cores = all_cores();
    let threads = context.threads.min(THREADS_PER_CORE * cores);
    if threads < context.threads {
        let cores = counted(cores, "core");
        context.note(&format!("using {threads} threads, not {}, on {cores}", context.threads));
    }
    if threads > cores && job.experiment.runs_programs() {
        context.warn(
            "there are more threads than cores, so a bot may time out while it waits for one",
        );
    }
    threads
}

/// Plays the games that `progress` lacks, until it is complete, something fails or the run is
/// halted.
pub(super) fn play(
    plan: &Plan,
    progress: &mut Progress,
    context: &Context,
    observe: &mut dyn FnMut(&Progress, &Text) -> Result<()>,
) -> Result<()> {
    let total = plan.games();
    let unit = plan.experiment.size.unit().name();
    let may_end_early = plan.experiment.sprt.is_some();
    let tell = |played| {
        let calls = plan.supervisors.iter().map(|supervisor| supervisor.calls()).sum();
        if calls > 0 {
            (context.notify)(Notice::Calls(calls));
        }
        (context.notify)(Notice::Progress { played, total, unit, may_end_early });
    };
    tell(progress.games);
    let mut told = Instant::now();
    let played = arena::play(plan, progress, context.halt, &mut |progress, text| {
        if told.elapsed() >= NOTICE_INTERVAL {
            told = Instant::now();
            tell(progress.games);
        }
        observe(progress, text)
    });
    tell(progress.games);
    played
}

/// Plays a finished run's games again, with no checkpoint.
pub(super) fn replay(
    plan: &Plan,
    context: &Context,
    take: &mut dyn FnMut(&Text) -> Result<()>,
) -> Result<Progress> {
    let mut progress = Progress::new(plan.experiment, &plan.schedule);
    play(plan, &mut progress, context, &mut |_, text| take(text))?;
    let halted = "interrupted while playing the stored run again; it is as it was";
    if progress.is_complete(plan) { Ok(progress) } else { Err(Error::interrupted(halted)) }
}
