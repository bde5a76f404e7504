//! Sharing games among threads, and taking in their results in order.

use std::{
    collections::{BTreeSet, HashMap},
    ops::Range,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Condvar, Mutex, MutexGuard, PoisonError, mpsc},
    thread,
    time::{Duration, Instant},
};

use super::{
    Plan, Progress, Text,
    batch::{Batch, EarlyGame, Played},
    worker::Worker,
};
use crate::{
    error::{Error, Result},
    game::Game,
    halt::Halt,
    text::printable,
};

/// How much text a batch makes at most.
const BATCH_BYTES: f64 = 1e6;
/// Threads wait while this much is played but not yet taken in, which keeps memory flat.
const BACKLOG_BYTES: usize = 12 << 20;
/// How often the caller hears from a run in which no batch ends.
const TICK: Duration = Duration::from_millis(50);

/// What each thread of a run does, for one game.
pub(crate) struct Work(fn(&Plan, &Queue, &mpsc::Sender<Delivery>));

impl Work {
    pub(crate) fn of<G: Game>() -> Self {
        Self(work::<G>)
    }
}

/// Plays the games that `progress` lacks, until it is complete, something fails or `interrupt` is
/// raised. `observe` gets each step's text in order, and is also called while nothing happens.
pub(crate) fn play(
    plan: &Plan,
    progress: &mut Progress,
    interrupt: &Halt,
    observe: &mut dyn FnMut(&Progress, &Text) -> Result<()>,
) -> Result<()> {
    let games_left = usize::try_from(plan.games() - progress.games).unwrap_or(usize::MAX);
    let threads = plan.threads.min(games_left).max(1);
    let queue = &Queue::new(plan, progress);
    let (sender, receiver) = mpsc::channel();
    let &Work(play_games) = plan.registry.part(plan.experiment.game);
    let result = thread::scope(|scope| {
        let _stop = StopOnDrop(queue);
        for _ in 0..threads {
            let sender = sender.clone();
            // An agent may also panic as it is dropped, when its games are already in.
            let work = move || caught(|| play_games(plan, queue, &sender));
            thread::Builder::new().spawn_scoped(scope, work).map_err(|cause| {
                Error::failed(format!("cannot start {threads} threads: {cause}"))
                    .or_shortage(&cause)
            })?;
        }
        let mut waiting = HashMap::new();
        let collected =
            collect(plan, progress, interrupt, (queue, &receiver), &mut waiting, observe);
        // This comes before the halt, after which a search may return any move.
        waiting.extend(receiver.try_iter().map(|(first, weight, batch)| (first, (weight, batch))));
        let ended = waiting
            .into_iter()
            .filter_map(|(first, (_, batch))| Some((first, EarlyGame::of(batch.ok()?)?)));
        progress.early.extend(ended);
        if progress.is_complete(plan) {
            progress.forget_early_games();
        }
        collected
    });
    plan.supervisors.iter().for_each(|supervisor| supervisor.wait_for_processes());
    result
}

/// Ends the workers however the collecting ends, a panic in the caller's `observe` included.
struct StopOnDrop<'a>(&'a Queue);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.halt.raise();
        self.0.close();
    }
}

/// A user's agent may panic, and the games before that one are still worth keeping.
fn caught<T>(work: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or(panic.downcast_ref::<&str>().copied());
        let message = printable(message.unwrap_or("it gave no message"));
        Error::failed(format!("an agent panicked: {message}"))
    })
}

/// A batch, or why it failed, with the number of its first game and its weight in the backlog.
type Delivery = (u64, usize, Result<Batch>);

fn work<G: Game>(plan: &Plan, queue: &Queue, sender: &mpsc::Sender<Delivery>) {
    let mut worker = caught(|| Worker::<G>::new(plan, &queue.halt)).flatten();
    let claim = |worker: &Result<Worker<G>>| match worker {
        Ok(worker) => queue.claim(worker.in_flight(), worker.batch_seconds()),
        Err(_) => queue.claim(1, 0.0),
    };
    while let Some(games) = claim(&worker) {
        let began = Instant::now();
        let batch = caught(|| worker.as_mut().map_err(|error| error.clone())?.play(games.clone()))
            .flatten();
        let weight = match &batch {
            Ok(batch) => queue.finish(batch, began.elapsed()),
            Err(_) => {
                queue.close();
                0
            }
        };
        if sender.send((games.start, weight, batch)).is_err() {
            return;
        }
    }
}

