//! One buffer, and checked views of its bytes.

use std::fmt::{self, Display};
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::sync::{Arc, OnceLock};
use std::{ptr, slice};

use report::count_bytes;

use super::{Bitmap, HOST, Pages};

/// How a buffer came to be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Device memory from the driver.
    Device,
    /// Memory that host and devices share.
    Managed,
    /// Page-locked host memory from the driver.
    Pinned,
    /// The program's own memory, page-locked afterwards.
    Registered,
    /// The same, for devices to read and not to write.
    ReadOnly,
    /// A module's `__device__` variable.
    Variable(String),
    /// A module's `__constant__` variable.
    Constant(String),
    /// From `malloc` in a kernel.
    Heap,
}

impl Kind {
    /// Whether it counts against a device's capacity.
    pub fn is_on_device(&self) -> bool {
        !matches!(self, Self::Pinned) && !self.is_registered()
    }

    /// Whether host code may use its address.
    pub fn is_host_visible(&self) -> bool {
        matches!(self, Self::Managed | Self::Pinned) || self.is_registered()
    }

    /// Whether the memory is the program's own.
    pub fn is_registered(&self) -> bool {
        matches!(self, Self::Registered | Self::ReadOnly)
    }

    /// Whether a kernel may write to it.
    pub fn is_writable(&self) -> bool {
        !matches!(self, Self::Constant(_) | Self::ReadOnly)
    }
}

/// A buffer in global memory.
#[derive(Debug)]
pub struct Allocation {
    /// The address of its first byte.
    pub base: u64,
    /// Its length in bytes.
    pub size: usize,
    /// How it came to be.
    pub kind: Kind,
    /// The device that it belongs to.
    pub device: usize,
    /// Counts the program's buffers from 1, to tell them apart in messages.
    pub number: u64,
    pub(super) pages: Box<dyn Pages>,
    /// The last operation, in the order of submission, for which it exists.
    pub(super) last_user: AtomicU64,
    /// Which bytes have been written, if that is tracked.
    pub written: Option<Bitmap>,
    /// If it is from a pool: one bit for each other device that the pool admits.
    pub pool_guests: OnceLock<Arc<AtomicU32>>,
}

impl Allocation {
    /// The address after the last byte.
    pub fn end(&self) -> u64 {
        self.base + self.size as u64
    }

    /// Whether kernels on `device` can use it. `peers` has a bit for each device that their context
    /// has peer access to, which does not extend to pools.
    pub(crate) fn is_open_to(&self, device: usize, peers: u32) -> bool {
        let is_admitted = match self.pool_guests.get() {
            Some(guests) => guests.load(Relaxed) >> device & 1 == 1,
            None => peers >> self.device & 1 == 1,
        };
        device == self.device || self.kind.is_host_visible() || is_admitted
    }

    /// Where the first byte really is.
    pub fn host(&self) -> *mut u8 {
        self.pages.start().as_ptr()
    }

    /// Makes it count as freed for the host, and for the operations submitted after this one.
    pub fn end_life_after(&self, operation: u64) {
        self.last_user.store(operation, Relaxed);
    }

    /// Undoes [`Self::end_life_after`], for a graph that allocates it again.
    pub fn revive(&self) {
        self.last_user.store(HOST, Relaxed);
    }

    /// Gives its memory back, and returns a description that holds none and can outlast it.
    pub(super) fn retire(&self) -> Self {
        self.pages.release();
        let (kind, last_user, pool_guests) = (self.kind.clone(), 0.into(), OnceLock::new());
        Self {
            kind,
            pages: super::pages::borrowed(ptr::NonNull::dangling()),
            last_user,
            written: None,
            pool_guests,
            ..*self
        }
    }
}

impl Display for Allocation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (size, number) = (count_bytes(self.size), self.number);
        let kind = match &self.kind {
            Kind::Variable(name) | Kind::Constant(name) => {
                return write!(f, "`{name}` ({size})");
            }
            Kind::Device => "device",
            Kind::Managed => "managed",
            Kind::Pinned | Kind::Registered => "pinned",
            Kind::ReadOnly => "read-only pinned",
            Kind::Heap => "malloc",
        };
        write!(f, "{kind} buffer {number} ({size})")
    }
}

/// Bytes that are known to lie within one allocation.
///
/// Like a GPU's memory it has no lock: a program whose threads race on it gets a mix of values.
#[derive(Clone, Debug)]
pub struct Span {
    /// The buffer that they lie in.
    pub allocation: Arc<Allocation>,
    range: Range<usize>,
}

impl Span {
    pub(super) fn new(allocation: Arc<Allocation>, address: u64, len: usize) -> Option<Self> {
        let start = usize::try_from(address.checked_sub(allocation.base)?).ok()?;
        let end = start.checked_add(len).filter(|&end| end <= allocation.size)?;
        Some(Self { allocation, range: start..end })
    }

    /// The addresses that it covers.
    pub fn addresses(&self) -> Range<u64> {
        let base = self.allocation.base;
        base + self.range.start as u64..base + self.range.end as u64
    }

    /// Copies all of it to `bytes`, which must be as long.
    pub fn read(&self, bytes: &mut [u8]) {
        assert_eq!(bytes.len(), self.range.len());
        // SAFETY: both sides are valid for this length; `copy` allows them to overlap.
        unsafe { ptr::copy(self.start(), bytes.as_mut_ptr(), bytes.len()) }
    }

    /// Replaces all of it with `bytes`, which must be as long.
    pub fn write(&self, bytes: &[u8]) {
        self.restore(bytes);
        self.mark(0..bytes.len(), true);
    }

    /// Like [`Self::write`], but the bytes do not count as written.
    pub(crate) fn restore(&self, bytes: &[u8]) {
        assert_eq!(bytes.len(), self.range.len());
        // SAFETY: both sides are valid for this length; `copy` allows them to overlap.
        unsafe { ptr::copy(bytes.as_ptr(), self.start(), bytes.len()) }
    }

    /// Repeats `pattern` over all of it.
    pub fn fill<const N: usize>(&self, pattern: [u8; N]) {
        // SAFETY: the range lies within the allocation, which outlives this borrow.
        let bytes = unsafe { slice::from_raw_parts_mut(self.start(), self.range.len()) };
        bytes.as_chunks_mut().0.fill(pattern);
        self.mark(0..self.range.len(), true);
    }

    /// Copies `source`, which must be as long. Bytes that nothing wrote stay so in the copy.
    pub fn copy_from(&self, source: &Self) {
        let len = self.range.len();
        assert_eq!(source.range.len(), len);
        // SAFETY: both ranges lie within their allocations; `copy` allows them to overlap.
        unsafe { ptr::copy(source.start(), self.start(), len) }
        let gaps =
            source.allocation.written.as_ref().map(|written| written.gaps(source.range.clone()));
        self.mark(0..len, true);
        for gap in gaps.into_iter().flatten() {
            self.mark(gap.start - source.range.start..gap.end - source.range.start, false);
        }
    }

    fn start(&self) -> *mut u8 {
        self.allocation.host().wrapping_add(self.range.start)
    }

    fn mark(&self, part: Range<usize>, value: bool) {
        if let Some(written) = &self.allocation.written {
            written.set(self.range.start + part.start..self.range.start + part.end, value);
        }
    }
}
