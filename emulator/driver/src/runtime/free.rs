//! Freeing buffers, at once or when a stream gets there.

use std::sync::Arc;

use engine::memory::{Kind, Stray};
use report::Finding;
use report::settings::Check;

use super::buffer::Owned;
use super::task::{Action, Task};
use super::{Error, Handle, Result, Runtime};

impl Runtime {
    /// Frees a buffer that is of one of these `kinds`. This needs no current context.
    ///
    /// It first waits for the buffer's context, unless the buffer is stream-ordered: then the
    /// program must have waited, and work that still uses the buffer races with the free.
    pub fn free(&self, address: u64, kinds: &[Kind]) -> Result<()> {
        let mut state = self.state();
        let is_known = address == 0 || state.buffers.contains_key(&address);
        match state.current() {
            Err(Error::InvalidContext) if is_known => {}
            current => _ = current?,
        }
        state.refuse_beside_capture()?;
        let awaited = state.buffers.get(&address).filter(|buffer| !buffer.is_stream_ordered);
        let awaited = awaited.map(|buffer| buffer.context);
        drop(state);
        if address == 0 {
            return Ok(());
        }
        let buffer = self.freeable(address, kinds)?;
        awaited.into_iter().for_each(|context| self.drain(context));
        // Work that nothing waited for must still find the buffer.
        self.flush();

        let mut state = self.state();
        if awaited.is_none() {
            self.queue.history(|history| history.check_free(self, &buffer, &state.tracks.seen));
        }
        buffer.end_life_after(state.tracks.last_ticket());
        state.remove_buffer(address);
        let owner = awaited.and_then(|context| state.context(context).ok());
        owner.map_or(Ok(()), |context| context.health.check())
    }

    pub fn free_in_stream(&self, address: u64, stream: Handle) -> Result<()> {
        let stream = self.stream_facts(stream)?.id;
        if address == 0 {
            return Ok(());
        }
        let buffer = if self.state().tail(stream)?.is_some() {
            let why = "a graph can free only what a graph allocates; keep this buffer until the \
                       capture has ended";
            self.state().graph_buffer(address).ok_or_else(|| Error::InvalidValue.because(why))?
        } else {
            self.state().refuse_beside_capture()?;
            self.freeable(address, &[Kind::Device, Kind::Managed])?
        };
        let why = "managed memory is not stream-ordered; use `cuMemFree`";
        Error::NotSupported.require(buffer.kind == Kind::Device, why)?;
        if self.submit(stream, Task::new("free", Action::Free(buffer)))?.is_some() {
            self.state().remove_buffer(address);
        }
        Ok(())
    }

    /// The buffer that starts at `address`. Anything else is a finding.
    fn freeable(&self, address: u64, kinds: &[Kind]) -> Result<Arc<Owned>> {
        if let Some(buffer) = self.state().buffers.get(&address)
            && kinds.contains(&buffer.owned.kind)
        {
            return Ok(buffer.owned.clone());
        }
        let why = match self.memory.span(address, 1).map(|span| span.allocation) {
            Ok(buffer) if buffer.base != address => {
                format!("the address is byte {} of {buffer}, not its start", address - buffer.base)
            }
            Ok(buffer) if kinds.contains(&buffer.kind) => {
                format!("{buffer} belongs to a library or a graph that has not run")
            }
            Ok(buffer) => format!("{buffer} is {}", owner(&buffer.kind)),
            Err(Stray::Freed { buffer, offset: 0 }) => format!("{buffer} has been freed already"),
            Err(stray) => stray.to_string(),
        };
        let help = "free each buffer once, by its first address, with the call that matches it";
        self.refuse(&Finding::new(Check::Memory, "invalid free").note(why).help(help))
    }
}

/// What ends the life of a buffer of this kind.
fn owner(kind: &Kind) -> &'static str {
    match kind {
        Kind::Device | Kind::Managed => "for `cuMemFree` to free",
        Kind::Pinned => "for `cuMemFreeHost` to free",
        Kind::Registered | Kind::ReadOnly => "the program's own, for `cuMemHostUnregister`",
        Kind::Variable(_) | Kind::Constant(_) => "a variable, which ends with its module",
        Kind::Heap => "for `free` in a kernel to free",
    }
}
