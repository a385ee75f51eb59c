//! The host's bytes behind addresses that have been checked.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64};

use crate::registers::{LANES, Mask};

/// The checked bytes of some lanes.
pub struct Cells<'a> {
    pub lanes: Mask,
    pub is_global: bool,
    pub(super) addresses: &'a [u64; LANES],
    /// Turns one of `addresses` into the host's.
    pub(super) shift: u64,
    pub(super) size: usize,
}

/// Evaluates `$body` with `$cell` bound to the atomic integer of `$len` bytes at `$pointer`.
macro_rules! with_cell {
    ($pointer:expr, $len:expr, |$cell:ident| $body:expr) => {
        with_cell!($pointer, $len, $cell, $body, 1 => AtomicU8, 2 => AtomicU16, 4 => AtomicU32, _ => AtomicU64)
    };
    ($pointer:expr, $len:expr, $cell:ident, $body:expr, $($bytes:pat => $atomic:ty),*) => {
        match $len {
            $($bytes => {
                // SAFETY: `Cells::pointer` gives aligned bytes that outlive the `Cells`.
                let $cell = unsafe { <$atomic>::from_ptr($pointer.cast()) };
                $body
            })*
        }
    };
}

#[allow(clippy::useless_conversion, reason = "the same code serves every width")]
impl Cells<'_> {
    /// Element `index` of a lane's bytes, in units of `len`, which is 1, 2, 4 or 8.
    #[inline(always)]
    fn pointer(&self, lane: usize, index: usize, len: usize) -> *mut u8 {
        assert!(
            self.lanes >> lane & 1 == 1
                && matches!(len, 1 | 2 | 4 | 8)
                && (index + 1) * len <= self.size
        );
        (self.addresses[lane].wrapping_add(self.shift) as usize + index * len) as *mut u8
    }

    #[inline(always)]
    pub fn load(&self, lane: usize, index: usize, len: usize) -> u64 {
        let pointer = self.pointer(lane, index, len);
        with_cell!(pointer, len, |cell| cell.load(Relaxed).into())
    }

    /// All of a lane's bytes, which are 16 at most.
    #[inline(always)]
    pub fn load_all(&self, lane: usize) -> u128 {
        match self.size {
            16 => u128::from(self.load(lane, 1, 8)) << 64 | u128::from(self.load(lane, 0, 8)),
            len => self.load(lane, 0, len).into(),
        }
    }

    /// Returns whether that changed anything.
    #[inline(always)]
    pub fn store(&self, lane: usize, index: usize, len: usize, value: u64) -> bool {
        let pointer = self.pointer(lane, index, len);
        with_cell!(pointer, len, |cell| {
            let old = cell.load(Relaxed);
            cell.store(value as _, Relaxed);
            old != cell.load(Relaxed)
        })
    }

    /// Applies `change` atomically, and returns the old value.
    pub fn update(
        &self,
        lane: usize,
        index: usize,
        len: usize,
        change: &dyn Fn(u64) -> u64,
    ) -> u64 {
        if !self.is_global {
            // Only one host thread ever runs a cluster.
            let old = self.load(lane, index, len);
            self.store(lane, index, len, change(old));
            return old;
        }
        let pointer = self.pointer(lane, index, len);
        with_cell!(pointer, len, |cell| cell
            .update(SeqCst, SeqCst, |old| change(old.into()) as _)
            .into())
    }
}
