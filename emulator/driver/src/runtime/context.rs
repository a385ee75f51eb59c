//! Contexts: what owns a program's objects on one device, and what a fault ruins.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};
use std::thread::ThreadId;

use super::device::Device;
use super::handle::Object;
use super::order::Frontier;
use super::{Error, Handle, Preferences, Result, Runtime, State, handle};

pub(super) struct Context {
    /// Unlike its handle, this differs for each life of a primary context.
    id: usize,
    pub device: usize,
    pub health: Health,
    pub preferences: Preferences,
    pub default_stream: Handle,
    pub per_thread_streams: HashMap<ThreadId, Handle>,
    /// All that was submitted to it.
    pub work: Frontier,
    /// All that the default stream waits for: its own work and that of the blocking streams.
    pub blocking_work: Frontier,
    /// The contexts whose memory its kernels may reach.
    pub peers: BTreeSet<Handle>,
    /// The contexts that have had it as a peer.
    pub guests: BTreeSet<Handle>,
    /// Its streams, events and modules.
    objects: BTreeSet<Handle>,
    /// The addresses of the buffers that end with it.
    pub buffers: BTreeSet<u64>,
}

impl Object for Context {
    const NOUN: &str = "context";
    const REFUSAL: Error = Error::InvalidContext;
}

/// A context's first fault, which nearly every later call returns.
#[derive(Clone, Default)]
pub(super) struct Health(Arc<OnceLock<Error>>);

impl Health {
    pub fn check(&self) -> Result<()> {
        self.0.get().map_or(Ok(()), |&error| Err(error))
    }

    pub fn spoil(&self, error: Error) {
        self.0.get_or_init(|| error);
    }
}

fn none_is_current() -> Error {
    Error::InvalidContext.because(
        "this thread has no current context; call `cuCtxSetCurrent` in it first (in cudarc, \
         `bind_to_thread`)",
    )
}

impl State {
    pub(super) fn context(&mut self, handle: Handle) -> Result<&mut Context> {
        self.contexts.get(handle)
    }

    /// This thread's context, which must be alive and free of faults.
    pub(super) fn current(&mut self) -> Result<(Handle, &mut Context)> {
        let handle = *self.thread().contexts.last().ok_or_else(none_is_current)?;
        let context = self.contexts.get(handle).map_err(|_| Error::ContextIsDestroyed)?;
        context.health.check()?;
        Ok((handle, context))
    }

    /// The handle and the device of [`Self::current`].
    pub(super) fn current_place(&mut self) -> Result<(Handle, usize)> {
        self.current().map(|(handle, context)| (handle, context.device))
    }

    /// The device whose primary context this is.
    fn primary_of(&self, handle: Handle) -> Option<usize> {
        self.devices.iter().position(|device| device.primary == handle)
    }

    /// This thread's context if `handle` is 0.
    fn or_current(&mut self, handle: Handle) -> Result<Handle> {
        if handle != 0 {
            return self.known(handle);
        }
        self.thread().contexts.last().copied().ok_or_else(none_is_current)
    }

    /// Accepts a live context, or a primary one, which can be named while it does not exist.
    fn known(&mut self, handle: Handle) -> Result<Handle> {
        if self.primary_of(handle).is_none() {
            self.context(handle)?;
        }
        Ok(handle)
    }

    /// A context, or with 0 this thread's, whether or not it has faulted.
    fn living(&mut self, handle: Handle) -> Result<&mut Context> {
        let handle = self.or_current(handle)?;
        self.contexts.get(handle).map_err(|_| Error::ContextIsDestroyed)
    }

    fn open_context(&mut self, handle: Handle, device: usize, flags: u32) {
        let default_stream = self.open_default_stream(handle, device);
        let context = Context {
            id: handle::fresh(),
            device,
            health: Health::default(),
            preferences: Preferences::new(flags),
            default_stream,
            per_thread_streams: HashMap::new(),
            work: Frontier::default(),
            blocking_work: Frontier::default(),
            peers: BTreeSet::new(),
            guests: BTreeSet::new(),
            objects: BTreeSet::from([default_stream]),
            buffers: BTreeSet::new(),
        };
        self.contexts.0.insert(handle, context);
    }

    /// Makes a stream, an event or a module end with a context. Returns its handle.
    pub(super) fn own(&mut self, context: Handle, object: Handle) -> Handle {
        if let Some(context) = self.contexts.0.get_mut(&context) {
            context.objects.insert(object);
        }
        object
    }

    /// Notes that the program has destroyed such an object, and fails if its context has faulted.
    pub(super) fn disown(&mut self, context: Handle, object: Handle) -> Result<()> {
        let context = self.context(context)?;
        context.objects.remove(&object);
        context.health.check()
    }

    /// Destroys a context and all that it owns. Memory from a pool belongs to the pool.
    fn close_context(&mut self, handle: Handle) {
        let Some(context) = self.contexts.0.remove(&handle) else { return };
        for guest in &context.guests {
            self.contexts.0.get_mut(guest).map(|guest| guest.peers.remove(&handle));
        }
        for object in context.objects {
            self.close_stream(object);
            self.close_module(object);
            self.events.0.remove(&object);
        }
        context.buffers.into_iter().for_each(|address| self.remove_buffer(address));
    }
}

