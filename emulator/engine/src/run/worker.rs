//! Spreads a grid's clusters over the host's processors.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use report::settings::Check;

use super::cluster::{Cluster, Round};
use super::stall::Stall;
use super::{Core, Output, speculation};
use crate::geometry::volume;
use crate::kernel::Launch;
use crate::observe::{Observations, Observer, sync};
use crate::state::{Grid, Stop};
use crate::{BLOCKS_PER_MULTIPROCESSOR, Fault, MULTIPROCESSORS, THREADS_PER_MULTIPROCESSOR};

/// A launch gets more host threads only once it has run for this long.
const SOLO: Duration = Duration::from_micros(300);
/// A worker looks at the clock after this many rounds in which no cluster has finished.
const PATIENCE: u32 = 256;
/// The host hears of progress then, and whenever this many more clusters have finished.
const SHOWN_EVERY: u64 = 16;
/// Threads that spin on memory which the host can write are given this long for it to do so.
const HOST_PATIENCE: Duration = Duration::from_secs(10);
/// `cuda::barrier` reads the clock while it waits, so a watch cannot tell whether it will give up.
/// It is given this long to.
const BARRIER_PATIENCE: Duration = Duration::from_secs(3);
/// Threads that count their rounds by a division by zero are stopped after this long.
const LOST_PATIENCE: Duration = Duration::from_secs(1);
/// A speculative run is given up when its workers have spent this long, between them, without a cluster
/// finishing. So a kernel that never ends does not use up its time limit twice.
const SPECULATIVE_PATIENCE: Duration = Duration::from_secs(2);
/// A worker takes clusters in batches of up to this many threads.
const BATCH_THREADS: u64 = 1 << 14;
/// Blocks that wait for each other can count on this many being resident, as on an H100.
const RESIDENT_BLOCKS: u64 = 132;

/// What each worker saw and printed.
pub type Results = Vec<(Observations, Output)>;

/// Runs the grid. The fault that it returns is that of the lowest cluster that had one.
pub fn run_all(grid: &Grid, wants_footprint: bool) -> (Results, Option<Box<Stop>>) {
    // Only a worker that has all the threads can see that they all wait.
    let may_hang = grid.program.traits.listens && grid.settings.checks.has(Check::Sync);
    let is_traced = grid.host.blocks_to_trace().is_some();
    let is_alone = may_hang || is_traced || Observer::must_see_all(grid.settings, wants_footprint);
    let queue = Queue::new(grid, 0, if is_alone { 1 } else { grid.host.processors() });
    let observer = || Observer::new(grid, wants_footprint);
    let (mut first, start) = (Worker::new(grid, &queue, observer()), grid.host.time());
    let is_early = || grid.host.time() - start < SOLO;
    let results = if is_alone {
        first.finish_speculatively(is_early)
    } else {
        while queue.workers > 1 && is_early() && first.work() {}
        first.finish_with_helpers(&observer)
    };
    (results, queue.into_stop())
}

impl Launch {
    /// How many of its clusters can be resident.
    pub(super) fn room(&self) -> usize {
        let by_threads = THREADS_PER_MULTIPROCESSOR / volume(self.block) as u32;
        let blocks = u64::from(MULTIPROCESSORS * by_threads.min(BLOCKS_PER_MULTIPROCESSOR));
        let clusters = blocks.max(RESIDENT_BLOCKS).div_ceil(volume(self.cluster_shape()));
        (if self.cooperative { volume(self.clusters()) } else { clusters }) as usize
    }
}

/// The clusters that have not started, and news of the others.
pub struct Queue {
    clusters: u64,
    batch: u64,
    next: AtomicU64,
    finished: AtomicU64,
    /// The lowest cluster with a fault. Those below it go on, so that the same one is always told.
    stopped_at: AtomicU64,
    stop: Mutex<Option<Box<Stop>>>,
    workers: u64,
}

impl Queue {
    /// The clusters from `start` on, for at most this many workers.
    pub fn new(grid: &Grid, start: u64, workers: usize) -> Self {
        let clusters = volume(grid.launch.clusters());
        let workers = (clusters - start).min(workers as u64).max(1);
        let cluster_threads = volume(grid.launch.cluster_shape()) * volume(grid.launch.block);
        Self {
            clusters,
            batch: (clusters / (16 * workers)).min(BATCH_THREADS / cluster_threads).max(1),
            next: AtomicU64::new(start),
            finished: AtomicU64::new(start),
            stopped_at: AtomicU64::new(u64::MAX),
            stop: Mutex::new(None),
            workers,
        }
    }

