//! The work that has been submitted and has not run.
//!
//! An operation runs on whichever thread first needs it done, one at a time. Only host functions
//! start unasked, on a thread of their own, since a program may wait for one by its own means.

use std::cell::Cell;
use std::collections::{BTreeMap, VecDeque};
use std::sync::mpsc::{self, Sender};
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;
use std::time::Duration;

use engine::memory::Footprint;
use report::settings::Check;

use super::history::History;
use super::order::Frontier;
use super::task::{Action, Operation};
use super::{Runtime, started};
use crate::host::now;
use crate::mutex::lock;

/// How many operations may pile up before they run although nothing waits for them.
const LONG: usize = 512;
/// Under the race check, a host function that nothing waits for starts only when the program has
/// left the device alone for this long. Its start orders later submissions, so without this a race
/// after it would show only by luck.
const GRACE: Duration = Duration::from_millis(50);
/// After this long it starts even so, for a program may keep busy until it hears from the function.
const PATIENCE: Duration = Duration::from_secs(10);

thread_local!(static IN_HOST_FUNCTION: Cell<bool> = const { Cell::new(false) });

/// Whether this thread is inside a host function, which must not use the driver.
pub fn in_host_function() -> bool {
    IN_HOST_FUNCTION.get()
}

/// Why work is being run.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// The host waits for this much, and will know afterwards that it is done.
    Wait(&'a Frontier),
    /// The same, for a host function that is about to start.
    Precede(&'a Frontier),
    /// This much must be done now, but the program may not count on that.
    Hurry(&'a Frontier),
    /// This much is wanted, as far as no host function holds it up.
    Poll(&'a Frontier),
    /// Everything is wanted, as far as no host function holds it up.
    Flush,
}

#[derive(Default)]
pub struct Queue {
    backlog: Mutex<Backlog>,
    progress: Condvar,
    host_thread: OnceLock<Sender<Operation>>,
}

#[derive(Default)]
struct Backlog {
    /// What can run, in the order of submission, in which nothing comes before what it waits for.
    ready: BTreeMap<u64, Operation>,
    /// What cannot, by the last host function that it waits for.
    held: BTreeMap<u64, Vec<Operation>>,
    /// The host functions that have not returned, each with what the host had seen before it.
    host_functions: VecDeque<(u64, Frontier)>,
    /// The last of those that some thread has had to wait for.
    last_wanted: u64,
    /// When the program last submitted an operation, or ran one.
    last_busy: Duration,
    is_running: bool,
    /// Frees that overtook older work. They keep their buffers a little longer, so that such
    /// work is seen to race with them, whichever stream the host happens to wait for first.
    early_frees: BTreeMap<u64, Operation>,
    /// What the host has seen finish.
    seen: Frontier,
    history: History,
}

impl Queue {
    pub fn push(&self, operation: Operation) {
        let mut backlog = self.backlog();
        let (id, awaited) = (operation.ticket.id, operation.after.host_function);
        backlog.last_busy = operation.submitted;
        if matches!(operation.task.action, Action::Host(_)) {
            backlog.host_functions.push_back((id, operation.seen.clone()));
            let host_thread = self.host_thread.get_or_init(spawn_host_thread);
            host_thread.send(operation).expect("the host functions' thread never ends");
        } else if backlog.host_functions.front().is_some_and(|&(first, _)| first <= awaited) {
            backlog.held.entry(awaited).or_default().push(operation);
        } else {
            backlog.ready.insert(id, operation);
        }
    }

    pub fn is_long(&self) -> bool {
        self.backlog().is_long()
    }

    /// Runs operations until `purpose` is served.
    pub fn advance(&self, runtime: &Runtime, purpose: Purpose) {
        let (goal, is_patient) = match purpose {
            Purpose::Wait(goal) | Purpose::Precede(goal) | Purpose::Hurry(goal) => {
                (Some(goal), true)
            }
            Purpose::Poll(goal) => (Some(goal), false),
            Purpose::Flush => (None, false),
        };
        let will_be_seen = matches!(purpose, Purpose::Wait(_) | Purpose::Precede(_));
        let mut backlog = self.backlog();
        while goal.is_none_or(|goal| goal.finished().is_none()) {
            if let Some(operation) = backlog.start_next(goal) {
                let may_race = runtime.settings.checks.has(Check::Race)
                    && (backlog.has_rival(&operation) || !will_be_seen);
                drop(backlog);
                let mut footprint = may_race.then(Footprint::default);
                let run = || operation.run(runtime, footprint.as_mut());
                let end = runtime.memory.as_of(operation.ticket.id, run);
                backlog = self.backlog();
                if let Some(footprint) = footprint {
                    backlog.history.add(runtime, &operation, &footprint);
                }
                backlog.finish(operation, end);
                backlog.prune(runtime);
                if !matches!(purpose, Purpose::Precede(_)) {
                    backlog.last_busy = now();
                }
                self.progress.notify_all();
                continue;
            }
            if let Some(goal) = goal.filter(|goal| goal.host_function > backlog.last_wanted) {
                backlog.last_wanted = goal.host_function;
                self.progress.notify_all();
            }
            if backlog.is_running || is_patient {
                backlog = self.progress.wait(backlog).unwrap_or_else(PoisonError::into_inner);
            } else {
                break;
            }
        }
    }

    /// Notes all that the host has now seen finish.
    pub fn note_seen(&self, runtime: &Runtime, seen: &Frontier) {
        let mut backlog = self.backlog();
        backlog.seen = seen.clone();
        backlog.prune(runtime);
    }

    pub fn history(&self, visit: impl FnOnce(&mut History)) {
        visit(&mut self.backlog().history);
    }

    /// Lets a host function's [`GRACE`] pass, unless it is wanted sooner.
    fn linger(&self, function: &Operation) {
        let mut backlog = self.backlog();
        while backlog.last_wanted < function.ticket.id {
            let last_busy = if backlog.is_running { now() } else { backlog.last_busy };
            let start = (last_busy + GRACE).min(function.submitted + PATIENCE);
            let Some(left) = start.checked_sub(now()) else { return };
            let woken = self.progress.wait_timeout(backlog, left);
            backlog = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    fn backlog(&self) -> MutexGuard<'_, Backlog> {
        lock(&self.backlog)
    }
}

impl Backlog {
    fn is_long(&self) -> bool {
        self.ready.len() > LONG
    }

    /// Takes the oldest operation that `goal` needs and that can run now.
    fn start_next(&mut self, goal: Option<&Frontier>) -> Option<Operation> {
        if self.is_running {
            return None;
        }
        let goal = goal.filter(|_| !self.is_long());
        let mut ready = self.ready.iter();
        let (&id, _) = ready.find(|(_, next)| goal.is_none_or(|goal| goal.holds(&next.ticket)))?;
        self.release_frees_before(id);
        self.is_running = true;
        self.ready.remove(&id)
    }

    /// Whether some other operation, past or pending, may not be ordered with this one.
    fn has_rival(&mut self, operation: &Operation) -> bool {
        self.history.has_rival(operation)
            || !self.held.is_empty()
            || self.ready.len() >= LONG
            || self.ready.values().any(|other| !other.after.holds(&operation.ticket))
    }

    /// The id of the oldest operation still to run, or a lower one, and what the host had seen then.
    fn oldest(&self) -> (u64, &Frontier) {
        let ready = self.ready.first_key_value().map(|(&id, operation)| (id, &operation.seen));
        let holder = self.host_functions.front().filter(|_| !self.held.is_empty());
        let both = ready.into_iter().chain(holder.map(|(id, seen)| (*id, seen)));
        both.min_by_key(|&(id, _)| id).unwrap_or((u64::MAX, &self.seen))
    }

    fn finish(&mut self, operation: Operation, end: Duration) {
        let ticket = operation.ticket.clone();
        if matches!(operation.task.action, Action::Free(_)) {
            self.early_frees.insert(ticket.id, operation);
        }
        self.release_frees_before(self.oldest().0);
        self.is_running = false;
        ticket.end.get_or_init(|| end);
    }

    fn release_frees_before(&mut self, id: u64) {
        self.early_frees = self.early_frees.split_off(&id);
    }

    fn prune(&mut self, runtime: &Runtime) {
        if !self.is_running {
            self.history.prune(&self.oldest().1.clone(), &runtime.memory);
        }
    }
}

fn spawn_host_thread() -> Sender<Operation> {
    let (sender, receiver) = mpsc::channel::<Operation>();
    thread::spawn(move || {
        let runtime = started().expect("only a driver that has started queues work");
        for operation in receiver {
            if runtime.settings.checks.has(Check::Race) {
                runtime.queue.linger(&operation);
            }
            runtime.queue.advance(runtime, Purpose::Precede(&operation.after));
            runtime.note_finished(&operation.after);
            IN_HOST_FUNCTION.set(true);
            let end = operation.run(runtime, None);
            IN_HOST_FUNCTION.set(false);
            let mut backlog = runtime.queue.backlog();
            backlog.host_functions.pop_front();
            let freed = backlog.held.remove(&operation.ticket.id).into_iter().flatten();
            backlog.ready.extend(freed.map(|next| (next.ticket.id, next)));
            operation.ticket.end.get_or_init(|| end);
            runtime.queue.progress.notify_all();
        }
    });
    sender
}
