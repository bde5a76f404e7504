//! Reviewing a log: what each choice cost by an adviser's values, as a summary, a sheet and a page.

mod files;
mod frames;
mod game;
mod judge;
mod luck;
mod page;
mod panel;
mod sheet;
mod summary;
mod survey;
#[cfg(test)]
mod tests;

use std::{
    collections::VecDeque,
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
};

pub(crate) use files::{PAGE, SHEET};
pub(crate) use frames::{Sight, around_frames, draw_frame, draw_game, draw_hand};
pub(crate) use game::{Logged, Reviewing, before_move, seed_of_turn};
pub(crate) use judge::{Judge, Verdict};
pub(crate) use luck::Margins;
pub(crate) use page::document;
use rayon::{ThreadPool, prelude::*};
pub(crate) use summary::Summary;

use self::{files::Files, game::Dilemma, page::Gallery, panel::Panel, survey::Survey};
use crate::{
    agent::{AgentSpec, Registry, Surroundings},
    error::{Error, Result},
    game::GameKind,
    halt::Halt,
    protocol::LogReader,
    run::{Context, Notice},
};

/// How many choices are judged at once, for each thread. Only their games are in memory.
const BATCH: usize = 64;

pub(crate) struct Review<'a> {
    pub(crate) log: LogReader,
    /// The one agent whose choices are judged, if not all are.
    pub(crate) label: Option<&'a str>,
    /// The adviser of each game.
    pub(crate) resolve: &'a dyn Fn(GameKind) -> Result<AgentSpec>,
    /// Without a folder there is only the summary.
    pub(crate) out: Option<&'a Path>,
}

impl Review<'_> {
    /// If it is halted or the adviser fails, the games that are done are kept, and the error comes
    /// with them.
    pub(crate) fn run(self, context: &Context) -> Result<(Summary, Option<Error>)> {
        let mut survey = Survey::of(self.log, self.label, context.registry, context.halt)?;
        let surroundings = Surroundings { halt: context.halt.clone(), ..Surroundings::default() };
        let mut panel = Panel::default();
        let mut summary = Summary::new(survey.games);
        for &kind in &survey.kinds {
            let reviewing: &Reviewing = context.registry.part(kind);
            let adviser = (self.resolve)(kind)?;
            (reviewing.seat)(&mut panel, &adviser, context.registry, &surroundings)?;
            summary.credit(&adviser.label);
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(context.threads).build();
        let pool = pool.map_err(|cause| {
            Error::failed(format!("cannot start {} threads: {cause}", context.threads))
        })?;
        let mut files = self.out.map(|out| Files::claim(out, context)).transpose()?;
        files.iter_mut().try_for_each(|files| files.add_rows(sheet::HEADER))?;

        let mut gallery = Gallery::default();
        let mut waiting = VecDeque::new();
        let mut played = 0;
        let total = survey.choices;
        let mut stop = None;
        while stop.is_none() {
            let progress = Notice::Progress { played, total, unit: "choice", may_end_early: false };
            (context.notify)(progress);
            fill(&mut waiting, &mut survey, BATCH * context.threads, context.registry)?;
            if waiting.is_empty() {
                break;
            }
            match judge_batch(&mut waiting, BATCH * context.threads, &panel, &pool, context.halt) {
                Ok(judged) => played += judged as u64,
                Err(error) => stop = Some(error),
            }
            let done = waiting.iter().take_while(|game| open_choices(game) == 0).count();
            let mut done: Vec<Logged> = waiting.drain(..done).collect();
            let registry = context.registry;
            pool.install(|| done.par_iter_mut().for_each(|game| game.take_out_luck(registry)));
            for game in done {
                summary.add(&game);
                if let Some(files) = &mut files {
                    files.add_rows(&sheet::rows(&game))?;
                    gallery.offer(&game, &summary);
                }
            }
        }
        if let Some(error) = stop.take_if(|_| summary.games == 0) {
            return Err(error);
        }
        if let Some(files) = files {
            let page = gallery.page(&summary, context.registry);
            files.finish(&page, summary.is_complete(), context)?;
        }
        Ok((summary, stop))
    }
}

fn open_choices(game: &Logged) -> usize {
    game.choices.len() - game.verdicts.len()
}

/// Reads games until `size` choices are waiting, or as many games that have none.
fn fill(
    waiting: &mut VecDeque<Logged>,
    survey: &mut Survey,
    size: usize,
    registry: &Registry,
) -> Result<()> {
    let mut open: usize = waiting.iter().map(open_choices).sum();
    while open < size && waiting.len() < size {
        let Some(game) = survey.next_game(registry)? else { break };
        open += open_choices(&game);
        waiting.push_back(game);
    }
    Ok(())
}

/// Judges the next `size` choices on all threads, and says how many there were.
fn judge_batch(
    waiting: &mut VecDeque<Logged>,
    size: usize,
    panel: &Panel,
    pool: &ThreadPool,
    halt: &Halt,
) -> Result<usize> {
    let open = waiting.iter().enumerate().flat_map(|(place, game)| {
        game.choices[game.verdicts.len()..].iter().map(move |&choice| (place, choice))
    });
    let batch: Vec<_> = open.take(size).collect();
    let judge = |&(place, choice): &(usize, Dilemma)| {
        let game = &waiting[place];
        let judged = (!halt.is_raised())
            .then(|| catch_unwind(AssertUnwindSafe(|| game.record.judge(choice, panel))));
        // A search that was halted has only part of its values.
        let verdict = judged
            .filter(|_| !halt.is_raised())
            .ok_or_else(|| Error::interrupted("Interrupted."))?;
        let verdict =
            verdict.unwrap_or_else(|_| Err(Error::failed("it panicked; its message is above")));
        let Dilemma { hand, turn, .. } = choice;
        let moment = || format!("the adviser, at {hand}:{turn} of game {}", game.number);
        verdict.map_err(|why| why.at(moment()))
    };
    let verdicts: Vec<_> = pool.install(|| batch.par_iter().with_max_len(1).map(judge).collect());
    for (&(place, _), verdict) in batch.iter().zip(verdicts) {
        waiting[place].verdicts.push(verdict?);
    }
    Ok(batch.len())
}
