//! The threads that share a step, and stand by between steps.

use std::{
    ops::Range,
    process,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Resource, Result};

/// Waking a thread takes as long as stepping a thousand games, so one that waits stays awake for
/// this long.
const AWAKE: Duration = Duration::from_micros(500);

/// The caller's own thread is one of them.
#[derive(Default)]
pub(super) struct Workers {
    /// The others, and the process that they run in.
    helpers: Option<(ThreadPool, u32)>,
    /// How many jobs have begun.
    jobs: Arc<AtomicUsize>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn stay_awake(until: impl Fn() -> bool) {
    let began = Instant::now();
    while !until() && began.elapsed() < AWAKE {
        thread::yield_now();
    }
}

impl Workers {
    /// Works on each item, with a thread for each of `crews`. Of several errors, it gives that of
    /// the first item.
    pub(super) fn for_each<C: Send, T: Send>(
        &mut self,
        crews: &mut [C],
        items: &mut [T],
        work: impl Fn(&mut C, &mut T) -> Result<()> + Sync,
    ) -> Result<()> {
        if crews.len() == 1 || items.len() <= 1 {
            return items.iter_mut().try_for_each(|item| work(&mut crews[0], item));
        }
        let crews: Vec<_> = crews.iter_mut().map(Mutex::new).collect();
        let items: Vec<_> = items.iter_mut().map(Mutex::new).collect();
        self.share(crews.len(), items.len(), &|thread, item| {
            work(&mut lock(&crews[thread]), &mut lock(&items[item]))
        })
    }

    /// Each thread starts on the same items every time, which are still in its cache, and then
    /// takes from the ends of the others'.
    fn share(
        &mut self,
        threads: usize,
        items: usize,
        work: &(dyn Fn(usize, usize) -> Result<()> + Sync),
    ) -> Result<()> {
        let shares: Vec<Mutex<Range<usize>>> = (0..threads)
            .map(|thread| Mutex::new(items * thread / threads..items * (thread + 1) / threads))
            .collect();
        let failures = Mutex::new(Vec::new());
        let finished = AtomicUsize::new(0);
        let serve = |thread: usize| {
            let own = std::iter::from_fn(|| lock(&shares[thread]).next());
            let others = shares[thread..].iter().chain(&shares[..thread]).skip(1);
            let taken = others.flat_map(|share| std::iter::from_fn(|| lock(share).next_back()));
            let failure = own.chain(taken).find_map(|item| Some((item, work(thread, item).err()?)));
            lock(&failures).extend(failure);
            finished.fetch_add(1, Ordering::Release);
        };
        let jobs = Arc::clone(&self.jobs);
        let helpers = self.helpers(threads - 1)?;
        let job = helpers.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, helper| serve(helper.index() + 1));
            let job = jobs.fetch_add(1, Ordering::Relaxed).wrapping_add(1);
            serve(0);
            stay_awake(|| finished.load(Ordering::Acquire) == threads);
            job
        });
        helpers.spawn_broadcast(move |_| stay_awake(|| jobs.load(Ordering::Relaxed) != job));
        let first = lock(&failures).drain(..).min_by_key(|&(item, _)| item);
        first.map_or(Ok(()), |(_, error)| Err(error))
    }

    fn helpers(&mut self, count: usize) -> Result<&ThreadPool> {
        self.forget_if_forked();
        let standing = self.helpers.take().filter(|(pool, _)| pool.current_num_threads() == count);
        let start = || ThreadPoolBuilder::new().num_threads(count).build();
        let pool = standing.map_or_else(start, |(pool, _)| Ok(pool)).map_err(|why| {
            Error::failed(format!("cannot start a thread: {why}")).lacking(Resource::Processes)
        })?;
        Ok(&self.helpers.insert((pool, process::id())).0)
    }

    /// A forked process has a copy of the pool, with none of its threads and any of its locks held.
    fn forget_if_forked(&mut self) {
        std::mem::forget(self.helpers.take_if(|(_, owner)| *owner != process::id()));
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.forget_if_forked();
    }
}
