//! Global memory: one address space that all devices share, as under CUDA's unified addressing.
//!
//! Device addresses are made up. They are never reused and lie far apart, so that a stray pointer
//! is traced to the buffer that it came from, and host code that follows one crashes as it would
//! beside a real GPU. Managed and pinned memory have their real addresses.

mod allocation;
mod bitmap;
mod checkpoint;
mod footprint;
mod pages;
mod stray;

use std::collections::{BTreeMap, VecDeque};
use std::ptr::NonNull;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock, RwLock, RwLockReadGuard, RwLockWriteGuard};

pub use allocation::{Allocation, Kind, Span};
pub use bitmap::Bitmap;
pub(crate) use bitmap::{masks, zeroed_words};
pub(crate) use checkpoint::Checkpoint;
pub use footprint::{Access, Footprint, Guard, Ranges, Toucher};
pub use pages::{PADDING, PageSource, Pages, from_heap};
pub use stray::{REGISTER_FOR_WRITING, Stray};

use crate::texture::Views;

/// The memory of each device, in bytes.
pub const CAPACITY: usize = 8 << 30;

/// Above every address that a process can have.
const FIRST_DEVICE_ADDRESS: u64 = 1 << 48;
/// The least distance between two device buffers, and their alignment.
const GAP: u64 = 2 << 20;
/// How many freed buffers are remembered, to explain a use after free.
const QUARANTINE: usize = 1024;
/// Where the host stands among the operations: after all that it has submitted.
const HOST: u64 = u64::MAX;

/// Every live allocation, by address.
pub struct Memory {
    /// The texture and surface objects that lead into it.
    pub views: Views,
    map: RwLock<Map>,
    tracks_writes: bool,
    pages: PageSource,
    /// The operation that is running, which decides whether a queued free has taken effect.
    user: AtomicU64,
}

#[derive(Default)]
struct Map {
    live: BTreeMap<u64, Arc<Allocation>>,
    freed: VecDeque<Arc<Allocation>>,
    used: BTreeMap<usize, usize>,
    heap_used: BTreeMap<usize, usize>,
    buffers_made: u64,
    addresses_given: u64,
}

impl Map {
    fn holder(&self, address: u64) -> Option<&Arc<Allocation>> {
        let (_, allocation) = self.live.range(..=address).next_back()?;
        (address < allocation.end()).then_some(allocation)
    }

    fn insert(
        &mut self,
        kind: Kind,
        device: usize,
        base: u64,
        size: usize,
        pages: Box<dyn Pages>,
        written: Option<Bitmap>,
    ) -> Arc<Allocation> {
        let is_variable = matches!(kind, Kind::Variable(_) | Kind::Constant(_));
        self.buffers_made += u64::from(!is_variable);
        let (number, last_user, pool_guests) = (self.buffers_made, HOST.into(), OnceLock::new());
        let allocation = Arc::new(Allocation {
            base,
            size,
            kind,
            device,
            number,
            pages,
            last_user,
            written,
            pool_guests,
        });
        self.live.insert(base, allocation.clone());
        allocation
    }
}

impl Memory {
    /// With `tracks_writes`, each device buffer remembers which of its bytes were ever written.
    pub fn new(tracks_writes: bool, pages: PageSource) -> Self {
        let (views, map) = Default::default();
        Self { views, map, tracks_writes, pages, user: HOST.into() }
    }

    /// Does `work` among the buffers that existed when this operation was submitted.
    pub fn as_of<T>(&self, operation: u64, work: impl FnOnce() -> T) -> T {
        self.user.store(operation, Relaxed);
        let result = work();
        self.user.store(HOST, Relaxed);
        result
    }

