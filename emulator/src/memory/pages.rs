//! The host memory behind an allocation.

use std::ptr::{self, NonNull};

/// Mapped after each buffer, so that a small overrun of host-visible memory meets no neighbour.
const PADDING: usize = 1 << 16;
/// From this size on, huge pages repay their cost.
const HUGE: usize = 4 << 20;

/// Zeroed pages that take up memory only once they are touched.
#[derive(Debug)]
pub struct Pages {
    start: NonNull<u8>,
    /// Zero if the memory is borrowed.
    mapped: usize,
}

// SAFETY: `Pages` only owns an address range; whoever goes through `start` answers for the access.
unsafe impl Send for Pages {}
// SAFETY: as above.
unsafe impl Sync for Pages {}

impl Pages {
    pub fn new(size: usize) -> Option<Self> {
        let mapped = size.checked_add(PADDING)?;
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
        // SAFETY: a new anonymous mapping disturbs nothing.
        let start = unsafe {
            libc::mmap(ptr::null_mut(), mapped, libc::PROT_READ | libc::PROT_WRITE, flags, -1, 0)
        };
        if start == libc::MAP_FAILED {
            return None;
        }
        #[cfg(target_os = "linux")]
        if size >= HUGE {
            // SAFETY: the range is the new mapping, and this advice leaves its contents alone.
            unsafe { libc::madvise(start, mapped, libc::MADV_HUGEPAGE) };
        }
        Some(Self { start: NonNull::new(start.cast())?, mapped })
    }

    /// Memory that someone else owns.
    pub fn borrowed(start: NonNull<u8>) -> Self {
        Self { start, mapped: 0 }
    }

    pub fn start(&self) -> NonNull<u8> {
        self.start
    }

    /// Gives the memory back but keeps the addresses, so that a late access is harmless.
    pub fn release(&self) {
        if self.mapped > 0 {
            // SAFETY: the range is this mapping, and it stays mapped.
            unsafe { libc::madvise(self.start.as_ptr().cast(), self.mapped, libc::MADV_DONTNEED) };
        }
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        if self.mapped > 0 {
            // SAFETY: the range is this mapping, and its owner is going away.
            unsafe { libc::munmap(self.start.as_ptr().cast(), self.mapped) };
        }
    }
}
