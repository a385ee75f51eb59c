//! Every instruction that the emulator knows, apart from its operands.

use super::words::Words;
use super::{Access, Arithmetic, AtomicOp, BarrierOp, BulkCopy, Collective, MbarrierOp};
use super::{MatrixOp, Operator, Sample, Scope, SurfaceAccess, TensorCopy};
use super::{access, asynchronous, collective, texture};
use crate::ptx::{Operand, Space, Type};

/// An instruction's name and modifiers.
#[derive(Clone, Debug, PartialEq)]
pub enum Opcode {
    /// Any instruction that only computes one thread's results from its sources.
    Arithmetic(Arithmetic),
    /// `mov`, of one value or of a vector with `count` elements.
    Move { ty: Type, count: usize },

    /// `cvta`, which makes an address in `space` generic or, with `.to`, the reverse.
    ConvertAddress { space: Space, ty: Type, to_generic: bool },
    /// `isspacep`
    IsInSpace { space: Space, whole_cluster: bool },
    /// `istypep`
    IsHandle,
    /// `mapa`
    MapToRank(Type),
    /// `getctarank`
    RankOf,
    /// `alloca`
    StackAllocate(Type),
    /// `stacksave`
    StackSave(Type),
    /// `stackrestore`
    StackRestore(Type),

    /// `ld` and `ldu`
    Load(Access),
    /// `st`
    Store(Access),
    /// `atom`, and `red`, which has no result.
    Atomic { access: Access, operator: AtomicOp, has_result: bool },
    /// `fence` and `membar`. `fence.proxy.async` also `shows_writes` to bulk copies and `wgmma`.
    Fence { scope: Scope, shows_writes: bool },
    /// `tex` and `tld4`
    Sample(Sample),
    /// `suld` and `sust`
    Surface(SurfaceAccess),

    /// `cp.async`. With `.cg` it copies only 16 bytes at a time.
    StartCopy { is_16_bytes: bool, has_policy: bool },
    /// `cp.async.commit_group`
    CommitCopies,
    /// `cp.async.wait_group`
    WaitForGroups,
    /// `cp.async.wait_all`
    WaitForCopies,
    /// `cp.async.mbarrier.arrive`. With `.noinc` the arrival `counts`.
    ArriveAfterCopies { space: Option<Space>, counts: bool },
    /// `cp.async.bulk` and `cp.reduce.async.bulk`
    BulkCopy(BulkCopy),
    /// The same with `.tensor`
    TensorCopy(TensorCopy),
    /// `cp.async.bulk.commit_group`
    CommitBulkCopies,
    /// `cp.async.bulk.wait_group`
    WaitForBulkCopies,
    /// `mbarrier`
    Mbarrier(MbarrierOp, Option<Space>),
    /// `mbarrier.pending_count`
    PendingCount,

    /// `bra`
    Branch,
    /// `brx.idx`
    BranchTable,
    /// `call`
    Call,
    /// `ret`
    Return,
    /// `exit`
    Exit,
    /// `trap` and `brkpt`
    Trap,
    /// `nanosleep`
    Sleep,
    /// `bar` and `barrier`. If it `is_aligned`, all threads promise to reach this very instruction.
    Barrier { operator: BarrierOp, is_aligned: bool },
    /// `barrier.cluster.arrive`
    ClusterArrive,
    /// `barrier.cluster.wait`
    ClusterWait,
    /// What the lanes of a warp do together.
    Collective(Collective),
    /// `activemask`
    ActiveMask,
    /// What they do on tensor cores.
    Matrix(MatrixOp),

    /// One that only matters to the speed of hardware, such as `prefetch`.
    Hint,
    /// One with a name or a modifier that the emulator does not know.
    Unsupported,
}

impl Opcode {
    /// The `operands` matter only to video instructions, which have modifiers on those too, and to
    /// textures, whose forms differ in them.
    pub fn decode(text: &str, operands: &[Operand]) -> Self {
        let (name, mut words) = Words::split(text);
        match name {
            "createpolicy" | "prefetch" | "prefetchu" | "applypriority" | "discard"
            | "griddepcontrol" | "setmaxnreg" | "pmevent" => Self::Hint,
            _ => Self::take(name, &mut words, operands)
                .filter(|_| words.is_empty())
                .unwrap_or(Self::Unsupported),
        }
    }

