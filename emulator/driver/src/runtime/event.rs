//! Events: points in a stream that others can wait for, and that can be timed.

use std::time::Duration;

use super::capture::{Tail, outlived_capture};
use super::context::Health;
use super::handle::Object;
use super::order::Frontier;
use super::{Error, Handle, Result, Runtime, State};
use crate::host::now;

pub(super) struct Event {
    pub context: Handle,
    is_timed: bool,
    mark: Mark,
}

impl Object for Event {
    const NOUN: &str = "event";
}

/// What an event's last recording holds.
#[derive(Clone)]
enum Mark {
    Nothing,
    Work { work: Frontier, recorded: Duration },
    Captured(Tail),
}

impl State {
    /// The work that an event stands for, if it has been recorded, and when that was.
    fn recording(&mut self, handle: Handle) -> Result<(Frontier, Option<Duration>, Health)> {
        let event = self.events.get(handle)?;
        let health = self.contexts.get(event.context)?.health.clone();
        match event.mark.clone() {
            Mark::Nothing => Ok((Frontier::default(), None, health)),
            Mark::Work { work, recorded } => Ok((work, Some(recorded), health)),
            Mark::Captured(tail) if self.captures.get(tail.capture).is_ok() => {
                self.spoil_capture(tail.capture, Error::CapturedEvent)
            }
            Mark::Captured(_) => Err(outlived_capture()),
        }
    }

    /// What the host waits for in an event.
    fn awaited(&mut self, handle: Handle) -> Result<(Frontier, Health)> {
        let (work, recorded, health) = self.recording(handle)?;
        if recorded.is_some() {
            self.refuse_beside_capture()?;
        }
        Ok((work, health))
    }
}

impl Runtime {
    pub fn create_event(&self, is_timed: bool) -> Result<Handle> {
        let mut state = self.state();
        let (context, _) = state.current()?;
        let event = state.events.add(Event { context, is_timed, mark: Mark::Nothing });
        Ok(state.own(context, event))
    }

    pub fn destroy_event(&self, handle: Handle) -> Result<()> {
        let mut state = self.state();
        let event = state.events.remove(handle)?;
        state.disown(event.context, handle)
    }

    pub fn record_event(&self, event: Handle, stream: Handle) -> Result<()> {
        let mut state = self.state();
        let stream = state.resolve(stream)?;
        let context = state.events.get(event)?.context;
        let why =
            "the event and the stream are of different contexts; create the event in the stream's";
        Error::InvalidHandle.require(state.streams.get(stream)?.context == context, why)?;
        state.events.get(event)?.mark = if let Some(tail) = state.tail(stream)? {
            Mark::Captured(tail)
        } else {
            let work = state.position(stream)?;
            state.move_to(stream, work.clone())?;
            Mark::Work { work, recorded: now() }
        };
        Ok(())
    }

    /// Makes all that is later submitted to `stream` wait for `event`.
    pub fn wait_for_event(&self, stream: Handle, event: Handle) -> Result<()> {
        let mut state = self.state();
        let stream = state.resolve(stream)?;
        match (state.events.get(event)?.mark.clone(), state.tail(stream)?) {
            (Mark::Nothing, _) => Ok(()),
            (Mark::Captured(tail), _) => state.join_capture(stream, tail),
            (Mark::Work { .. }, Some(own)) => {
                state.spoil_capture(own.capture, Error::CaptureIsolation)
            }
            (Mark::Work { work, .. }, None) => {
                let mut position = state.position(stream)?;
                position.join(&work);
                state.move_to(stream, position)
            }
        }
    }

    pub fn synchronize_event(&self, handle: Handle) -> Result<()> {
        let (work, health) = self.state().awaited(handle)?;
        self.wait(&work);
        health.check()
    }

    pub fn query_event(&self, handle: Handle) -> Result<()> {
        let (work, health) = self.state().awaited(handle)?;
        self.poll(&work, &health)
    }

    /// The milliseconds from one event to another, which are negative if `end` came first.
    pub fn elapsed(&self, start: Handle, end: Handle) -> Result<f32> {
        let mut state = self.state();
        let context = state.events.get(start)?.context;
        for handle in [start, end] {
            let event = state.events.get(handle)?;
            Error::InvalidHandle.require(
                event.is_timed,
                "an event was made with `CU_EVENT_DISABLE_TIMING`, as cudarc's are by default; \
                 make both with `CU_EVENT_DEFAULT`",
            )?;
            let why = "the events are of different contexts; time each device with its own";
            Error::InvalidHandle.require(event.context == context, why)?;
        }
        drop(state);
        Ok(((self.time(end)?.as_secs_f64() - self.time(start)?.as_secs_f64()) * 1e3) as f32)
    }

    fn time(&self, event: Handle) -> Result<Duration> {
        let (work, recorded, health) = self.state().recording(event)?;
        self.poll(&work, &health)?;
        let why = "an event has not been recorded; record both first";
        let recorded = recorded.ok_or_else(|| Error::InvalidHandle.because(why))?;
        Ok(recorded.max(work.finished().ok_or(Error::NotReady)?))
    }
}
