//! What the addresses of each state space look like.
//!
//! An address carries the identity of its variable in its upper bits. An index that runs off the
//! end of one shared array is therefore caught, even where a GPU would land in the next one.

use crate::ptx::Space;

/// Generic addresses of shared, local and parameter memory start here. Global ones lie below.
pub const SHARED_WINDOW: u64 = 0x10 << 56;
pub const LOCAL_WINDOW: u64 = 0x11 << 56;
pub const ARGUMENT_WINDOW: u64 = 0x12 << 56;
/// Pointers to functions start here.
pub const FUNCTION_WINDOW: u64 = 0x13 << 56;

/// The state space that a generic address points into.
pub fn space_of(address: u64) -> Space {
    match address & 0xFF << 56 {
        SHARED_WINDOW => Space::Shared,
        LOCAL_WINDOW => Space::Local,
        ARGUMENT_WINDOW => Space::Param,
        _ => Space::Global,
    }
}

/// What `cvta` adds to an address in `space` to make it generic.
pub fn window_of(space: Space) -> u64 {
    match space {
        Space::Shared => SHARED_WINDOW,
        Space::Local => LOCAL_WINDOW,
        Space::Global | Space::Const | Space::Param => 0,
    }
}

/// A block's variables start here, as on hardware, which keeps the first kilobyte for itself.
pub const SHARED_START: usize = 1024;
/// How much of that kilobyte is in use. Cooperative groups keep their scratch space there.
pub const RESERVED_SHARED: usize = 288;
pub const MAX_STATIC_SHARED: usize = 48 << 10;
/// The most shared variables that are told apart. Any more count as one.
pub const MAX_SHARED_VARIABLES: usize = (1 << (RANK_SHIFT - VARIABLE_SHIFT)) - 2;

const VARIABLE_SHIFT: u32 = 18;
const RANK_SHIFT: u32 = 27;

/// The three fields of a 32-bit address in shared memory.
#[derive(Clone, Copy)]
pub struct SharedAddress {
    /// Another block of the cluster, or `None` for the thread's own.
    pub rank: Option<usize>,
    /// Counted from 1, so that a null pointer belongs to no variable.
    pub variable: usize,
    /// Within the block's shared memory.
    pub offset: usize,
}

impl SharedAddress {
    #[inline(always)]
    pub fn decode(address: u32) -> Self {
        let address = address as usize;
        Self {
            rank: (address >> RANK_SHIFT).checked_sub(1),
            variable: (address % (1 << RANK_SHIFT)) >> VARIABLE_SHIFT,
            offset: address % (1 << VARIABLE_SHIFT),
        }
    }

    pub fn encode(self) -> u32 {
        (self.rank.map_or(0, |rank| rank + 1) << RANK_SHIFT
            | self.variable << VARIABLE_SHIFT
            | self.offset) as u32
    }
}

/// A thread's local addresses are cut into regions of this size. Region 0 is empty; then each
/// frame has one for its variables and one for its parameters.
pub const LOCAL_REGION: u64 = 1 << 20;
pub const FRAME_VARIABLES: u64 = LOCAL_REGION;
pub const FRAME_PARAMETERS: u64 = 2 * LOCAL_REGION;
pub const FRAME: u64 = 2 * LOCAL_REGION;
/// The most local memory that a thread can have, as on hardware.
pub const MAX_LOCAL: usize = 512 << 10;
pub const MAX_CALL_DEPTH: usize = 1024;
/// The bits of a local address from this one on may hold the number of its array.
pub const ARRAY_SHIFT: u32 = 32;

/// A local or generic address as a place in the stack, and the number of its array or 0.
pub fn split_local(address: u64) -> (u64, u64) {
    (address % (1 << ARRAY_SHIFT), (address & !LOCAL_WINDOW) >> ARRAY_SHIFT)
}