    /// Allocates `size` zeroed bytes, or returns `None` if the device or the host is full.
    pub fn allocate(&self, kind: Kind, device: usize, size: usize) -> Option<Arc<Allocation>> {
        let mut map = self.write();
        let used = map.used.get(&device).filter(|_| kind.is_on_device()).copied().unwrap_or(0);
        if size > CAPACITY - used {
            return None;
        }
        let pages = (self.pages)(size, kind.is_host_visible())?;
        let is_tracked = self.tracks_writes && matches!(kind, Kind::Device | Kind::Heap);
        let written = if is_tracked { Some(Bitmap::new(size)?) } else { None };
        if kind.is_on_device() {
            map.used.insert(device, used + size);
        }
        if kind == Kind::Heap {
            *map.heap_used.entry(device).or_default() += size;
        }
        let base = if kind.is_host_visible() {
            pages.start().as_ptr() as u64
        } else {
            let base = FIRST_DEVICE_ADDRESS + map.addresses_given + GAP;
            map.addresses_given += (2 * size as u64).next_multiple_of(GAP) + GAP;
            base
        };
        Some(map.insert(kind, device, base, size, pages, written))
    }

    /// Allocates for `malloc` in a kernel, from a heap of `heap_bytes`.
    pub(crate) fn allocate_from_heap(
        &self,
        device: usize,
        size: usize,
        heap_bytes: usize,
    ) -> Option<Arc<Allocation>> {
        let taken = self.read().heap_used.get(&device).copied().unwrap_or(0);
        (size <= heap_bytes.saturating_sub(taken))
            .then(|| self.allocate(Kind::Heap, device, size))?
    }

    /// Lets devices reach the caller's own memory. Returns `None` if part of it is known already.
    ///
    /// # Safety
    /// The `size` bytes at `start` must stay valid until they are given to [`Memory::free`].
    pub unsafe fn register(
        &self,
        kind: Kind,
        device: usize,
        start: NonNull<u8>,
        size: usize,
    ) -> Option<Arc<Allocation>> {
        let mut map = self.write();
        let base = start.as_ptr() as u64;
        let last = map.live.range(..base.checked_add(size as u64)?).next_back();
        if last.is_some_and(|(_, other)| other.end() > base) {
            return None;
        }
        Some(map.insert(kind, device, base, size, pages::borrowed(start), None))
    }

    /// Frees the allocation that starts at `base`. Returns whether there was one.
    pub fn free(&self, base: u64) -> bool {
        let mut map = self.write();
        let Some(allocation) = map.live.remove(&base) else { return false };
        if allocation.kind.is_on_device() {
            *map.used.entry(allocation.device).or_default() -= allocation.size;
        }
        if allocation.kind == Kind::Heap {
            *map.heap_used.entry(allocation.device).or_default() -= allocation.size;
        }
        if map.freed.len() == QUARANTINE {
            map.freed.pop_front();
        }
        map.freed.push_back(Arc::new(allocation.retire()));
        true
    }

    /// The bytes allocated on `device`.
    pub fn used(&self, device: usize) -> usize {
        self.read().used.get(&device).copied().unwrap_or(0)
    }

    /// The live allocation that holds `address`.
    pub fn find(&self, address: u64) -> Option<Arc<Allocation>> {
        self.read().holder(address).filter(|buffer| self.is_alive(buffer)).cloned()
    }

    /// Whether some operation, if not the running one, can still reach `address`.
    pub fn has(&self, address: u64) -> bool {
        self.read().holder(address).is_some()
    }

    fn is_alive(&self, buffer: &Allocation) -> bool {
        self.user.load(Relaxed) <= buffer.last_user.load(Relaxed)
    }

    /// The `len` bytes at `address`, which must lie within one live allocation.
    pub fn span(&self, address: u64, len: usize) -> Result<Span, Stray> {
        let span = self.find(address).and_then(|allocation| Span::new(allocation, address, len));
        span.ok_or_else(|| self.explain(address, len))
    }

    fn read(&self) -> RwLockReadGuard<'_, Map> {
        self.map.read().expect("the map's holders do not panic")
    }

    fn write(&self) -> RwLockWriteGuard<'_, Map> {
        self.map.write().expect("the map's holders do not panic")
    }
}