fn collect(
    plan: &Plan,
    progress: &mut Progress,
    interrupt: &Halt,
    (queue, receiver): (&Queue, &mpsc::Receiver<Delivery>),
    waiting: &mut HashMap<u64, (usize, Result<Batch>)>,
    observe: &mut dyn FnMut(&Progress, &Text) -> Result<()>,
) -> Result<()> {
    let began = Instant::now();
    let seconds_before = progress.timing.seconds;
    while !progress.is_complete(plan) && !interrupt.is_raised() {
        let mut text = Text::default();
        if let Some(game) = progress.early.remove(&progress.games) {
            text = progress.absorb(plan, game.into_batch());
        } else if let Some((weight, batch)) = waiting.remove(&progress.games) {
            text = progress.absorb(plan, batch?);
            queue.release(weight);
        } else if let Ok((first, weight, batch)) = receiver.recv_timeout(TICK) {
            waiting.insert(first, (weight, batch));
        }
        progress.timing.seconds = seconds_before + began.elapsed().as_secs_f64();
        observe(progress, &text)?;
    }
    Ok(())
}

/// Hands out consecutive games: many whole deals at a time where games are quick, and single games
/// where they are slow, so that every thread has work even at a small table.
struct Queue {
    state: Mutex<QueueState>,
    has_room: Condvar,
    halt: Halt,
    /// The games that need no playing.
    early: BTreeSet<u64>,
    games_per_deal: u64,
    threads: u64,
    /// Each thread's share of all the games to play.
    share: u64,
}

#[derive(Default)]
struct QueueState {
    unclaimed: Range<u64>,
    backlog: usize,
    /// What has been played, the time that it took and the text that it made.
    games: u64,
    seconds: f64,
    bytes: f64,
}

impl Queue {
    fn new(plan: &Plan, progress: &Progress) -> Self {
        let state = QueueState { unclaimed: progress.games..plan.games(), ..QueueState::default() };
        Self {
            state: Mutex::new(state),
            has_room: Condvar::new(),
            halt: Halt::default(),
            early: progress.early.keys().copied().collect(),
            games_per_deal: plan.schedule.games_per_deal(),
            threads: plan.threads as u64,
            share: (plan.games() - progress.games).div_ceil(plan.threads as u64),
        }
    }

    fn lock(&self) -> MutexGuard<'_, QueueState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The next games, for about `seconds`: at least `in_flight`, unless that leaves a thread none.
    fn claim(&self, in_flight: usize, seconds: f64) -> Option<Range<u64>> {
        let is_full =
            |state: &mut QueueState| state.backlog > BACKLOG_BYTES && !state.unclaimed.is_empty();
        let mut state =
            self.has_room.wait_while(self.lock(), is_full).unwrap_or_else(PoisonError::into_inner);
        let end = state.unclaimed.end;
        let start = state.unclaimed.clone().find(|game| !self.early.contains(game))?;
        let deals_played = state.games / self.games_per_deal;
        let fitting =
            deals_played as f64 * (seconds / state.seconds).min(BATCH_BYTES / state.bytes);
        let fair_share = (end - start) / self.games_per_deal / self.threads;
        let deals = (fitting as u64).min(deals_played).min(fair_share);
        let count = if start.is_multiple_of(self.games_per_deal) {
            (deals * self.games_per_deal).max(1)
        } else {
            1
        };
        // Whole flights keep an agent's batches full.
        let flight = (in_flight as u64).min(self.share);
        let count = (flight * (count / flight).max(1)).min(end - start);
        let count = self.early.range(start..).next().map_or(count, |next| count.min(next - start));
        state.unclaimed.start = start + count;
        Some(start..start + count)
    }

    /// Notes a batch as played, and returns its weight.
    fn finish(&self, batch: &Batch, time: Duration) -> usize {
        const LOOSE_GAME_BYTES: usize = 256;
        let text: usize = batch.text.lengths().iter().sum();
        let (loose, tallied) = match &batch.played {
            Played::Tallied(tally) => (0, tally.bytes()),
            Played::Loose(outcomes) => (outcomes.len() * LOOSE_GAME_BYTES, 0),
        };
        let weight = text + loose + tallied + size_of_val(&batch.timing.clocks[..]);
        let mut state = self.lock();
        state.games += batch.games;
        state.seconds += time.as_secs_f64();
        state.bytes += (text + loose) as f64;
        state.backlog += weight;
        weight
    }

    fn release(&self, weight: usize) {
        self.lock().backlog -= weight;
        self.has_room.notify_all();
    }

    /// Hands out no more.
    fn close(&self) {
        let mut state = self.lock();
        state.unclaimed.start = state.unclaimed.end;
        self.has_room.notify_all();
    }
}
