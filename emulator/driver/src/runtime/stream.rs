//! Streams, and the rules by which one waits for another.

use std::cell::Cell;
use std::thread;

use super::capture::Tail;
use super::clock::Track;
use super::context::Health;
use super::device::PRIORITIES;
use super::handle::Object;
use super::order::Frontier;
use super::task::StreamName;
use super::{Handle, Result, Runtime, State};

/// The handles that stand for the current context's default streams.
const NULL: Handle = 0;
const LEGACY: Handle = 1;
const PER_THREAD: Handle = 2;

thread_local!(static MEANING_OF_NULL: Cell<Handle> = const { Cell::new(LEGACY) });

/// Makes a call in which the null stream is this thread's own default stream.
pub fn with_per_thread_default_stream(call: &dyn Fn() -> i32) -> i32 {
    let before = MEANING_OF_NULL.replace(PER_THREAD);
    let status = call();
    MEANING_OF_NULL.set(before);
    status
}

pub(super) struct Stream {
    pub context: Handle,
    pub name: StreamName,
    pub track: Track,
    /// Whether it takes turns with the default stream.
    pub is_blocking: bool,
    pub priority: i32,
    /// What has been submitted to it, and what it has been told to wait for.
    pub work: Frontier,
    pub capture: Option<Tail>,
}

impl Object for Stream {
    const NOUN: &str = "stream";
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
        let (track, work) = (self.tracks.open(), Frontier::default());
        let stream = Stream { context, name, track, is_blocking, priority, work, capture: None };
        let handle = self.streams.add(stream);
        self.own(context, handle)
    }

    /// Destroys a stream, if there is one of this handle, and the capture that began in it.
    pub(super) fn close_stream(&mut self, handle: Handle) {
        let Some(stream) = self.streams.0.remove(&handle) else { return };
        if let Some(Tail { capture, .. }) = stream.capture
            && self.captures.0.get(&capture).is_some_and(|capture| capture.origin == handle)
        {
            _ = self.close_capture(capture);
        }
        self.tracks.close(stream.track, &stream.work);
    }

    /// The stream that a program means by `handle`. Its context must be free of faults.
    pub(super) fn resolve(&mut self, handle: Handle) -> Result<Handle> {
        match handle {
            NULL => self.resolve(MEANING_OF_NULL.get()),
            LEGACY => Ok(self.current()?.1.default_stream),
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
        let (context, device) = state.current_place()?;
        let name = state.name_stream(device);
        let priority = priority.clamp(PRIORITIES.1, PRIORITIES.0);
        Ok(state.open_stream(context, name, is_blocking, priority))
    }

    /// Destroys a stream. Its work still runs.
    pub fn destroy_stream(&self, handle: Handle) -> Result<()> {
        let mut state = self.state();
        let context = state.streams.get(handle)?.context;
        state.close_stream(handle);
        state.disown(context, handle)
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
        self.poll(&work, &health)
    }

    /// What the host waits for in a stream. Only the default stream stands for others too.
    fn awaited(&self, handle: Handle) -> Result<(Frontier, Health)> {
        let mut state = self.state();
        let stream = state.resolve(handle)?;
        state.refuse_in_capture(stream)?;
        state.refuse_beside_capture()?;
        let work = match state.streams.get(stream)? {
            own if !own.is_default() => own.work.clone(),
            _ => state.position(stream)?,
        };
        Ok((work, state.health(stream)?))
    }
}
