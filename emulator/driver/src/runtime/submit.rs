//! How a task gets from a stream into the queue, or into a graph.

use std::sync::Arc;

use engine::Fault;
use report::record::{self, Record};
use report::tally::Count;

use super::clock::Track;
use super::context::Health;
use super::order::Frontier;
use super::queue::Purpose;
use super::stream::Stream;
use super::task::{Action, Operation, StreamName, Task};
use super::{CheckedMemory, Handle, Result, Runtime, State};
use crate::host::now;

impl Runtime {
    /// Queues work on global memory. In a graph, it runs once for each launch.
    pub fn queue_call(
        &self,
        stream: Handle,
        name: &str,
        work: impl Fn(&mut CheckedMemory) -> std::result::Result<(), Fault> + Send + Sync + 'static,
    ) -> Result<()> {
        self.submit(stream, Task::new(name, Action::Call(Box::new(work)))).map(drop)
    }

    pub fn queue_host_function(
        &self,
        stream: Handle,
        function: Box<dyn Fn(Result<()>) + Send + Sync>,
    ) -> Result<()> {
        self.submit(stream, Task::new("host function", Action::Host(function))).map(drop)
    }

    /// Queues a task, or captures it. Returns what to wait for to see it done, if it was queued.
    pub(super) fn submit(&self, handle: Handle, task: Arc<Task>) -> Result<Option<Frontier>> {
        let done = self.submit_across(handle, &[], task)?;
        done.iter().try_for_each(|done| self.block_if_told(handle, done))?;
        Ok(done)
    }

    /// Like [`Self::submit`], for a copy. It also takes its turn in the streams of `partners`, and
    /// `CUDA_LAUNCH_BLOCKING` does not apply to it.
    pub(super) fn submit_across(
        &self,
        handle: Handle,
        partners: &[Handle],
        task: Arc<Task>,
    ) -> Result<Option<Frontier>> {
        let mut state = self.state();
        let handle = state.resolve(handle)?;
        if state.capture(handle, &task)? {
            return Ok(None);
        }
        let (mut after, health) = (state.position(handle)?, state.health(handle)?);
        for &partner in partners {
            after.join(&state.position(partner)?);
        }
        let &mut Stream { track, name, .. } = state.streams.get(handle)?;
        let done = self.enqueue(&mut state, (track, name), &after, task, health);
        for &stream in partners.iter().chain([&handle]) {
            state.move_to(stream, done.clone())?;
        }
        drop(state);
        self.shorten_queue();
        Ok(Some(done))
    }

    /// Gives a task its place in the order, and hands it to the queue.
    pub(super) fn enqueue(
        &self,
        state: &mut State,
        (track, stream): (Track, StreamName),
        position: &Frontier,
        task: Arc<Task>,
        health: Health,
    ) -> Frontier {
        let (ticket, after) = state.tracks.ticket(track, position);
        let record = || record::Operation {
            id: ticket.id,
            stream: (stream.device as u64, stream.number),
            name: task.name.to_string(),
            after: after.last().iter().map(|ticket| ticket.id).collect(),
        };
        if self.settings.counters {
            self.reporter.record(&Record::Operation(record()));
        }
        if let Some(tracer) = &self.reporter.tracer {
            tracer.queued(record(), matches!(task.action, Action::Kernel(_)));
        }
        match &task.action {
            Action::Allocate(buffer) => buffer.revive(),
            Action::Free(buffer) => buffer.end_life_after(ticket.id),
            _ => self.reporter.count(Count::Unrun, 1),
        }
        let mut done = after.then(&ticket);
        if matches!(task.action, Action::Host(_)) {
            done.host_function = ticket.id;
        }
        let (seen, submitted) = (state.tracks.seen.clone(), now());
        let operation =
            Operation { task, ticket, seen, after, done: done.clone(), stream, health, submitted };
        self.queue.push(operation);
        done
    }

    /// Under `CUDA_LAUNCH_BLOCKING`, runs what has just been submitted to a stream, and gives its
    /// fault. This orders nothing, so a race that the variable would hide is still found.
    pub(super) fn block_if_told(&self, stream: Handle, submitted: &Frontier) -> Result<()> {
        if self.launches_block {
            self.queue.advance(self, Purpose::Hurry(submitted));
            self.stream_facts(stream)?;
        }
        Ok(())
    }

    pub(super) fn shorten_queue(&self) {
        if self.queue.is_long() {
            self.flush();
        }
    }
}
