//! What an instruction does to memory, as far as the linker can tell.

use report::count_bytes;

use super::Site;
use crate::isa::Scope;
use crate::layout::{ARGUMENT_WINDOW, space_of};
use crate::ptx::{Space, Type};
use crate::tensor_map::Swizzle;

/// Padding shares an aligned word of this many bytes with a field.
pub const WORD: usize = 8;

/// What one instruction does to memory.
#[derive(Clone, Copy)]
pub struct Touch {
    pub site: Site,
    /// `None` for generic addresses.
    pub space: Option<Space>,
    /// The bytes that each lane moves. A power of two, to which addresses must be aligned.
    pub size: usize,
    pub action: Action,
    pub agent: Agent,
    /// For a bulk copy, the lane that started it. It takes a warp's worth of pieces at a time.
    pub owner: Option<u8>,
    /// The swizzle of the tensor map or the descriptor that it goes by.
    pub swizzle: Option<Swizzle>,
    /// For an atomic or volatile access: the threads with which it may overlap.
    pub scope: Option<Scope>,
    /// Whether the thread learns what those who wrote the value had released.
    pub acquires: bool,
    /// Whether it needs no fence after it for that.
    pub needs_no_fence: bool,
    /// Whether it is a volatile store, or stands for one. It may overlap reads, but its thread must
    /// have seen the writes before it.
    pub overwrites: bool,
    pub is_volatile: bool,
    pub idiom: Idiom,
    pub indexing: Indexing,
    /// Whether an atomic's thread may learn from the old value that it is the last.
    pub concludes: bool,
    /// For an atomic that leaves the same value in any order with others of its kind: that kind.
    pub reduction: Option<Reduction>,
    /// Whether it is an mbarrier, whose waiters learn only of phases that are complete. An update
    /// counts as a change only if it completes one.
    pub has_phases: bool,
    /// How many elements each lane moves, and what becomes of each that is read.
    pub elements: u8,
    pub load_uses: [LoadUse; 8],
    /// Whether the compiler may have fetched them before it knew that they are wanted.
    pub is_speculative: bool,
    /// In local memory: the start and the end in its frame of the array that it means, if known.
    pub array: Option<[u32; 2]>,
}

impl Touch {
    pub fn plain(site: Site, space: Option<Space>, size: usize, action: Action) -> Self {
        Self {
            site,
            space,
            size,
            action,
            agent: Agent::Thread,
            owner: None,
            swizzle: None,
            scope: None,
            acquires: false,
            needs_no_fence: false,
            overwrites: false,
            is_volatile: false,
            idiom: Idiom::Other,
            indexing: Indexing::Otherwise,
            concludes: false,
            reduction: None,
            has_phases: false,
            elements: 1,
            load_uses: [LoadUse::Forwarded; 8],
            is_speculative: false,
            array: None,
        }
    }

    /// The lane that answers for the address in the place of `lane`.
    pub fn lane_for(&self, lane: usize) -> usize {
        self.owner.map_or(lane, usize::from)
    }

    /// Whether it is a load that is neither atomic nor a look at a flag.
    #[inline(always)]
    pub fn is_plain_read(&self) -> bool {
        self.action == Action::Load
            && self.scope.is_none()
            && self.idiom != Idiom::Peek
            && !self.acquires
    }

    /// The state space in which this access finds `address`.
    #[inline(always)]
    pub fn space_at(&self, address: u64) -> Space {
        Space::at(self.space, address)
    }
}

impl Space {
    /// Where an instruction that `names` a state space, or none, finds `address`.
    #[inline(always)]
    pub(crate) fn at(names: Option<Self>, address: u64) -> Self {
        match names {
            None => space_of(address),
            Some(Self::Param) if address < ARGUMENT_WINDOW => Self::Local,
            Some(space) => space,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Load,
    Store,
    /// A read and a write in one.
    Update,
    /// `cp.async` claims its destination. The bytes arrive with [`Action::Deliver`].
    Claim,
    Deliver,
    /// They arrive for those who wait at an mbarrier.
    Post,
}

impl Action {
    pub fn writes(self) -> bool {
        self != Self::Load
    }

    pub fn reads(self) -> bool {
        matches!(self, Self::Load | Self::Update)
    }

    /// "read", "write" or "atomic update"
    pub fn noun(self) -> &'static str {
        match self {
            Self::Load => "read",
            Self::Update => "atomic update",
            Self::Store | Self::Claim | Self::Deliver | Self::Post => "write",
        }
    }

    /// "reads 4 bytes"
    pub fn phrase(self, size: usize) -> String {
        let verb = match self {
            Self::Load => "reads",
            Self::Update => "updates",
            Self::Store | Self::Claim | Self::Deliver | Self::Post => "writes",
        };
        format!("{verb} {}", count_bytes(size))
    }
}

/// What makes an access.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Agent {
    Thread,
    /// A bulk copy that the thread has started. It reaches memory by a path of its own.
    AsyncProxy,
    /// A bulk copy or a `wgmma` starts a read, which may go on until the thread waits for it.
    AsyncReadStart,
    /// The thread waits, and so that read ends.
    AsyncReadEnd,
    /// A warp's `wgmma` reads the factor that its warpgroup shares. The first warp starts and ends
    /// that read for all four.
    AsyncReadJoin,
}

/// An operation on integers that is commutative and associative.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reduction {
    /// Signed and unsigned sums have the same bits.
    Add {
        bits: u32,
    },
    Min(Type),
    Max(Type),
    And,
    Or,
    Xor,
}

/// What becomes of a value that is read from memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LoadUse {
    Dropped,
    /// It goes back to memory without passing through a register.
    Forwarded,
    /// It goes back to memory as it is.
    Copied,
    /// The same, as a piece of something larger: it may be a structure's padding.
    CopiedInPieces,
    /// It goes back to the same place with some bits replaced, as when a bit-field is set.
    Merged,
    Used,
}

/// What an access is part of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Idiom {
    Other,
    /// The load or the store of `*p += x`.
    Update,
    /// The load or the write of `if (x > *p) *p = x`.
    TestThenSet,
    /// Such a write in a function that waits on a flag, so the test may be that wait.
    WaitThenSet,
    /// Such a write, where the thread also does the work of a winner: `if (!*p) { *p = 1; ... }`.
    Claim,
    /// The load of `if (x > *p) atomicMax(p, x)`, where the atomic makes the test again.
    Peek,
    /// The load that gives a loop around `atomicCAS` its first guess, or another that a loop verifies.
    Guess,
    /// The load that gives `atomicCAS` a guess, with no loop to try again.
    LoneGuess,
    /// A volatile load that nothing waits on, and that goes into a volatile store elsewhere.
    Operand,
    /// A store in the toolkit's own code, which has threads write equal values on purpose.
    Foreign,
    /// Part of cooperative groups, which count on the lanes of a warp keeping together.
    Groups,
}

/// How an access picks its element.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Indexing {
    /// By a value from memory, as a histogram does.
    ByData,
    /// By `blockIdx` and `threadIdx`, so each thread is meant to have its own.
    ByGlobalIndex,
    Otherwise,
}