    /// How many clusters no worker has taken.
    pub fn unstarted(&self) -> u64 {
        self.clusters.saturating_sub(self.next.load(Relaxed))
    }

    pub fn into_stop(self) -> Option<Box<Stop>> {
        self.stop.into_inner().ok().flatten()
    }

    fn take(&self) -> Range<u64> {
        let start = self.next.fetch_add(self.batch, Relaxed);
        start..self.clusters.min(start + self.batch)
    }

    fn report(&self, cluster: u64, stop: Box<Stop>) {
        let mut kept = self.stop.lock().expect("nothing panics under this lock");
        if cluster < self.stopped_at.fetch_min(cluster, Relaxed) {
            *kept = Some(stop);
        }
    }
}

/// One host thread. It runs one cluster at a time, and starts more only while those that it has
/// are waiting, so memory does not grow with the grid.
pub struct Worker<'a> {
    grid: &'a Grid<'a>,
    queue: &'a Queue,
    core: Core,
    batch: Range<u64>,
    resident: Vec<Cluster>,
    /// Finished clusters, whose memory is used again.
    spare: Vec<Cluster>,
    idle_rounds: u32,
    stall: Option<Stall>,
}

impl<'a> Worker<'a> {
    pub fn new(grid: &'a Grid<'a>, queue: &'a Queue, observer: Observer) -> Self {
        Self {
            grid,
            queue,
            core: Core::new(observer),
            batch: 0..0,
            resident: Vec::new(),
            spare: Vec::new(),
            idle_rounds: 0,
            stall: None,
        }
    }

    /// Empties the queue together with more host threads, each of which makes an `observer`.
    pub fn finish_with_helpers(self, observer: &(dyn Fn() -> Observer + Sync)) -> Results {
        let (grid, queue) = (self.grid, self.queue);
        let helpers = if queue.unstarted() > 0 { queue.workers - 1 } else { 0 };
        thread::scope(|scope| {
            let work = || Worker::new(grid, queue, observer()).finish();
            let help = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
            let helpers: Vec<_> = (0..helpers).map_while(help).collect();
            let mut results = vec![self.finish()];
            for helper in helpers {
                results.push(helper.join().unwrap_or_else(|it| std::panic::resume_unwind(it)));
            }
            results
        })
    }

    /// Runs whole clusters while it `is_early`, and leaves the rest to a [`speculation`] if it can.
    fn finish_speculatively(mut self, is_early: impl Fn() -> bool) -> Results {
        let grid = self.grid;
        self.core.observer.seek_precedent(grid);
        // The first cluster also sets the checks up, so its time says little about the others.
        self.finish_cluster();
        let before = grid.host.processor_time();
        while self.finish_cluster() && is_early() {}
        let (start, mut others) = (self.queue.finished.load(Relaxed), Vec::new());
        if let Some(precedent) = self.core.observer.take_precedent(grid)
            && (!self.batch.is_empty() || self.queue.unstarted() > 0)
            && let each = (grid.host.processor_time() - before).div_f64((start - 1) as f64)
            && let Some(results) = speculation::attempt(grid, start, each, &precedent)
        {
            self.abandon();
            others = results;
        }
        std::iter::once(self.finish()).chain(others).collect()
    }

    /// Works until no cluster is resident. Returns whether there may be more to do.
    fn finish_cluster(&mut self) -> bool {
        while self.work() {
            if self.resident.is_empty() {
                return true;
            }
        }
        false
    }

    fn finish(mut self) -> (Observations, Output) {
        while self.work() {}
        (self.core.observer.finish(), self.core.output)
    }

    /// Gives every resident warp a turn. Returns whether there is more to do.
    fn work(&mut self) -> bool {
        if self.resident.is_empty() && !self.admit() {
            return false;
        }
        // A cooperative grid is all resident, so no block may draw tickets before the others have started.
        let shares_tickets = self.grid.launch.cooperative && self.grid.program.traits.draws_tickets;
        while shares_tickets && self.admit() {}
        self.core.windows.trim();
        let (mut index, mut all_polled) = (0, true);
        while let Some(cluster) = self.resident.get_mut(index) {
            let round = match cluster.round(self.grid, &mut self.core) {
                Ok(_) if self.core.observer.demands_rollback() => return self.give_up(),
                Ok(round) => round,
                Err(stop) => {
                    self.queue.report(cluster.index, stop);
                    return self.abandon();
                }
            };
            all_polled &= round == Round::Polled;
            match round {
                Round::Finished => {
                    self.spare.push(self.resident.swap_remove(index));
                    if self.queue.finished.fetch_add(1, Relaxed).is_multiple_of(SHOWN_EVERY) {
                        self.show_progress();
                    }
                    self.core.observer.stop_watching();
                    self.idle_rounds = 0;
                    continue;
                }
                Round::Expired => self.idle_rounds += PATIENCE,
                Round::Polled | Round::Advanced => self.idle_rounds += 1,
            }
            index += 1;
        }
        if all_polled
            && !self.core.observer.is_watching()
            && !self.admit()
            && self.queue.workers > 1
        {
            thread::yield_now();
        }
        self.idle_rounds < PATIENCE || self.keep_waiting()
    }

