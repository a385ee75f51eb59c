//! The instructions that end a basic block.

use std::ops::Range;

use super::{Pc, Site};
use crate::isa::{CollectiveOp, TallyOp};
use crate::registers::{Predicate, Register};

/// An instruction at which lanes may part, or wait for others.
pub enum End {
    Jump(Pc),
    Switch(Register, Vec<Pc>),
    Call(Box<Call>),
    Return,
    Exit,
    Barrier(Box<Barrier>),
    Collective(Box<Collective>),
}

pub struct Call {
    pub callee: Callee,
    pub arguments: Vec<Slot>,
    pub results: Vec<Slot>,
}

pub enum Callee {
    /// An index into [`Program::functions`](super::Program::functions).
    Function(usize),
    Pointer(Register),
    Builtin(Builtin),
}

/// Where an argument or a result is.
#[derive(Clone)]
pub enum Slot {
    Register(Register),
    /// Bytes among the parameters of a frame.
    Bytes(Range<usize>),
}

/// A function that the driver supplies to device code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Builtin {
    /// `printf`
    Printf,
    /// `malloc`
    Malloc,
    /// `malloc` with an alignment
    AlignedMalloc,
    /// `free`
    Free,
    /// What a failed `assert` calls
    AssertFail,
}

impl Builtin {
    pub(crate) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "vprintf" => Self::Printf,
            "malloc" => Self::Malloc,
            "__cuda_syscall_aligned_malloc" => Self::AlignedMalloc,
            "free" => Self::Free,
            "__assertfail" => Self::AssertFail,
            _ => return None,
        })
    }

    pub(crate) fn arity(self) -> usize {
        match self {
            Self::Malloc | Self::Free => 1,
            Self::Printf | Self::AlignedMalloc => 2,
            Self::AssertFail => 5,
        }
    }
}

pub enum Barrier {
    Block {
        id: Register,
        /// How many threads take part, if not all.
        threads: Option<Register>,
        /// `bar.arrive` does not.
        waits: bool,
        /// Whether all threads promise to reach this very instruction.
        is_aligned: bool,
        tally: Option<Tally>,
    },
    /// `barrier.cluster.wait`
    Cluster,
    /// `wgmma.wait_group`, since a product is complete only when all four of its warps are.
    Warpgroup,
}

/// The vote of a `bar.red`.
pub struct Tally {
    pub operator: TallyOp,
    pub vote: Predicate,
    pub result: Register,
}

/// What the lanes of a warp do together.
pub struct Collective {
    pub operator: CollectiveOp,
    pub site: Site,
    pub members: Register,
    /// If not, the members are whichever lanes come together.
    pub has_mask: bool,
    /// What each lane contributes; then, for a shuffle, which lane it asks for and the bounds.
    pub sources: [Register; 3],
    pub result: Register,
    pub flag: Predicate,
}

impl Collective {
    /// Whether lanes pass values to one another, as they do in a reduction too.
    pub fn is_shuffle(&self) -> bool {
        matches!(self.operator, CollectiveOp::Shuffle(_) | CollectiveOp::Reduce(_))
    }

    /// Whether lanes learn which of them agree, as they do in a match too.
    pub fn is_vote(&self) -> bool {
        !self.is_shuffle() && !matches!(self.operator, CollectiveOp::Sync | CollectiveOp::Elect)
    }
}
