//! Bulk copies that are under way.

use super::Groups;
use crate::isa::AtomicOp;
use crate::program::Touch;
use crate::ptx::Type;

/// How the pieces of one copy get from here to there.
#[derive(Clone, Copy)]
pub struct Route {
    pub read: Touch,
    pub write: Touch,
    pub reduction: Option<(AtomicOp, Type)>,
}

impl Route {
    /// The one that started the copy.
    pub fn lane(&self) -> usize {
        self.read.lane_for(0)
    }
}

/// A warp's copies from shared to global memory that their threads have not waited for.
#[derive(Default)]
pub struct BulkStores {
    pub pending: Vec<BulkStore>,
    pub groups: Groups,
}

pub struct BulkStore {
    pub group: u32,
    pub route: Route,
    /// Where each piece is, and where it goes.
    pub from: Vec<u64>,
    pub to: Vec<u64>,
}

/// A copy to a block's shared memory whose phase no thread has seen complete.
pub struct BulkLoad {
    /// The offset of its mbarrier, and the parity of that phase.
    pub mbarrier: usize,
    pub parity: u64,
    /// The number of each piece in shared memory, and its bits.
    pub pieces: Vec<(usize, u128)>,
}
