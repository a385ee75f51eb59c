//! The bytes that `cp.async` has read and not yet written.

use super::Groups;
use crate::program::Touch;
use crate::registers::{LANES, Mask};

/// A warp's copies in flight.
#[derive(Default)]
pub struct Copies {
    pub pending: Vec<PendingCopy>,
    pub groups: Groups,
}

/// One instruction's copies.
pub struct PendingCopy {
    pub touch: Touch,
    pub lanes: Mask,
    pub destinations: [u64; LANES],
    pub bytes: [[u8; 16]; LANES],
    /// The group that each lane's copy belongs to.
    pub groups: Groups,
}