    /// Starts one more cluster, if there is one and room for it.
    fn admit(&mut self) -> bool {
        if self.resident.len() >= self.grid.launch.room() {
            return false;
        }
        if self.batch.is_empty() {
            self.batch = self.queue.take();
        }
        let Some(index) =
            self.batch.next().filter(|&index| index < self.queue.stopped_at.load(Relaxed))
        else {
            return false;
        };
        let mut cluster =
            self.spare.pop().unwrap_or_else(|| Cluster::new(self.grid, self.resident.len()));
        cluster.start(self.grid, &mut self.core, index);
        self.resident.push(cluster);
        true
    }

    /// Decides whether clusters that have run for a while should go on.
    fn keep_waiting(&mut self) -> bool {
        self.idle_rounds = 0;
        if self.queue.stopped_at.load(Relaxed) != u64::MAX {
            return self.abandon();
        }
        self.show_progress();
        let Some(stop) = self.look_for_a_hang() else {
            if self.grid.program.traits.listens && !self.core.observer.is_watching() {
                self.admit(); // They may be waiting in a way that was not recognised as polling.
            }
            return true;
        };
        self.queue.report(self.resident[0].index, stop);
        self.abandon()
    }

    fn look_for_a_hang(&mut self) -> Option<Box<Stop>> {
        let (grid, finished) = (self.grid, self.queue.finished.load(Relaxed));
        self.stall.take_if(|stall| stall.finished != finished);
        let now = grid.host.processor_time();
        let stall = self.stall.get_or_insert_with(|| Stall::new(finished, now));
        let elapsed = now - stall.since;
        let oldest = (0..self.resident.len()).min_by_key(|&at| self.resident[at].index)?;
        self.resident.swap(0, oldest);
        if elapsed >= stall.next_phase
            && self.resident[0].has_dozed()
            && self.core.observer.is_watching()
            && elapsed > BARRIER_PATIENCE
        {
            let warps = self.resident[0].warps().filter(|warp| warp.can_run());
            return Some(Stop::new(Fault::Timeout, sync::stuck_at_mbarriers(grid, warps)));
        }
        let warps = self.resident.iter().flat_map(Cluster::warps);
        if grid.checkpoint.is_some() && elapsed * self.queue.workers as u32 > SPECULATIVE_PATIENCE {
            return Some(Stop::new(Fault::Timeout, None));
        }
        if elapsed > grid.settings.time_limit {
            return Some(sync::out_of_time(grid, warps));
        }
        if self.core.observer.has_lost_count && elapsed > LOST_PATIENCE {
            return Some(Stop::new(Fault::Timeout, None));
        }
        if elapsed < stall.next_phase {
            return None;
        }
        let spin = self.core.observer.watch(grid, warps);
        stall.plan(now, self.core.observer.is_watching());
        let spin = spin.filter(|spin| !spin.awaits_host || elapsed > HOST_PATIENCE)?;

        let others = self.queue.clusters - finished - self.resident.len() as u64;
        if spin.awaits_memory && others > 0 {
            let more = (0..self.resident.len()).take_while(|_| self.admit()).count();
            if more > 0 || self.queue.workers > 1 {
                self.stall.take_if(|_| more > 0);
                return None;
            }
        }
        Some(sync::endless(grid, self.resident.iter().flat_map(Cluster::warps), &spin, others > 0))
    }

    fn show_progress(&self) {
        let blocks = volume(self.grid.launch.cluster_shape());
        self.grid.host.progress(self.queue.finished.load(Relaxed) * blocks);
    }

    /// Stops all workers of a speculative run. Nobody hears of the fault.
    fn give_up(&mut self) -> bool {
        self.queue.report(0, Stop::new(Fault::Timeout, None));
        self.abandon()
    }

    fn abandon(&mut self) -> bool {
        self.resident.clear();
        self.batch = 0..0;
        self.queue.next.fetch_max(self.queue.clusters, Relaxed);
        false
    }
}
