//! Global memory: one address space that all devices share, as under CUDA's unified addressing.
//!
//! Device addresses are made up. They are never reused and lie far apart, so that a stray pointer
//! is traced to the buffer that it came from, and host code that follows one crashes as it would
//! beside a real GPU. Managed and pinned memory have their real addresses.

mod allocation;
mod bitmap;
mod footprint;
mod pages;

use std::collections::{BTreeMap, VecDeque};
use std::fmt::{self, Display};
use std::ptr::NonNull;
use std::sync::{Arc, RwLock, RwLockReadGuard, RwLockWriteGuard};

pub use allocation::{Allocation, Kind, Span};
pub use bitmap::Bitmap;
pub use footprint::{Access, Footprint};
use pages::Pages;

/// The memory of each device, in bytes.
pub const CAPACITY: usize = 8 << 30;

/// Above every address that a process can have.
const FIRST_DEVICE_ADDRESS: u64 = 1 << 48;
/// The least distance between two device buffers, and their alignment.
const GAP: u64 = 2 << 20;
/// How many freed buffers are remembered, to explain a use after free.
const QUARANTINE: usize = 1024;

/// Every live allocation, by address.
pub struct Memory {
    map: RwLock<Map>,
    tracks_writes: bool,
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

impl Memory {
    /// With `tracks_writes`, each device buffer remembers which of its bytes were ever written.
    pub fn new(tracks_writes: bool) -> Self {
        Self { map: RwLock::default(), tracks_writes }
    }

    /// Allocates `size` zeroed bytes, or returns `None` if the device or the host is full.
    pub fn allocate(&self, kind: Kind, device: usize, size: usize) -> Option<Arc<Allocation>> {
        let mut map = self.write();
        let used = map.used.entry(device).or_default();
        if size > CAPACITY - if kind.is_on_device() { *used } else { 0 } {
            return None;
        }
        let pages = if kind.is_host_visible() { Pages::map(size) } else { Pages::new(size) }?;
        if kind.is_on_device() {
            *used += size;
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
        Some(self.insert(&mut map, kind, device, base, size, pages))
    }

    /// Allocates for `malloc` in a kernel, from a heap of `heap_bytes`.
    pub fn allocate_from_heap(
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
        Some(self.insert(&mut map, Kind::Registered, device, base, size, Pages::borrowed(start)))
    }

    fn insert(
        &self,
        map: &mut Map,
        kind: Kind,
        device: usize,
        base: u64,
        size: usize,
        pages: Pages,
    ) -> Arc<Allocation> {
        let is_variable = matches!(kind, Kind::Variable(_) | Kind::Constant(_));
        map.buffers_made += u64::from(!is_variable);
        let tracked = self.tracks_writes && matches!(kind, Kind::Device | Kind::Heap);
        let written = tracked.then(|| Bitmap::new(size));
        let allocation = Arc::new(Allocation {
            base,
            size,
            kind,
            device,
            number: map.buffers_made,
            pages,
            written,
        });
        map.live.insert(base, allocation.clone());
        allocation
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
        allocation.release();
        if map.freed.len() == QUARANTINE {
            map.freed.pop_front();
        }
        map.freed.push_back(allocation);
        true
    }

    /// The bytes allocated on `device`.
    pub fn used(&self, device: usize) -> usize {
        self.read().used.get(&device).copied().unwrap_or(0)
    }

    /// The live allocation that holds `address`.
    pub fn find(&self, address: u64) -> Option<Arc<Allocation>> {
        let map = self.read();
        let (_, allocation) = map.live.range(..=address).next_back()?;
        (address < allocation.end()).then(|| allocation.clone())
    }

    /// The `len` bytes at `address`, which must lie within one live allocation.
    pub fn span(&self, address: u64, len: usize) -> Result<Span, Stray> {
        let span = self.find(address).and_then(|allocation| Span::new(allocation, address, len));
        span.ok_or_else(|| self.explain(address, len))
    }

    /// Says what is wrong with `len` bytes at `address`, which no live allocation holds.
    pub fn explain(&self, address: u64, len: usize) -> Stray {
        let map = self.read();
        let freed =
            map.freed.iter().rev().find(|freed| (freed.base..freed.end()).contains(&address));
        let below = map.live.range(..=address).next_back();
        let above = map.live.range(address..).next();
        let distance = |buffer: &Allocation| {
            buffer.base.saturating_sub(address).max(address.saturating_sub(buffer.end()))
        };
        let near = below.into_iter().chain(above).map(|(_, buffer)| buffer);
        let nearest = near
            .filter(|buffer| distance(buffer) <= GAP + buffer.size as u64)
            .min_by_key(|buffer| distance(buffer));
        match (freed, nearest) {
            (Some(buffer), _) => {
                Stray::Freed { buffer: buffer.clone(), offset: address - buffer.base }
            }
            (_, Some(buffer)) => Stray::Outside {
                buffer: buffer.clone(),
                offset: address.wrapping_sub(buffer.base) as i64,
                len,
            },
            _ if address < GAP => Stray::Null { address },
            _ => Stray::Unknown,
        }
    }

    fn read(&self) -> RwLockReadGuard<'_, Map> {
        self.map.read().expect("the map's holders do not panic")
    }

    fn write(&self) -> RwLockWriteGuard<'_, Map> {
        self.map.write().expect("the map's holders do not panic")
    }
}

/// Why some bytes are not device memory.
#[derive(Clone, Debug)]
pub enum Stray {
    /// They lie at or just after address zero.
    Null { address: u64 },
    /// They start before a buffer or end after it.
    Outside { buffer: Arc<Allocation>, offset: i64, len: usize },
    /// Their buffer has been freed.
    Freed { buffer: Arc<Allocation>, offset: u64 },
    /// They are nowhere near a buffer.
    Unknown,
}

impl Display for Stray {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Null { address: 0 } => write!(f, "the pointer is null"),
            Self::Null { address } => {
                write!(f, "the address is {address} bytes past a null pointer")
            }
            Self::Outside { buffer, offset, len } => {
                let end = i128::from(*offset) + *len as i128;
                write!(f, "bytes {offset}..{end} lie outside {buffer}")
            }
            Self::Freed { buffer, offset } => {
                write!(f, "the address is byte {offset} of {buffer}, which has been freed")
            }
            Self::Unknown => {
                write!(f, "the address is not in or near any buffer that the device can reach")
            }
        }
    }
}
