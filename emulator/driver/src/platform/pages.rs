//! Pages for buffers.

use std::ptr::NonNull;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use engine::memory::{PADDING, Pages, from_heap};

use super::system;

/// Device buffers below this size come from the heap.
const SMALL: usize = 16 << 10;
/// From this size on, huge pages repay their cost.
#[cfg(target_os = "linux")]
const HUGE: usize = 4 << 20;
/// Where the addresses of host-visible buffers come from. Nothing else in a process goes there.
const OWN_ADDRESSES: std::ops::Range<usize> = 16 << 40..64 << 40;
/// The host memory that an allocation must leave for everything else, whose lack would be fatal.
const HEADROOM: usize = 128 << 20;
/// The headroom is measured again once this much has been allocated.
const UNMEASURED: usize = 4 << 20;
/// About what the records of one buffer take, beside a bit for each of its bytes.
const OVERHEAD: usize = 1 << 10;

/// The engine's source of pages. A buffer that the host can reach gets addresses that no other has
/// had, so that a use after its free always faults.
pub fn allocate(size: usize, is_visible: bool) -> Option<Box<dyn Pages>> {
    static SINCE_MEASURED: AtomicUsize = AtomicUsize::new(0);
    static TAKEN: AtomicUsize = AtomicUsize::new(0);
    let pages: Box<dyn Pages> = if is_visible {
        let taken = TAKEN.fetch_add(size.next_multiple_of(PADDING) + PADDING, Relaxed);
        Box::new(Mapping::new(size, OWN_ADDRESSES.start + taken % OWN_ADDRESSES.len())?)
    } else if size < SMALL {
        from_heap(size, is_visible)?
    } else {
        Box::new(Mapping::new(size, 0)?)
    };
    if SINCE_MEASURED.fetch_add(size + OVERHEAD, Relaxed) + size > UNMEASURED {
        Mapping::new(HEADROOM + size / 8, 0)?;
        SINCE_MEASURED.store(0, Relaxed);
    }
    Some(pages)
}

/// Zeroed pages that take up memory only once they are touched. memmap2 cannot serve here, since it
/// has no way to ask for an address.
#[derive(Debug)]
struct Mapping {
    start: NonNull<u8>,
    mapped: usize,
}

// SAFETY: it only owns an address range; whoever goes through `start` answers for the access.
unsafe impl Send for Mapping {}
// SAFETY: as above.
unsafe impl Sync for Mapping {}

impl Mapping {
    /// They lie at the address `wanted` if that is not 0 and is free.
    fn new(size: usize, wanted: usize) -> Option<Self> {
        let mapped = size.checked_next_multiple_of(PADDING)?.checked_add(PADDING)?;
        let start = system::map(mapped, wanted)?;
        #[cfg(target_os = "linux")]
        if size >= HUGE {
            // SAFETY: the range is the new mapping, and this advice leaves its contents alone.
            unsafe { libc::madvise(start.as_ptr().cast(), mapped, libc::MADV_HUGEPAGE) };
        }
        Some(Self { start, mapped })
    }
}

// SAFETY: the mapping is zeroed, aligned to a page, and stays until this is dropped.
unsafe impl Pages for Mapping {
    fn start(&self) -> NonNull<u8> {
        self.start
    }

    /// Gives the memory back but keeps the addresses, so that a late access is harmless.
    fn release(&self) {
        // SAFETY: the range is this mapping, and it stays mapped.
        unsafe { system::discard(self.start, self.mapped) };
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: the range is this mapping, and its owner is going away.
        unsafe { system::unmap(self.start, self.mapped) };
    }
}