    fn take(name: &str, words: &mut Words, operands: &[Operand]) -> Option<Self> {
        if matches!(name, "bra" | "brx" | "call" | "ret") {
            words.take("uni"); // It promises that lanes agree, which saves nothing here.
        }
        if matches!(name, "mapa" | "getctarank") {
            words.take("shared::cluster");
        }
        Some(match name {
            "mov" => Self::Move {
                ty: words.take_plain_type()?,
                count: words.take_from(&[("v2", 2), ("v4", 4)]).unwrap_or(1),
            },
            "cvta" => Self::ConvertAddress {
                space: words.take_space()?,
                ty: words.take_type()?,
                to_generic: !words.take("to"),
            },
            "isspacep" if words.take("shared::cluster") => {
                Self::IsInSpace { space: Space::Shared, whole_cluster: true }
            }
            "isspacep" => Self::IsInSpace { space: words.take_space()?, whole_cluster: false },
            "istypep" => {
                words.take_any(&["texref", "samplerref", "surfref"]).and(Some(Self::IsHandle))?
            }
            "mapa" => Self::MapToRank(words.take_type()?),
            "getctarank" => words.take_type().and(Some(Self::RankOf))?,
            "alloca" => Self::StackAllocate(words.take_type()?),
            "stacksave" => Self::StackSave(words.take_type()?),
            "stackrestore" => Self::StackRestore(words.take_type()?),
            "ld" | "ldu" => Self::Load(access::load(words)?),
            "st" => Self::Store(access::store(words)?),
            "atom" | "red" => {
                let (access, operator) = access::atomic(words)?;
                Self::Atomic { access, operator, has_result: name == "atom" }
            }
            "fence" | "membar" => Self::Fence {
                shows_writes: words.has_any(&["async", "async::generic"]),
                scope: access::fence(words),
            },
            "tex" | "tld4" => texture::sample(name, words, operands)?,
            "suld" | "sust" => texture::surface(name, words)?,
            "cp" => asynchronous::copy(words)?,
            "mbarrier" => asynchronous::mbarrier(words)?,
            "bra" => Self::Branch,
            "brx" if words.take("idx") => Self::BranchTable,
            "call" => Self::Call,
            "ret" => Self::Return,
            "exit" => Self::Exit,
            "trap" | "brkpt" => Self::Trap,
            "nanosleep" if words.take("u32") => Self::Sleep,
            "bar" | "barrier" => collective::barrier(name, words)?,
            "shfl" | "vote" | "match" | "redux" | "elect" => {
                Self::Collective(Collective::take(name, words)?)
            }
            "activemask" if words.take("b32") => Self::ActiveMask,
            "mma" | "wmma" | "wgmma" | "ldmatrix" | "stmatrix" | "movmatrix" => {
                Self::Matrix(MatrixOp::take(name, words)?)
            }
            _ => Self::Arithmetic(Arithmetic::take(name, words, operands)?),
        })
    }

    /// Whether lanes may part or wait at it, so that it ends a basic block.
    pub fn ends_block(&self) -> bool {
        self.jumps()
            || *self == Self::Matrix(MatrixOp::Wait)
            || matches!(
                self,
                Self::Call | Self::Barrier { .. } | Self::ClusterWait | Self::Collective(_)
            )
    }

    /// Whether the lanes that run it go on somewhere other than at the next instruction.
    pub fn jumps(&self) -> bool {
        matches!(self, Self::Branch | Self::BranchTable | Self::Return | Self::Exit)
    }

    /// What it computes, if it is arithmetic.
    pub fn operator(&self) -> Option<&Operator> {
        if let Self::Arithmetic(arithmetic) = self { Some(&arithmetic.operator) } else { None }
    }

    /// How it reaches memory, if it is a load, a store or an atomic.
    pub fn access(&self) -> Option<&Access> {
        match self {
            Self::Load(access) | Self::Store(access) | Self::Atomic { access, .. } => Some(access),
            _ => None,
        }
    }

    /// How it reaches memory, if it is a store or an atomic.
    pub fn write(&self) -> Option<&Access> {
        self.access().filter(|_| !matches!(self, Self::Load(_)))
    }

    /// Whether its result comes from memory.
    pub fn loads(&self) -> bool {
        matches!(self, Self::Load(_) | Self::Atomic { has_result: true, .. })
    }

    /// What it does to memory, if it is an atomic.
    pub fn atomic(&self) -> Option<AtomicOp> {
        if let Self::Atomic { operator, .. } = self { Some(*operator) } else { None }
    }
}
