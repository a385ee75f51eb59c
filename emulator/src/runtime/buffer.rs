//! The buffers that a program allocates and frees.

use std::ops::Deref;
use std::sync::Arc;

use super::advice::Advice;
use super::task::{Action, Task};
use super::{Error, Handle, Result, Runtime};
use crate::memory::{Allocation, CAPACITY, Kind, Memory, Stray};
use crate::report::Finding;
use crate::report::tell;
use crate::settings::{Check, Injection};

/// An allocation that is freed when the program, queued frees and graphs have all let go of it.
pub(super) struct Owned {
    allocation: Arc<Allocation>,
    memory: Arc<Memory>,
}

impl Deref for Owned {
    type Target = Allocation;

    fn deref(&self) -> &Allocation {
        &self.allocation
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        self.memory.free(self.base);
    }
}

/// A buffer that the program has not yet freed.
pub(super) struct Buffer {
    pub owned: Arc<Owned>,
    pub context: Handle,
    pub pool: Option<Handle>,
    pub flags: u32,
    pub advice: Advice,
}

impl Buffer {
    pub fn new(owned: Arc<Owned>, context: Handle) -> Self {
        Self { owned, context, pool: None, flags: 0, advice: Advice::default() }
    }
}

/// What a program can ask about an address.
pub struct BufferFacts {
    pub allocation: Arc<Allocation>,
    pub context: Handle,
    pub pool: Option<Handle>,
    /// Those that it was allocated or registered with.
    pub flags: u32,
}

impl Runtime {
    /// Allocates in the current context, at once.
    pub fn allocate(&self, kind: Kind, size: usize, flags: u32) -> Result<u64> {
        let mut state = self.state();
        let (context, device) = state.current().map(|(id, context)| (id, context.device))?;
        state.refuse_beside_capture()?;
        drop(state);
        if size == 0 {
            return Error::InvalidValue.unless(!kind.is_on_device()).map(|()| 0);
        }
        let owned = self.obtain(kind, device, size)?;
        Ok(self.keep(Buffer { flags, ..Buffer::new(owned, context) }))
    }

    /// Takes on the program's own memory, which `register` makes known for the device given.
    pub fn register(
        &self,
        flags: u32,
        register: &dyn Fn(usize) -> Option<Arc<Allocation>>,
    ) -> Result<()> {
        let (context, device) = self.state().current().map(|(id, context)| (id, context.device))?;
        let owned = self.own(register(device).ok_or(Error::AlreadyRegistered)?);
        self.keep(Buffer { flags, ..Buffer::new(owned, context) });
        Ok(())
    }

    pub(super) fn obtain(&self, kind: Kind, device: usize, size: usize) -> Result<Arc<Owned>> {
        if kind.is_on_device() {
            let mut state = self.state();
            state.device_allocations += 1;
            let failure = Injection::FailAllocation(state.device_allocations);
            if self.settings.injection == Some(failure) {
                tell(&format!("note: allocation {} fails on purpose", state.device_allocations));
                return Err(Error::OutOfMemory);
            }
        }
        let attempt = || self.memory.allocate(kind.clone(), device, size);
        let allocation = attempt().or_else(|| {
            // Queued frees may make room.
            self.flush();
            attempt()
        });
        Ok(self.own(allocation.ok_or(Error::OutOfMemory)?))
    }

    fn own(&self, allocation: Arc<Allocation>) -> Arc<Owned> {
        Arc::new(Owned { allocation, memory: self.memory.clone() })
    }

    pub(super) fn keep(&self, buffer: Buffer) -> u64 {
        let address = buffer.owned.base;
        self.state().buffers.insert(address, buffer);
        address
    }

    /// Waits for the buffer's context, and frees it if it is of one of these `kinds`.
    pub fn free(&self, address: u64, kinds: &[Kind]) -> Result<()> {
        self.state().current()?;
        if address == 0 {
            return Ok(());
        }
        let context = self.freeable(address, kinds)?.1;
        self.state().refuse_beside_capture()?;
        self.drain(context);
        // Other contexts may have work on it too.
        self.flush();
        let mut state = self.state();
        state.remove_buffer(address);
        state.current().map(drop)
    }

    /// Frees a buffer when the stream gets there.
    pub fn free_in_stream(&self, address: u64, stream: Handle) -> Result<()> {
        let stream = self.stream_facts(stream)?.id;
        if address == 0 {
            return Ok(());
        }
        let (owned, _) = self.freeable(address, &[Kind::Device, Kind::Managed])?;
        Error::NotSupported.unless(owned.kind == Kind::Device)?;
        let mut state = self.state();
        if let Some(tail) = state.tail(stream)? {
            let mut nodes = state.captures.get(tail.capture)?.graph.nodes.iter();
            let is_graphs_own = nodes.any(
                |node| matches!(&node.task.action, Action::Allocate(own) if own.base == address),
            );
            Error::InvalidValue.unless(is_graphs_own)?;
        }
        state.remove_buffer(address);
        drop(state);
        self.submit(stream, Task::new("free", Action::Free(owned))).map(drop)
    }

    /// The buffer that starts at `address`, and its context. Anything else is a finding.
    fn freeable(&self, address: u64, kinds: &[Kind]) -> Result<(Arc<Owned>, Handle)> {
        if let Some(buffer) = self.state().buffers.get(&address)
            && kinds.contains(&buffer.owned.kind)
        {
            return Ok((buffer.owned.clone(), buffer.context));
        }
        let twice = |buffer| format!("{buffer} has been freed already");
        let why = match self.memory.span(address, 1).map(|span| span.allocation) {
            Ok(buffer) if buffer.base != address => {
                format!("the address is byte {} of {buffer}, not its start", address - buffer.base)
            }
            Ok(buffer) if kinds.contains(&buffer.kind) => twice(buffer),
            Ok(buffer) => format!("{buffer} is not of the kind that this call frees"),
            Err(Stray::Freed { buffer, offset: 0 }) => twice(buffer),
            Err(stray) => stray.to_string(),
        };
        let help = "free each buffer once, by its first address, with the call that matches it";
        self.reporter.finding(&Finding::new(Check::Memory, "invalid free").note(why).help(help));
        Err(Error::InvalidValue)
    }

    /// The free and the total bytes of the current device.
    pub fn memory_info(&self) -> Result<(usize, usize)> {
        let device = self.state().current()?.1.device;
        self.flush();
        Ok((CAPACITY - self.memory.used(device), CAPACITY))
    }

    pub fn buffer_facts(&self, address: u64) -> Option<BufferFacts> {
        let allocation = self.memory.find(address)?;
        let state = self.state();
        let (context, pool, flags) = match state.buffers.get(&allocation.base) {
            Some(buffer) => (buffer.context, buffer.pool, buffer.flags),
            None => (state.devices[allocation.device].primary, None, 0),
        };
        Some(BufferFacts { allocation, context, pool, flags })
    }
}
