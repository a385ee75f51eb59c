//! Keeping track of the most memory that was ever in use at once.
//!
//! It is here because this is the lowest crate that needs it.

use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

/// A number of bytes that goes up and down. It may dip below zero.
pub struct Gauge {
    now: AtomicIsize,
    peak: AtomicIsize,
}

impl Gauge {
    /// A gauge that has never been above zero.
    pub const fn empty() -> Self {
        Self { now: AtomicIsize::new(0), peak: AtomicIsize::new(0) }
    }

    /// Counts `bytes` as in use.
    pub fn raise(&self, bytes: usize) {
        let bytes = bytes.cast_signed();
        self.peak.fetch_max(self.now.fetch_add(bytes, Relaxed) + bytes, Relaxed);
    }

    /// Counts `bytes` as no longer in use.
    pub fn lower(&self, bytes: usize) {
        self.now.fetch_sub(bytes.cast_signed(), Relaxed);
    }

    /// The highest that it has been.
    pub fn peak(&self) -> usize {
        self.peak.load(Relaxed).cast_unsigned()
    }
}
