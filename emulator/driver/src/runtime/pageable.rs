//! The program's ordinary memory, as one end of a copy.

use std::slice;

/// Bytes that the driver did not allocate and cannot check.
#[derive(Clone, Copy)]
pub struct Pageable(usize);

impl Pageable {
    /// # Safety
    /// Whenever the copy runs, the bytes that it covers from `address` must be valid for it, and
    /// nothing else may be using them.
    pub unsafe fn new(address: u64) -> Self {
        Self(address as usize)
    }

    pub fn bytes(&self, offset: usize, len: usize) -> &[u8] {
        // SAFETY: the promise made to `new`.
        unsafe { slice::from_raw_parts((self.0 + offset) as *const u8, len) }
    }

    pub fn bytes_mut(&mut self, offset: usize, len: usize) -> &mut [u8] {
        // SAFETY: the promise made to `new`.
        unsafe { slice::from_raw_parts_mut((self.0 + offset) as *mut u8, len) }
    }
}