impl Runtime {
    pub fn retain_primary_context(&self, device: usize) -> Handle {
        let mut state = self.state();
        state.devices[device].retained += 1;
        let handle = state.devices[device].primary;
        if state.context(handle).is_err() {
            let flags = state.devices[device].flags;
            state.open_context(handle, device, flags);
        }
        handle
    }

    pub fn release_primary_context(&self, device: usize) -> Result<()> {
        let handle = self.state().devices[device].primary;
        if self.state().devices[device].retained == 1 {
            self.drain(handle);
        }
        let mut state = self.state();
        let retained = &mut state.devices[device].retained;
        let why = "the primary context is not retained; release it once for each retain";
        Error::InvalidContext.require(*retained > 0, why)?;
        *retained -= 1;
        if *retained == 0 {
            state.close_context(handle);
        }
        Ok(())
    }

    pub fn reset_primary_context(&self, device: usize) {
        let handle = self.state().devices[device].primary;
        self.drain(handle);
        let mut state = self.state();
        state.close_context(handle);
        state.devices[device].flags = 0;
    }

    /// The primary context's flags, and whether it exists.
    pub fn primary_context_state(&self, device: usize) -> (u32, bool) {
        let mut state = self.state();
        let Device { primary: handle, flags, .. } = state.devices[device];
        state.context(handle).map_or((flags, false), |context| (context.preferences.flags, true))
    }

    pub fn set_primary_context_flags(&self, device: usize, flags: u32) {
        let mut state = self.state();
        state.devices[device].flags = flags;
        let handle = state.devices[device].primary;
        if let Ok(context) = state.context(handle) {
            context.preferences.flags = flags;
        }
    }

    /// Creates a context and makes it current.
    pub fn create_context(&self, device: usize, flags: u32) -> Handle {
        let (mut state, handle) = (self.state(), handle::fresh());
        state.open_context(handle, device, flags);
        state.thread().contexts.push(handle);
        handle
    }

    pub fn destroy_context(&self, handle: Handle) -> Result<()> {
        Error::InvalidValue
            .require(handle != 0, "the context is null; give one that you created")?;
        let why = "a primary context cannot be destroyed; use `cuDevicePrimaryCtxRelease`";
        Error::InvalidContext.require(self.state().primary_of(handle).is_none(), why)?;
        self.drain(handle);
        let mut state = self.state();
        state.context(handle)?;
        state.close_context(handle);
        state.thread().contexts.pop_if(|current| *current == handle);
        Ok(())
    }

    /// The current context's device. With no context, this takes device 0's primary one, as
    /// NVIDIA's libraries do.
    pub fn ensure_context(&self) -> Result<usize> {
        if self.current_context().is_none() {
            self.push_context(self.retain_primary_context(0))?;
        }
        self.context_device(0)
    }

    pub fn current_context(&self) -> Option<Handle> {
        self.state().thread().contexts.last().copied()
    }

    pub fn push_context(&self, handle: Handle) -> Result<()> {
        let mut state = self.state();
        state.known(handle)?;
        state.thread().contexts.push(handle);
        Ok(())
    }

    pub fn pop_context(&self) -> Result<Handle> {
        let why = "this thread has no current context; pop once for each push";
        self.state().thread().contexts.pop().ok_or_else(|| Error::InvalidContext.because(why))
    }

    /// Replaces the current context, or with 0 removes it.
    pub fn set_context(&self, handle: Handle) -> Result<()> {
        let mut state = self.state();
        let new = (handle != 0).then(|| state.known(handle)).transpose()?;
        let stack = &mut state.thread().contexts;
        stack.pop();
        stack.extend(new);
        Ok(())
    }

    /// The device of a context, or with 0 of the current one.
    pub fn context_device(&self, handle: Handle) -> Result<usize> {
        let mut state = self.state();
        let given = state.or_current(handle)?;
        state.primary_of(given).map_or_else(|| Ok(state.living(handle)?.device), Ok)
    }

    /// The unique number of a context, or with 0 of the current one.
    pub fn context_id(&self, handle: Handle) -> Result<usize> {
        Ok(self.state().living(handle)?.id)
    }

    /// Reads or changes the current context's preferences.
    pub fn preferences<T>(&self, visit: impl FnOnce(&mut Preferences) -> Result<T>) -> Result<T> {
        visit(&mut self.state().current()?.1.preferences)
    }

    /// Waits for a context, or with 0 for the current one.
    pub fn synchronize_context(&self, handle: Handle) -> Result<()> {
        let mut state = self.state();
        let handle = state.or_current(handle)?;
        let context = state.living(handle)?;
        let (work, health) = (context.work.clone(), context.health.clone());
        state.refuse_to_wait_in_capture(handle)?;
        drop(state);
        self.wait(&work);
        health.check()
    }

    /// Waits for a context's work, if the context exists.
    pub(super) fn drain(&self, handle: Handle) {
        let work = self.state().context(handle).map(|context| context.work.clone());
        self.wait(&work.unwrap_or_default());
    }
}
