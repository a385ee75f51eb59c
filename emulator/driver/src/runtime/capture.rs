//! Stream capture: what is submitted becomes a graph instead of running.

use std::sync::Arc;
use std::thread::{self, ThreadId};

use super::graph::{Graph, Node};
use super::handle::Object;
use super::task::Task;
use super::{Error, Handle, Result, Runtime, State};

/// Which threads may not make calls that a graph could not repeat, such as `cuMemAlloc`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum CaptureMode {
    #[default]
    Global,
    ThreadLocal,
    Relaxed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CaptureStatus {
    None,
    Active,
    Invalidated,
}

pub(super) struct Capture {
    pub origin: Handle,
    /// The streams that take part, the origin among them.
    members: Vec<Handle>,
    context: Handle,
    thread: ThreadId,
    mode: CaptureMode,
    is_spoiled: bool,
    pub graph: Graph,
}

impl Object for Capture {
    const NOUN: &str = "capture";
}

/// Where a capturing stream stands in its graph.
#[derive(Clone)]
pub(super) struct Tail {
    pub capture: Handle,
    branch: usize,
    /// The nodes that its next one waits for.
    after: Vec<usize>,
}

/// The refusal of an event that was last recorded in a capture which has ended.
pub(super) fn outlived_capture() -> Error {
    Error::InvalidValue.because(
        "the event was recorded in a capture that has ended; record it again (cudarc records one \
         for each buffer, unless `disable_event_tracking` is called before the buffers are made)",
    )
}

impl State {
    /// Where a stream stands, if it is capturing.
    pub(super) fn tail(&mut self, stream: Handle) -> Result<Option<Tail>> {
        let Some(tail) = self.streams.get(stream)?.capture.clone() else { return Ok(None) };
        Error::CaptureInvalidated.unless(!self.captures.get(tail.capture)?.is_spoiled)?;
        Ok(Some(tail))
    }

    /// Adds a task to the stream's graph. Returns whether the stream is capturing.
    pub(super) fn capture(&mut self, stream: Handle, task: &Arc<Task>) -> Result<bool> {
        let Some(Tail { capture, branch, after }) = self.tail(stream)? else { return Ok(false) };
        let nodes = &mut self.captures.get(capture)?.graph.nodes;
        self.streams.get(stream)?.capture =
            Some(Tail { capture, branch, after: vec![nodes.len()] });
        nodes.push(Node { task: task.clone(), branch, after });
        Ok(true)
    }

    /// Makes a stream wait for captured work, which draws it into the capture.
    pub(super) fn join_capture(&mut self, handle: Handle, other: Tail) -> Result<()> {
        let capture = self.captures.get(other.capture).map_err(|_| outlived_capture())?;
        Error::CaptureInvalidated.unless(!capture.is_spoiled)?;
        let stream = self.streams.get(handle)?;
        if stream.is_default() {
            return self.spoil_capture(other.capture, Error::CaptureImplicit);
        }
        match &mut stream.capture {
            Some(own) if own.capture == other.capture => {
                own.after.extend(other.after);
                own.after.sort_unstable();
                own.after.dedup();
            }
            Some(own) => {
                capture.is_spoiled = true;
                let own = own.capture;
                return self.spoil_capture(own, Error::CaptureMerge);
            }
            None => {
                capture.members.push(handle);
                capture.graph.side_branches += 1;
                stream.capture = Some(Tail { branch: capture.graph.side_branches, ..other });
            }
        }
        Ok(())
    }

    /// Invalidates a capture, and fails with `error`.
    pub(super) fn spoil_capture<T>(&mut self, capture: Handle, error: Error) -> Result<T> {
        self.captures.get(capture)?.is_spoiled = true;
        Err(error)
    }

    /// For calls that a capturing stream cannot take.
    pub(super) fn refuse_in_capture(&mut self, stream: Handle) -> Result<()> {
        let Some(tail) = self.tail(stream)? else { return Ok(()) };
        let why = "the stream is capturing, and a graph cannot repeat this call; make it before \
                   the capture begins or after it ends";
        self.spoil_capture(tail.capture, Error::CaptureUnsupported.because(why))
    }

    /// The capture that a stream would have to wait for, if it is a default stream.
    fn capture_in_the_way(&mut self, handle: Handle) -> Result<Option<Handle>> {
        let stream = self.streams.get(handle)?;
        let context = stream.context;
        if !stream.is_default() {
            return Ok(None);
        }
        let members = self.captures.0.values().flat_map(|capture| &capture.members);
        let members = members.filter_map(|member| self.streams.0.get(member));
        let blocking = members.filter(|s| s.is_blocking && s.context == context);
        Ok(blocking.filter_map(|s| s.capture.as_ref()).map(|tail| tail.capture).min())
    }

    pub(super) fn refuse_default_stream_in_capture(&mut self, handle: Handle) -> Result<()> {
        let capture = self.capture_in_the_way(handle)?;
        capture.map_or(Ok(()), |capture| self.spoil_capture(capture, Error::CaptureImplicit))
    }

