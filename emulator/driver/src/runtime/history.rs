//! Who has touched which bytes, for as long as a later operation could race with them.
//!
//! A use is forgotten only when no verdict can depend on it: when another stands in for it, when all
//! work still to run waits for it, or when its buffer is gone.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use engine::memory::{Access, Allocation, Footprint, Guard, Memory, Ranges, Toucher};

use super::Runtime;
use super::clock::{Ticket, Track};
use super::intervals::{Intervals, Key};
use super::order::Frontier;
use super::race::{self, Actor};
use super::stream::Stream;
use super::task::Operation;

#[derive(Default)]
pub struct History {
    uses: BTreeMap<Access, Intervals<Arc<Use>>>,
    /// What comes before all of the uses are over.
    everything: Frontier,
    /// The part of that which the operations that have begun to run could race with.
    known: Frontier,
    /// The rest: for each later allocation, the last operation before it and what it waits for.
    allocations: VecDeque<(u64, Frontier)>,
    /// How many uses the last pruning left.
    kept: usize,
}

/// An operation, an allocation or a free.
struct Job {
    /// Its place in the order of submission.
    id: u64,
    actor: Actor,
    /// It is over when these are.
    tickets: Vec<Arc<Ticket>>,
    flags: Ranges,
}

/// One way in which a job touched memory.
struct Use {
    job: Arc<Job>,
    toucher: Toucher,
    guard: Guard,
}

/// An earlier use that races with a new one.
struct Conflict<'a> {
    old: &'a Use,
    key: Key,
    new: &'a Toucher,
    address: u64,
}

impl Job {
    fn is_within(&self, work: &Frontier) -> bool {
        self.tickets.iter().all(|ticket| work.holds(ticket))
    }
}

impl History {
    /// Whether an operation that is about to run could race with what has happened.
    pub fn has_rival(&mut self, operation: &Operation) -> bool {
        while let Some((_, work)) = self.allocations.pop_front_if(|it| it.0 < operation.ticket.id) {
            self.known.join(&work);
        }
        !operation.after.includes(&self.known)
    }

    /// Reports the races of an operation that has just run, and remembers it.
    pub fn add(&mut self, runtime: &Runtime, operation: &Operation, footprint: &Footprint) {
        let Operation { ticket, after, done, .. } = operation;
        let (actor, tickets) = (Actor::of(operation), vec![ticket.clone()]);
        let job = Job { id: ticket.id, actor, tickets, flags: footprint.flags() };
        self.check(runtime, &job, after, footprint);
        self.remember(job, ticket.track, footprint);
        self.known.join(done);
        self.everything.join(done);
    }

    /// Notes a stream-ordered allocation, which is complete when the work before it in its stream
    /// is. `id` is that of the last operation that was submitted.
    pub(super) fn add_allocation(&mut self, buffer: &Allocation, stream: &Stream, id: u64) {
        let (actor, tickets) = (Actor::Allocation(stream.name), stream.work.last());
        let job = Job { id, actor, tickets, flags: Ranges::default() };
        self.remember(job, stream.track, &Footprint::of_whole(buffer));
        self.allocations.push_back((id, stream.work.clone()));
        self.everything.join(&stream.work);
    }

    /// Reports the operations that use a buffer which the host frees without waiting for them.
    pub fn check_free(&mut self, runtime: &Runtime, buffer: &Allocation, seen: &Frontier) {
        let (tickets, flags) = Default::default();
        let job = Job { id: u64::MAX, actor: Actor::FreeByHost, tickets, flags };
        self.check(runtime, &job, seen, &Footprint::of_whole(buffer));
    }

    /// Drops what nothing can race with, given that all work still to run waits for `settled`.
    pub fn prune(&mut self, settled: &Frontier, memory: &Memory) {
        let len = |history: &Self| history.uses.values().map(Intervals::len).sum();
        if settled.includes(&self.everything) {
            *self = Self::default();
        } else if len(self) > 2 * self.kept {
            for uses in self.uses.values_mut() {
                uses.retain(|(start, ..), old| !old.job.is_within(settled) && memory.has(start));
            }
            self.kept = len(self);
        }
    }

    fn remember(&mut self, job: Job, track: Track, footprint: &Footprint) {
        let job = Arc::new(job);
        // Of two lines that touch the same bytes, the first goes in last, and is the one to quote.
        for (toucher, guard, ranges) in footprint.parts().rev() {
            let new = Arc::new(Use { job: job.clone(), toucher: toucher.clone(), guard });
            let uses = self.uses.entry(toucher.0).or_default();
            // A like use of the same bytes in the same track came before, so this one replaces it.
            let tag = 2 * track + usize::from(guard.is_released);
            ranges.iter().for_each(|bytes| uses.insert((bytes.start, bytes.end, tag), new.clone()));
        }
    }

    /// Reports one race with each earlier job that is not in `after` and conflicts with this one.
    fn check(&mut self, runtime: &Runtime, job: &Job, after: &Frontier, footprint: &Footprint) {
        let (mut conflicts, mut obsolete) = (Vec::new(), Vec::new());
        for (new, guard, ranges) in footprint.parts() {
            let is_ordered = |old: &Use| {
                old.job.is_within(after)
                    || old.guard.is_released && guard.is_acquired && old.job.flags.meet(&job.flags)
            };
            // Whatever races with bytes that this write covers races with the write too.
            let replaces = new.0 == Access::Write && !guard.is_released;
            let rivals = self.uses.iter().filter(|(access, _)| access.conflicts_with(new.0));
            for (&access, uses) in rivals {
                for bytes in ranges.iter() {
                    uses.overlapping(&bytes, |key @ (start, end, _), old| {
                        if !is_ordered(old) {
                            conflicts.push(Conflict {
                                old,
                                key,
                                new,
                                address: start.max(bytes.start),
                            });
                        }
                        if replaces && bytes.start <= start && end <= bytes.end {
                            obsolete.push((access, key));
                        }
                    });
                }
            }
        }
        conflicts.sort_by_key(|&Conflict { old, new, address, .. }| {
            (old.job.id, old.toucher.0.only_peeks_at(new.0), address, &old.toucher, new)
        });
        for conflicts in conflicts.chunk_by(|a, b| Arc::ptr_eq(&a.old.job, &b.old.job)) {
            let Conflict { old, new, address, .. } = conflicts[0];
            let mut parties = [(&old.job.actor, &old.toucher), (&job.actor, new)];
            if job.id < old.job.id {
                parties.reverse();
            }
            // A mistake that has been told already need not be found again and again.
            if race::finding(parties, address, &runtime.memory)
                .is_some_and(|finding| !runtime.reporter.finding(&finding) && !finding.is_warning)
            {
                obsolete.extend(conflicts.iter().map(|it| (it.old.toucher.0, it.key)));
            }
        }
        for (access, key) in obsolete {
            self.uses.entry(access).or_default().remove(key);
        }
    }
}
