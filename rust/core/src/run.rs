//! Threads, cancellation, progress and a fixed order of summation.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, sync_channel};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use fearless_simd::Level;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Error, Result};

const REPORT_INTERVAL: Duration = Duration::from_millis(50);
/// Work on fewer values than this ends before threads would have started.
const INLINE_VALUES: usize = 1 << 16;

/// The resources of one call. It owns its pool, since a global one hangs in a forked child.
pub struct Run<'a> {
    pub level: Level,
    threads: usize,
    memory: &'a (dyn Fn() -> u64 + Sync),
    observer: &'a (dyn Fn(f64) -> bool + Sync),
    pool: OnceLock<ThreadPool>,
    cancelled: Arc<AtomicBool>,
    /// Whether this is already on a worker, and so keeps its work there.
    serial: bool,
    stage: Mutex<Range<f64>>,
    /// Which of how many equal parts of the work the stages are in.
    part: [AtomicUsize; 2],
    reported: Mutex<Instant>,
}

impl<'a> Run<'a> {
    /// `memory` gives the bytes that are free. `observer` gets the share of the work that is done,
    /// on the calling thread, and returns false to cancel.
    pub fn new(
        threads: usize,
        level: Level,
        memory: &'a (dyn Fn() -> u64 + Sync),
        observer: &'a (dyn Fn(f64) -> bool + Sync),
    ) -> Self {
        Self {
            level,
            threads: threads.max(1),
            memory,
            observer,
            pool: OnceLock::new(),
            cancelled: Arc::default(),
            serial: false,
            stage: Mutex::new(0.0..1.0),
            part: [0, 1].map(AtomicUsize::new),
            reported: Mutex::new(Instant::now()),
        }
    }

    /// A run for work inside a task, which stops when this one does.
    pub(crate) fn serial(&self) -> Self {
        let cancelled = self.cancelled.clone();
        Self { cancelled, serial: true, ..Self::new(1, self.level, self.memory, self.observer) }
    }

    /// Sets the part of the whole progress that the next passes cover.
    pub(crate) fn stage(&self, span: Range<f64>) {
        if let Ok(mut stage) = self.stage.lock() {
            *stage = span;
        }
    }

    pub(crate) fn part(&self, index: usize, count: usize) {
        self.part[0].store(index, Relaxed);
        self.part[1].store(count, Relaxed);
        self.stage(0.0..1.0);
    }

    /// Lets a long task end early. Its result is then thrown away.
    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// Refuses an allocation that cannot fit.
    pub fn reserve(&self, bytes: u64) -> Result<()> {
        if bytes > 1 << 26 && bytes > (self.memory)() { Err(Error::Memory(bytes)) } else { Ok(()) }
    }

    /// Zeros whose number the user's input decides, and so may not fit.
    pub(crate) fn zeros<T: Clone + Default>(&self, count: usize) -> Result<Vec<T>> {
        let mut values = self.room(count)?;
        values.resize(count, T::default());
        Ok(values)
    }

    /// An empty vector with room for `count` values.
    pub(crate) fn room<T>(&self, count: usize) -> Result<Vec<T>> {
        let bytes = (count as u64).saturating_mul(size_of::<T>() as u64);
        self.reserve(bytes)?;
        let mut values = Vec::new();
        values.try_reserve_exact(count).map_err(|_| Error::Memory(bytes))?;
        Ok(values)
    }

