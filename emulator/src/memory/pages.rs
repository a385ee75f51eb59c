//! The host memory behind an allocation.

use std::alloc::{self, Layout};
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Mapped after each buffer, so that a small overrun of host-visible memory meets no neighbour.
pub const PADDING: usize = 1 << 16;
/// Device buffers below this size come from the heap.
const SMALL: usize = 16 << 10;
/// From this size on, huge pages repay their cost.
const HUGE: usize = 4 << 20;
/// Where the addresses of host-visible buffers come from. Nothing else in a process goes there.
const OWN_ADDRESSES: std::ops::Range<usize> = 16 << 40..64 << 40;

/// Whether this process has memory at all of the `len` bytes from `address`.
pub fn is_mapped(address: u64, len: usize) -> bool {
    // SAFETY: this only asks a question.
    let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64;
    let start = address - address % page;
    let Some(end) = address.checked_add(len as u64).filter(|&end| end <= i64::MAX as u64) else {
        return false;
    };
    // SAFETY: with `MS_ASYNC` the kernel touches nothing, and fails if the range has a hole.
    unsafe { libc::msync(start as *mut _, (end - start) as usize, libc::MS_ASYNC) == 0 }
}

/// Whether this process may read all of the `len` bytes from `address`, and write them if `writes`.
pub fn permits(address: u64, len: usize, writes: bool) -> bool {
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap_or_default();
    let is_in_the_way = |line: &str| {
        let (range, rights) = line.split_once(' ')?;
        let (start, end) = range.split_once('-')?;
        let [start, end] = [start, end].map(|digits| u64::from_str_radix(digits, 16).ok());
        let is_allowed = rights.starts_with(if writes { "rw" } else { "r" });
        Some(!is_allowed && start? < address + len as u64 && address < end?)
    };
    is_mapped(address, len) && !maps.lines().any(|line| is_in_the_way(line) == Some(true))
}

/// Zeros that take up memory only once they are touched, or `None` if the host has no room.
pub fn zeroed_words(len: usize) -> Option<Vec<u64>> {
    if len == 0 {
        return Some(Vec::new());
    }
    // SAFETY: the layout is not empty, it is that of such a vector, and zero is a valid word.
    unsafe {
        let start = NonNull::new(alloc::alloc_zeroed(Layout::array::<u64>(len).ok()?))?;
        Some(Vec::from_raw_parts(start.as_ptr().cast(), len, len))
    }
}

/// Zeroed pages that take up memory only once they are touched.
#[derive(Debug)]
pub struct Pages {
    start: NonNull<u8>,
    /// Zero if the memory is borrowed, or is that of `_small`.
    mapped: usize,
    _small: Vec<u128>,
}

// SAFETY: `Pages` only owns an address range; whoever goes through `start` answers for the access.
unsafe impl Send for Pages {}
// SAFETY: as above.
unsafe impl Sync for Pages {}

impl Pages {
    /// Memory for a buffer whose real address stays hidden. A small one needs no pages of its own.
    pub fn new(size: usize) -> Option<Self> {
        if size >= SMALL {
            return Self::map(size, 0);
        }
        let mut words = vec![0; size.div_ceil(size_of::<u128>())];
        Some(Self { start: NonNull::new(words.as_mut_ptr())?.cast(), mapped: 0, _small: words })
    }

    /// Memory for a buffer that the host can reach. It gets addresses that no other buffer has had,
    /// so that a use after its free always faults.
    pub fn visible(size: usize) -> Option<Self> {
        static TAKEN: AtomicUsize = AtomicUsize::new(0);
        let taken = TAKEN.fetch_add(size.next_multiple_of(PADDING) + PADDING, Relaxed);
        Self::map(size, OWN_ADDRESSES.start + taken % OWN_ADDRESSES.len())
    }

    /// Memory in pages of its own, at the address `wanted` if that is not 0 and is free.
    pub fn map(size: usize, wanted: usize) -> Option<Self> {
        let mapped = size.checked_next_multiple_of(PADDING)?.checked_add(PADDING)?;
        let wanted = ptr::without_provenance_mut(wanted);
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
        // SAFETY: a new anonymous mapping disturbs nothing.
        let start =
            unsafe { libc::mmap(wanted, mapped, libc::PROT_READ | libc::PROT_WRITE, flags, -1, 0) };
        if start == libc::MAP_FAILED {
            return None;
        }
        #[cfg(target_os = "linux")]
        if size >= HUGE {
            // SAFETY: the range is the new mapping, and this advice leaves its contents alone.
            unsafe { libc::madvise(start, mapped, libc::MADV_HUGEPAGE) };
        }
        Some(Self { start: NonNull::new(start.cast())?, mapped, _small: Vec::new() })
    }

    /// Memory that someone else owns.
    pub fn borrowed(start: NonNull<u8>) -> Self {
        Self { start, mapped: 0, _small: Vec::new() }
    }

    /// No memory at all.
    pub fn none() -> Self {
        Self::borrowed(NonNull::dangling())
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
