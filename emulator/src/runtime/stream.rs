//! Streams, and the rules by which one waits for another.

use std::sync::Arc;
use std::thread;

use serde_json::json;

use super::capture::Tail;
use super::context::{Context, Health};
use super::device::PRIORITIES;
use super::order::{Frontier, Lane};
use super::queue::now;
use super::task::{Action, Operation, Reach, StreamName, Task};
use super::{Handle, Result, Runtime, State};
use crate::machine::Fault;

/// The handles that stand for the current context's default streams.
const NULL: Handle = 0;
const LEGACY: Handle = 1;
const PER_THREAD: Handle = 2;

pub(super) struct Stream {
    pub context: Handle,
    pub name: StreamName,
    pub lane: Lane,
    /// Whether it takes turns with the default stream.
    pub is_blocking: bool,
    pub priority: i32,
    /// What has been submitted to it, and what it has been told to wait for.
    pub work: Frontier,
    pub capture: Option<Tail>,
}

impl Stream {
    pub fn is_default(&self) -> bool {
        self.name.number == 0
    }
}

/// What a program can ask about a stream.
pub struct StreamFacts {
    pub id: Handle,
    pub context: Handle,
    pub device: usize,
    pub is_blocking: bool,
    pub priority: i32,
}

impl State {
    pub(super) fn open_default_stream(&mut self, context: Handle, device: usize) -> Handle {
        self.open_stream(context, StreamName { device, number: 0 }, true, 0)
    }

    pub(super) fn name_stream(&mut self, device: usize) -> StreamName {
        self.devices[device].streams_made += 1;
        StreamName { device, number: self.devices[device].streams_made }
    }

    fn open_stream(
        &mut self,
        context: Handle,
        name: StreamName,
        is_blocking: bool,
        priority: i32,
    ) -> Handle {
        let (lane, work) = (self.lanes.open(), Frontier::default());
        self.streams.add(Stream { context, name, lane, is_blocking, priority, work, capture: None })
    }

    /// The stream that a program means by `handle`. Its context must be free of faults.
    pub(super) fn resolve(&mut self, handle: Handle) -> Result<Handle> {
        match handle {
            NULL | LEGACY => Ok(self.current()?.1.default_stream),
            PER_THREAD => {
                let (owner, context) = self.current()?;
                let (thread, device) = (thread::current().id(), context.device);
                if let Some(&stream) = context.per_thread_streams.get(&thread) {
                    return Ok(stream);
                }
                let name = self.name_stream(device);
                let stream = self.open_stream(owner, name, true, 0);
                self.context(owner)?.per_thread_streams.insert(thread, stream);
                Ok(stream)
            }
            _ => self.health(handle)?.check().map(|()| handle),
        }
    }

    pub(super) fn health(&mut self, stream: Handle) -> Result<Health> {
        let context = self.streams.get(stream)?.context;
        Ok(self.context(context)?.health.clone())
    }

    /// All that the next operation in a stream must wait for.
    pub(super) fn position(&mut self, handle: Handle) -> Result<Frontier> {
        self.refuse_default_stream_in_capture(handle)?;
        let stream = self.streams.get(handle)?;
        let context = self.contexts.get(stream.context)?;
        let mut position = stream.work.clone();
        if stream.is_default() {
            position.join(&context.blocking_work);
        } else if stream.is_blocking {
            position.join(&self.streams.get(context.default_stream)?.work);
        }
        Ok(position)
    }

    /// Makes what comes later in a stream wait for `work`, which includes its position.
    pub(super) fn move_to(&mut self, handle: Handle, work: Frontier) -> Result<()> {
        let stream = self.streams.get(handle)?;
        let context = self.contexts.get(stream.context)?;
        context.work.join(&work);
        if stream.is_blocking {
            context.blocking_work.join(&work);
        }
        stream.work = work;
        Ok(())
    }
}

impl Runtime {
    pub fn create_stream(&self, is_blocking: bool, priority: i32) -> Result<Handle> {
        let mut state = self.state();
        let (context, &mut Context { device, .. }) = state.current()?;
        let name = state.name_stream(device);
        let priority = priority.clamp(PRIORITIES.1, PRIORITIES.0);
        Ok(state.open_stream(context, name, is_blocking, priority))
    }

    /// Destroys a stream. Its work still runs.
    pub fn destroy_stream(&self, handle: Handle) -> Result<()> {
        let mut state = self.state();
        let health = state.health(handle)?;
        let stream = state.streams.remove(handle)?;
        if let Some(tail) = stream.capture
            && state.captures.get(tail.capture)?.origin == handle
        {
            state.close_capture(tail.capture)?;
        }
        state.lanes.close(stream.lane, stream.work);
        health.check()
    }

    pub fn stream_facts(&self, handle: Handle) -> Result<StreamFacts> {
        let mut state = self.state();
        let id = state.resolve(handle)?;
        let &mut Stream { context, name, is_blocking, priority, .. } = state.streams.get(id)?;
        Ok(StreamFacts { id, context, device: name.device, is_blocking, priority })
    }

    pub fn synchronize_stream(&self, handle: Handle) -> Result<()> {
        let (work, health) = self.awaited(handle)?;
        self.wait(&work);
        health.check()
    }

    pub fn query_stream(&self, handle: Handle) -> Result<()> {
        let (work, health) = self.awaited(handle)?;
        let readiness = self.poll(&work);
        health.check().and(readiness)
    }

    fn awaited(&self, handle: Handle) -> Result<(Frontier, Health)> {
        let mut state = self.state();
        let stream = state.resolve(handle)?;
        state.refuse_in_capture(stream)?;
        state.refuse_beside_capture()?;
        Ok((state.position(stream)?, state.health(stream)?))
    }

    /// Queues work on global memory. In a graph, it runs once for each launch.
    pub fn queue_call(
        &self,
        stream: Handle,
        name: &str,
        work: impl Fn(&mut Reach) -> std::result::Result<(), Fault> + Send + Sync + 'static,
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
        self.submit_across(handle, &[], task)
    }

    /// Like [`Self::submit`], for a task that also takes its turn in the streams of `partners`.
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
        let &mut Stream { lane, name, .. } = state.streams.get(handle)?;
        let done = self.enqueue(&mut state, (lane, name), &after, task, health);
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
        (lane, stream): (Lane, StreamName),
        position: &Frontier,
        task: Arc<Task>,
        health: Health,
    ) -> Frontier {
        let (ticket, after) = state.lanes.ticket(lane, position);
        if self.settings.counters {
            self.reporter.record(&json!({
                "type": "operation",
                "id": ticket.id,
                "device": stream.device,
                "stream": stream.number,
                "name": task.name,
                "after": after.ids(),
            }));
        }
        let done = Frontier::of(&ticket);
        self.queue.push(Operation { task, ticket, after, stream, health, submitted: now() });
        done
    }

    pub(super) fn shorten_queue(&self) {
        if self.queue.is_long() {
            self.flush();
        }
    }
}