    /// Runs `work` on every task, and gives the results to `merge` in the tasks' order, whatever
    /// the number of threads. `values` is roughly how many values all the tasks touch.
    /// Returns each worker's state.
    pub(crate) fn fold<Task, State: Send, Part: Send>(
        &self,
        tasks: impl ExactSizeIterator<Item = Task> + Send,
        values: usize,
        init: impl Fn() -> State + Sync,
        work: impl Fn(&mut State, Task) -> Part + Sync,
        mut merge: impl FnMut(Part),
    ) -> Result<Vec<State>> {
        if values < INLINE_VALUES || self.serial {
            let mut state = init();
            tasks
                .take_while(|_| !self.is_cancelled())
                .for_each(|task| merge(work(&mut state, task)));
            return if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(vec![state]) };
        }
        let total = tasks.len();
        let queue = Mutex::new(tasks.enumerate());
        let next = || queue.lock().ok().filter(|_| !self.is_cancelled())?.next();
        let states = Mutex::new(Vec::new());
        let done = AtomicUsize::new(0);
        self.pool()?.in_place_scope(|scope| {
            let (sender, receiver) = sync_channel(4 * self.threads);
            for _ in 0..self.threads.min(total) {
                let (sender, init, work) = (sender.clone(), &init, &work);
                let (next, states, done) = (&next, &states, &done);
                scope.spawn(move |_| {
                    let mut state = init();
                    while let Some((index, task)) = next() {
                        let part = work(&mut state, task);
                        done.fetch_add(1, Relaxed);
                        if sender.send((index, part)).is_err() {
                            break;
                        }
                    }
                    if let Ok(mut states) = states.lock() {
                        states.push(state);
                    }
                });
            }
            drop(sender);
            let (mut waiting, mut merged) = (BTreeMap::new(), 0);
            loop {
                match receiver.recv_timeout(REPORT_INTERVAL) {
                    Ok((index, part)) => drop(waiting.insert(index, part)),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break,
                }
                while let Some(part) = waiting.remove(&merged).filter(|_| !self.is_cancelled()) {
                    merge(part);
                    merged += 1;
                }
                self.report(done.load(Relaxed) as f64 / total as f64);
            }
        });
        if self.is_cancelled() {
            return Err(Error::Cancelled);
        }
        Ok(states.into_inner().unwrap_or_default())
    }

    /// Runs `work` on every task, for tasks that hold their own output.
    pub(crate) fn for_each<Task, State: Send>(
        &self,
        tasks: impl ExactSizeIterator<Item = Task> + Send,
        values: usize,
        init: impl Fn() -> State + Sync,
        work: impl Fn(&mut State, Task) + Sync,
    ) -> Result<Vec<State>> {
        self.fold(tasks, values, init, work, |()| {})
    }

    fn pool(&self) -> Result<&ThreadPool> {
        if let Some(pool) = self.pool.get() {
            return Ok(pool);
        }
        let pool = ThreadPoolBuilder::new().num_threads(self.threads).build().map_err(|error| {
            Error::Invalid(format!("Could not start {} threads: {error}", self.threads))
        })?;
        Ok(self.pool.get_or_init(|| pool))
    }

    fn report(&self, share: f64) {
        let (Ok(stage), Ok(mut reported)) = (self.stage.lock(), self.reported.lock()) else {
            return;
        };
        if reported.elapsed() >= REPORT_INTERVAL && !self.is_cancelled() {
            *reported = Instant::now();
            let [index, count] = self.part.each_ref().map(|number| number.load(Relaxed) as f64);
            if !(self.observer)((index + stage.start + share * (stage.end - stage.start)) / count) {
                self.cancelled.store(true, Relaxed);
            }
        }
    }
}

#[cfg(test)]
impl Run<'static> {
    pub(crate) fn for_tests(threads: usize) -> Self {
        Self::new(threads, Level::new(), &|| u64::MAX, &|_| true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn slow_when_even(_: &mut (), task: u64) -> u64 {
        std::thread::sleep(Duration::from_millis(2 * ((task + 1) % 2)));
        task
    }

    #[test]
    fn parts_merge_in_task_order() {
        let mut seen = Vec::new();
        let tasks = (0..40u32).map(u64::from);
        Run::for_tests(4).fold(tasks, usize::MAX, || (), slow_when_even, |t| seen.push(t)).unwrap();
        assert_eq!(seen, (0..40).collect::<Vec<_>>());
    }

    #[test]
    fn an_allocation_that_fails_is_an_error() {
        assert_eq!(Run::for_tests(1).zeros::<u8>(1 << 62), Err(Error::Memory(1 << 62)));
    }

    #[test]
    fn the_observer_cancels() {
        let run = Run::new(2, Level::new(), &|| 0, &|_| false);
        let tasks = (0..1_000_000u32).map(u64::from);
        assert_eq!(run.fold(tasks, usize::MAX, || (), slow_when_even, drop), Err(Error::Cancelled));
    }
}
