//! Slow work, on standing threads. A request asks a question, and asks again until it is answered.
//!
//! An agent may keep its last solution on its thread, so a game's questions all go to the same one.

use std::{
    any::Any,
    collections::{HashMap, VecDeque},
    hash::Hash,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, mpsc},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use crate::{
    agent::{Registry, Surroundings},
    error::{Error, Result},
    halt::Halt,
    rng::wide_hash,
};

const MOST_THREADS: usize = 12;
/// For each thread.
const MOST_WAITING: usize = 256;
/// With more answers than this, all are forgotten.
const MOST_ANSWERS: usize = 20_000;

type Answer = Result<Arc<dyn Any + Send + Sync>>;
type Job = Box<dyn FnOnce(&mut Desk) -> Answer + Send>;

pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What a thread keeps from one question to the next.
pub(super) struct Desk {
    pub(super) registry: Arc<Registry>,
    surroundings: Surroundings,
    kept: HashMap<String, Box<dyn Any>>,
}

impl Desk {
    /// The thing with this name, which is made when it is first wanted.
    pub(super) fn kept<T: Any>(
        &mut self,
        name: String,
        make: impl FnOnce(&Registry, &Surroundings) -> Result<T>,
    ) -> Result<&mut T> {
        if self.kept.get(&name).is_none_or(|kept| !kept.is::<T>()) {
            self.kept.insert(name.clone(), Box::new(make(&self.registry, &self.surroundings)?));
        }
        Ok(self.kept.get_mut(&name).and_then(|kept| kept.downcast_mut()).expect("it was just made"))
    }
}

/// By the hash of each question. One that is still open has none.
#[derive(Default)]
struct Answers {
    known: Mutex<HashMap<u128, Option<Answer>>>,
    news: Condvar,
}

struct Thinker {
    name: String,
    jobs: mpsc::SyncSender<(u128, Job)>,
    halt: Halt,
    thread: JoinHandle<()>,
}

pub(super) struct Thinkers {
    registry: Arc<Registry>,
    /// The one that was asked last comes last.
    standing: Mutex<VecDeque<Thinker>>,
    answers: Arc<Answers>,
}

impl Thinkers {
    pub(super) fn new(registry: Arc<Registry>) -> Self {
        Self { registry, standing: Mutex::default(), answers: Arc::default() }
    }

    /// The answer to `question`, if it is known within `patience`. Unless it has been asked before,
    /// the thread with this name works it out. An error is told once, and then tried again.
    pub(super) fn ask<T: Any + Clone + Send + Sync>(
        &self,
        thread: &str,
        question: &impl Hash,
        patience: Duration,
        work: impl FnOnce(&mut Desk) -> Result<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let job: Job = Box::new(|desk| Ok(Arc::new(work(desk)?)));
        let answer = self.answer(thread, wide_hash(question), patience, job)?;
        Ok(answer.and_then(|answer| answer.downcast_ref().cloned()))
    }

    fn answer(
        &self,
        thread: &str,
        key: u128,
        patience: Duration,
        job: Job,
    ) -> Result<Option<Arc<dyn Any + Send + Sync>>> {
        let mut known = locked(&self.answers.known);
        if !known.contains_key(&key) && self.hand_over(thread, key, job)? {
            if known.len() >= MOST_ANSWERS {
                known.retain(|_, answer| answer.is_none());
            }
            known.insert(key, None);
        }
        let is_open = |known: &mut HashMap<_, _>| matches!(known.get(&key), Some(None));
        let waited = self.answers.news.wait_timeout_while(known, patience, is_open);
        let (mut known, _) = waited.unwrap_or_else(PoisonError::into_inner);
        known.get(&key).cloned().flatten().transpose().inspect_err(|_| drop(known.remove(&key)))
    }

    /// Says whether the thread had room for the job.
    fn hand_over(&self, name: &str, key: u128, job: Job) -> Result<bool> {
        let mut standing = locked(&self.standing);
        let place = standing.iter().position(|thinker| thinker.name == name);
        let found = place.and_then(|place| standing.remove(place));
        let thinker = found.map_or_else(|| self.start(name), Ok)?;
        let is_taken = thinker.jobs.try_send((key, job)).is_ok();
        standing.push_back(thinker);
        if standing.len() > MOST_THREADS
            && let Some(idlest) = standing.pop_front()
        {
            idlest.halt.raise();
        }
        Ok(is_taken)
    }

    fn start(&self, name: &str) -> Result<Thinker> {
        let (jobs, waiting) = mpsc::sync_channel::<(u128, Job)>(MOST_WAITING);
        let halt = Halt::new();
        let surroundings = Surroundings { halt: halt.clone(), ..Surroundings::default() };
        let registry = Arc::clone(&self.registry);
        let answers = Arc::clone(&self.answers);
        let think = move || {
            let halt = surroundings.halt.clone();
            let mut desk = Desk { registry, surroundings, kept: HashMap::new() };
            for (key, job) in waiting {
                let work = AssertUnwindSafe(|| job(&mut desk));
                let failure =
                    |_| Err(Error::failed("an agent panicked; see the server's terminal"));
                let answer =
                    (!halt.is_raised()).then(|| catch_unwind(work).unwrap_or_else(failure));
                // A search that was halted has only part of its values.
                match answer.filter(|_| !halt.is_raised()) {
                    Some(answer) => locked(&answers.known).insert(key, Some(answer)),
                    None => locked(&answers.known).remove(&key),
                };
                answers.news.notify_all();
            }
        };
        let thread = thread::Builder::new().spawn(think);
        let thread =
            thread.map_err(|why| Error::failed(format!("cannot start a thread: {why}")))?;
        Ok(Thinker { name: name.to_owned(), jobs, halt, thread })
    }
}

impl Drop for Thinkers {
    /// Gives the threads a moment to end their bots.
    fn drop(&mut self) {
        let stop = |thinker: Thinker| {
            thinker.halt.raise();
            thinker.thread
        };
        let threads: Vec<_> = locked(&self.standing).drain(..).map(stop).collect();
        let asked = Instant::now();
        while !threads.iter().all(JoinHandle::is_finished) && asked.elapsed().as_secs() < 2 {
            thread::sleep(Duration::from_millis(10));
        }
    }
}