    /// For calls that wait or take effect at once, and so would be missing from a graph.
    pub(super) fn refuse_beside_capture(&mut self) -> Result<()> {
        let (thread, mode) = (thread::current().id(), self.thread().capture_mode);
        self.refuse_captures(&|capture| match (mode, capture.mode) {
            (CaptureMode::Relaxed, _) | (_, CaptureMode::Relaxed) => false,
            (CaptureMode::Global, CaptureMode::Global) => true,
            _ => capture.thread == thread,
        })
    }

    /// No thread can wait for a whole context while one of its streams captures, in any mode.
    pub(super) fn refuse_to_wait_in_capture(&mut self, context: Handle) -> Result<()> {
        self.refuse_captures(&|capture| capture.context == context)?;
        self.refuse_beside_capture()
    }

    fn refuse_captures(&mut self, forbids: &dyn Fn(&Capture) -> bool) -> Result<()> {
        let mut result = Ok(());
        for capture in self.captures.0.values_mut().filter(|capture| forbids(capture)) {
            capture.is_spoiled = true;
            result = Err(Error::CaptureUnsupported.because(
                "a stream is capturing, and this call waits or takes effect at once; make it \
                 before the capture begins or after it ends",
            ));
        }
        result
    }

    /// Releases a capture's streams. Its buffers do not exist until its graph is launched.
    pub(super) fn close_capture(&mut self, handle: Handle) -> Result<Capture> {
        let capture = self.captures.remove(handle)?;
        for member in &capture.members {
            self.streams.0.entry(*member).and_modify(|stream| stream.capture = None);
        }
        for buffer in capture.graph.allocations() {
            self.remove_buffer(buffer.base);
        }
        Ok(capture)
    }
}

impl Runtime {
    pub fn begin_capture(&self, stream: Handle, mode: CaptureMode) -> Result<()> {
        let mut state = self.state();
        let origin = state.resolve(stream)?;
        let stream = state.streams.get(origin)?;
        let why = "the default stream cannot capture; create a stream (in cudarc, `new_stream`)";
        Error::CaptureUnsupported.require(!stream.is_default(), why)?;
        let why = "the stream is capturing already; end that capture first";
        Error::IllegalState.require(stream.capture.is_none(), why)?;
        let context = stream.context;
        let (members, thread, graph) = (vec![origin], thread::current().id(), Graph::default());
        let capture = state.captures.add(Capture {
            origin,
            members,
            context,
            thread,
            mode,
            is_spoiled: false,
            graph,
        });
        state.streams.get(origin)?.capture = Some(Tail { capture, branch: 0, after: Vec::new() });
        Ok(())
    }

    /// Returns the graph.
    pub fn end_capture(&self, stream: Handle) -> Result<Handle> {
        let mut state = self.state();
        let stream = state.resolve(stream)?;
        let why = "the stream is not capturing; begin a capture in it first";
        let tail = state.streams.get(stream)?.capture.clone();
        let tail = tail.ok_or_else(|| Error::IllegalState.because(why))?;
        if state.captures.get(tail.capture)?.origin != stream {
            return state.spoil_capture(tail.capture, Error::CaptureUnmatched);
        }
        let capture = state.close_capture(tail.capture)?;
        let is_own = capture.thread == thread::current().id();
        Error::CaptureWrongThread.unless(is_own || capture.mode == CaptureMode::Relaxed)?;
        Error::CaptureInvalidated.unless(!capture.is_spoiled)?;
        Error::CaptureUnjoined.unless(capture.graph.leads_to(&tail.after))?;
        Ok(state.graphs.add(capture.graph))
    }

    /// Whether a stream is capturing, and the number of its capture if so.
    pub fn capture_status(&self, stream: Handle) -> Result<(CaptureStatus, Handle)> {
        let mut state = self.state();
        let stream = state.resolve(stream)?;
        Error::CaptureImplicit.unless(state.capture_in_the_way(stream)?.is_none())?;
        Ok(match state.tail(stream) {
            Ok(None) => (CaptureStatus::None, 0),
            Ok(Some(tail)) => (CaptureStatus::Active, tail.capture),
            Err(_) => (CaptureStatus::Invalidated, 0),
        })
    }

    /// Fails, and spoils the capture, if the stream is capturing.
    pub fn refuse_in_capture(&self, stream: Handle) -> Result<()> {
        let mut state = self.state();
        let stream = state.resolve(stream)?;
        state.refuse_in_capture(stream)
    }

    /// Fails, and spoils the capture, if one forbids this thread's calls that take effect at once.
    pub fn refuse_beside_capture(&self) -> Result<()> {
        self.state().refuse_beside_capture()
    }

    pub fn exchange_capture_mode(&self, mode: CaptureMode) -> CaptureMode {
        std::mem::replace(&mut self.state().thread().capture_mode, mode)
    }
}
