//! Memory pools and stream-ordered allocation. A pool here holds nothing back for reuse, so that
//! every use after a free is noticed.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use engine::memory::Kind;
use report::settings::Check;

use super::buffer::Buffer;
use super::handle::Object;
use super::task::{Action, Task};
use super::{Error, Handle, Result, Runtime, State};

pub(super) struct Pool {
    pub device: usize,
    /// The most bytes that it may hand out, or 0 for no limit.
    limit: usize,
    /// One bit for each other device that may reach its memory.
    guests: Arc<AtomicU32>,
    reuse_policies: [u64; 3],
    release_threshold: u64,
    pub used: usize,
    most_used: usize,
}

#[derive(Clone, Copy)]
pub enum PoolAttribute {
    ReusePolicy(usize),
    ReleaseThreshold,
    Used,
    MostUsed,
}

impl Object for Pool {
    const NOUN: &str = "pool";
    const REFUSAL: Error = Error::InvalidValue;
}

impl Pool {
    pub fn new(device: usize, limit: usize) -> Self {
        let reuse_policies = [1; 3];
        Self {
            device,
            limit,
            guests: Arc::default(),
            reuse_policies,
            release_threshold: 0,
            used: 0,
            most_used: 0,
        }
    }

    pub fn admits(&self, device: usize) -> bool {
        device == self.device || self.guests.load(Relaxed) >> device & 1 == 1
    }
}

impl State {
    fn pool(&mut self, handle: Handle) -> Result<&mut Pool> {
        self.pools.get(handle)
    }
}

impl Runtime {
    /// Allocates from `pool`, or else from the current pool of the stream's device.
    pub fn allocate_in_stream(
        &self,
        size: usize,
        pool: Option<Handle>,
        stream: Handle,
    ) -> Result<u64> {
        let stream = self.stream_facts(stream)?;
        let mut state = self.state();
        let handle = pool.unwrap_or(state.devices[stream.device].pool);
        let is_captured = state.tail(stream.id)?.is_some();
        if !is_captured {
            state.refuse_beside_capture()?;
        }
        let &mut Pool { device, limit, used, ref guests, .. } = state.pool(handle)?;
        let guests = guests.clone();
        drop(state);
        if size == 0 {
            return Ok(0);
        }
        let why = format_args!(
            "it asks for {size} bytes, and the pool has given out {used} of its {limit}; free some, \
             or raise the pool's `maxSize`"
        );
        Error::OutOfMemory.require(limit == 0 || size <= limit.saturating_sub(used), why)?;
        let owned = self.obtain(Kind::Device, device, size)?;
        owned.pool_guests.get_or_init(|| guests);
        if is_captured {
            self.submit(stream.id, Task::new("allocate", Action::Allocate(owned.clone())))?;
        } else {
            let mut state = self.state();
            let State { tracks, streams, .. } = &mut *state;
            let (last, stream) = (tracks.last_ticket(), streams.get(stream.id)?);
            if self.settings.checks.has(Check::Race) && !tracks.seen.includes(&stream.work) {
                self.queue.history(|history| history.add_allocation(&owned, stream, last));
            }
            let pool = state.pool(handle)?;
            pool.used += size;
            pool.most_used = pool.most_used.max(pool.used);
        }
        let pool = (!is_captured).then_some(handle);
        Ok(self.keep(Buffer::stream_ordered(owned, stream.context, pool)))
    }

    pub fn create_pool(&self, device: usize, limit: usize) -> Handle {
        self.state().pools.add(Pool::new(device, limit))
    }

    /// Destroys a pool. Its buffers live on until they are freed.
    pub fn destroy_pool(&self, handle: Handle) -> Result<()> {
        let mut state = self.state();
        let device = state.pool(handle)?.device;
        let device = &mut state.devices[device];
        let why = "a device's default pool stays; destroy only the pools that you created";
        Error::InvalidValue.require(handle != device.default_pool, why)?;
        if device.pool == handle {
            device.pool = device.default_pool;
        }
        state.pools.remove(handle).map(drop)
    }

    pub fn default_pool(&self, device: usize) -> Handle {
        self.state().devices[device].default_pool
    }

    pub fn current_pool(&self, device: usize) -> Handle {
        self.state().devices[device].pool
    }

    pub fn set_current_pool(&self, device: usize, handle: Handle) -> Result<()> {
        let mut state = self.state();
        let why = "the pool is on another device; create one for this device";
        Error::InvalidValue.require(state.pool(handle)?.device == device, why)?;
        state.devices[device].pool = handle;
        Ok(())
    }

    pub fn pool_attribute(&self, handle: Handle, attribute: PoolAttribute) -> Result<u64> {
        let mut state = self.state();
        let pool = state.pool(handle)?;
        Ok(match attribute {
            PoolAttribute::ReusePolicy(index) => pool.reuse_policies[index],
            PoolAttribute::ReleaseThreshold => pool.release_threshold,
            PoolAttribute::Used => pool.used as u64,
            PoolAttribute::MostUsed => pool.most_used as u64,
        })
    }

    pub fn set_pool_attribute(
        &self,
        handle: Handle,
        attribute: PoolAttribute,
        value: u64,
    ) -> Result<()> {
        let mut state = self.state();
        let pool = state.pool(handle)?;
        match attribute {
            PoolAttribute::ReusePolicy(index) => pool.reuse_policies[index] = value,
            PoolAttribute::ReleaseThreshold => pool.release_threshold = value,
            PoolAttribute::MostUsed if value == 0 => pool.most_used = pool.used,
            _ => {
                return Err(Error::InvalidValue.because(
                    "a pool's usage cannot be set; only its high marks can, and only to 0",
                ));
            }
        }
        Ok(())
    }

    pub fn pool_admits(&self, handle: Handle, device: usize) -> Result<bool> {
        Ok(self.state().pool(handle)?.admits(device))
    }

    pub fn set_pool_access(&self, handle: Handle, device: usize, admitted: bool) -> Result<()> {
        // What has been submitted runs with the access that it had then.
        self.flush();
        let mut state = self.state();
        let pool = state.pool(handle)?;
        let why = "a pool's own device always has access to it; leave that device out";
        Error::InvalidDevice.require(admitted || device != pool.device, why)?;
        let others = pool.guests.load(Relaxed) & !(1 << device);
        pool.guests.store(others | u32::from(admitted) << device, Relaxed);
        Ok(())
    }
}
