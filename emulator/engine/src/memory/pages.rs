//! The host memory behind an allocation.

use std::fmt::Debug;
use std::ptr::NonNull;

/// This many bytes after a buffer that the host can reach belong to no other buffer.
pub const PADDING: usize = 1 << 16;

/// Gives this many zeroed bytes, or `None` if the host has no room. The flag says whether the
/// program will see their address.
pub type PageSource = fn(usize, bool) -> Option<Box<dyn Pages>>;

/// The bytes of one buffer.
///
/// # Safety
/// From `start` on, the bytes that were asked for must be valid to read and write until this is
/// dropped, and be aligned to 16.
pub unsafe trait Pages: Debug + Send + Sync {
    /// Where the first byte is.
    fn start(&self) -> NonNull<u8>;

    /// Says that the contents are no longer wanted.
    fn release(&self) {}
}

/// A [`PageSource`] that draws on Rust's heap.
pub fn from_heap(size: usize, _is_visible: bool) -> Option<Box<dyn Pages>> {
    let mut words = vec![0; size.div_ceil(size_of::<u128>())];
    Some(Box::new(Plain { start: NonNull::new(words.as_mut_ptr())?.cast(), _words: words }))
}

/// Memory that someone else owns.
pub(super) fn borrowed(start: NonNull<u8>) -> Box<dyn Pages> {
    Box::new(Plain { start, _words: Vec::new() })
}

#[derive(Debug)]
struct Plain {
    start: NonNull<u8>,
    _words: Vec<u128>,
}

// SAFETY: it only stands for an address range; whoever goes through `start` answers for the access.
unsafe impl Send for Plain {}
// SAFETY: as above.
unsafe impl Sync for Plain {}
// SAFETY: the bytes are those of `_words`, or those that `Memory::register` was promised.
unsafe impl Pages for Plain {
    fn start(&self) -> NonNull<u8> {
        self.start
    }
}
