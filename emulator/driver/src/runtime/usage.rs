//! How much memory the program holds. A buffer stops counting when the program frees it, however
//! long the free then waits in a stream.

use engine::memory::Allocation;
use report::gauge::Gauge;

/// The buffers of all devices together.
pub static ON_DEVICES: Gauge = Gauge::empty();
/// The page-locked buffers that the driver has handed out.
pub static PINNED: Gauge = Gauge::empty();

/// Counts a buffer until it is dropped.
pub(super) struct Counted {
    gauge: &'static Gauge,
    bytes: usize,
}

impl Counted {
    pub fn new(allocation: &Allocation) -> Self {
        let gauge = if allocation.kind.is_on_device() { &ON_DEVICES } else { &PINNED };
        // The program had its registered memory already.
        let bytes = if allocation.kind.is_registered() { 0 } else { allocation.size };
        gauge.raise(bytes);
        Self { gauge, bytes }
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.gauge.lower(self.bytes);
    }
}
