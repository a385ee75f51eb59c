//! A kernel in the form in which it runs: linked with the functions that it calls, and cut into
//! basic blocks of typed instructions. It is plain data.

mod end;
mod matrix;
mod operation;
mod special;
mod texture;
mod touch;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::AtomicU64;

pub use end::{Barrier, Builtin, Call, Callee, Collective, End, Slot, Tally};
pub use matrix::{Factor, Held, MatrixOperation, Multiply, Start, Tile};
pub use operation::{
    Address, Arrival, Atomic, BulkCopy, Clock, Location, Mbarrier, Operation, TensorCopy,
};
use report::Place;
pub use special::{MULTIPROCESSORS, Special};
pub use texture::TexelAccess;
pub use touch::{Action, Agent, Idiom, Indexing, LoadUse, Reduction, Touch, WORD};

pub use crate::isa::Scope;
use crate::layout::SHARED_START;
use crate::ptx::{Space, Type};
use crate::registers::{Counts, Predicate, Register};

/// An index into [`Program::blocks`].
pub type Pc = u32;
/// An index into [`Program::places`]: one instruction.
pub type Site = u32;

pub struct Program {
    /// Ordered so that a block comes after all that lead to it, and a loop before what follows
    /// it. Running the lowest block first therefore brings diverged lanes together again.
    pub blocks: Vec<BasicBlock>,
    /// The kernel first.
    pub functions: Vec<Function>,
    pub places: Vec<Place>,
    pub registers: Counts,
    /// Registers that are filled before a thread starts.
    pub presets: Vec<(Register, Preset)>,
    /// The last is the dynamic shared memory, whose size the launch gives.
    pub shared: Vec<SharedVariable>,
    /// The start and the end in its frame of each local array, by the number that its addresses carry.
    pub local_arrays: BTreeMap<u64, [u32; 2]>,
    pub traits: Traits,
    /// The offsets in the kernel's arguments of all pointers that it may write through, unless it
    /// also gets such pointers from elsewhere.
    pub outputs: Option<Vec<usize>>,
    /// How many basic blocks the rehearsals of its launches have run.
    pub rehearsed: AtomicU64,
}

impl Program {
    pub fn static_shared_bytes(&self) -> usize {
        self.shared.last().map_or(0, |dynamic| dynamic.bytes.start - SHARED_START)
    }
}

/// What a program's instructions are capable of. Knowing what they are not saves work.
#[derive(Clone, Copy, Default)]
pub struct Traits {
    /// It has a load or an atomic with which a thread could wait for another.
    pub listens: bool,
    /// Its threads read what others write atomically, so what they learn depends on who comes first.
    pub meets_by_chance: bool,
    /// It has a write for which [`Touch::overwrites`] holds.
    pub overwrites: bool,
    /// It has a volatile load that may not overlap a write, unless its thread has seen that already.
    pub rereads: bool,
    /// It has an atomic update.
    pub updates: bool,
    /// It has a basic block for which [`BasicBlock::draws_ticket`] holds.
    pub draws_tickets: bool,
    /// It has a fence or the like, without which nothing orders two blocks.
    pub orders_blocks: bool,
    /// It calls a function or resizes a frame.
    pub uses_stack: bool,
    pub copies_asynchronously: bool,
    /// It has a bulk copy or a `wgmma`.
    pub uses_async_proxy: bool,
    /// It has a `wgmma`.
    pub starts_products: bool,
}

pub struct BasicBlock {
    pub steps: Vec<Step>,
    /// The lanes in which this holds take the `end`; the others go straight to `next`.
    pub guard: Predicate,
    pub end: End,
    pub next: Pc,
    /// Its PTX instructions.
    pub sites: Range<Site>,
    /// The registers that each step reads and writes.
    pub uses: Vec<Uses>,
    /// The registers that its `end` reads and writes.
    pub ending: Uses,
    /// Whether it has an access by which threads may tell each other something.
    pub synchronises: bool,
    /// Whether it counts atomically, and the count that a thread gets decides what it does next.
    pub draws_ticket: bool,
    /// Whether its `guard` is computed from what a load brings.
    pub tests_memory: bool,
    /// Whether it has an instruction for tensor cores, for which lanes wait until all have come.
    pub needs_whole_warp: bool,
}

impl BasicBlock {
    /// The instruction that ends it.
    pub fn last_site(&self) -> Site {
        self.sites.end.saturating_sub(1)
    }

    /// The barrier that ends it, if one does.
    #[inline]
    pub fn barrier(&self) -> Option<&Barrier> {
        if let End::Barrier(barrier) = &self.end { Some(barrier) } else { None }
    }

    pub fn successors(&self) -> Vec<Pc> {
        let falls_through = self.guard != Predicate::ALWAYS
            || matches!(self.end, End::Call(_) | End::Barrier(_) | End::Collective(_));
        let targets = match &self.end {
            End::Jump(target) => std::slice::from_ref(target),
            End::Switch(_, targets) => targets,
            _ => &[],
        };
        targets.iter().copied().chain(falls_through.then_some(self.next)).collect()
    }
}

/// An instruction that does not end its basic block. Only lanes in which its `guard` holds run it.
pub struct Step {
    pub guard: Predicate,
    pub operation: Operation,
}

/// How values pass through one instruction.
#[derive(Default)]
pub struct Uses {
    pub site: Site,
    /// Each register that it reads, and the type as which it does.
    pub reads: Vec<(Register, Type)>,
    pub writes: Vec<Register>,
    /// Those of its registers whose values nothing reads after it.
    pub last_uses: Vec<Register>,
    pub effect: Effect,
    /// See [`BasicBlock::synchronises`].
    pub synchronises: bool,
    /// See [`BasicBlock::draws_ticket`].
    pub draws_ticket: bool,
}

/// What an instruction does with the values that it reads.
#[derive(Clone, Copy, Default)]
pub enum Effect {
    /// It has effects besides its results, so it must run just once.
    #[default]
    Opaque,
    /// It only rearranges, masks or picks their bits.
    Moves,
    /// It multiplies them, so a zero can make the other irrelevant.
    Scales,
    /// It computes its results from them in some other way.
    Computes,
    Loads(Transfer),
    /// The last of them are the elements that it stores.
    Stores(Transfer),
    /// They end up in memory that other threads can see.
    Publishes,
    /// It takes them from all lanes, and follows their undefined bits itself.
    Mingles,
}

/// Where a load or a store goes.
#[derive(Clone, Copy)]
pub struct Transfer {
    pub address: Address,
    pub space: Option<Space>,
    pub elements: usize,
    /// The bytes of an element, or eight if they are more.
    pub len: usize,
    /// Whether it stores one of a structure's fields, which need not all be set.
    pub is_field: bool,
}

pub struct Function {
    /// What a pointer to it holds.
    pub address: u64,
    pub entry: Pc,
    /// Whether it is the toolkit's and the kernel is not. Findings in it name its caller.
    pub is_foreign: bool,
    pub parameters: Vec<Slot>,
    /// Whether a call may pass fewer bytes for the last parameter, or none.
    pub is_variadic: bool,
    pub results: Vec<Slot>,
    pub local_bytes: usize,
    /// For its own parameters and those of the calls that it makes.
    pub parameter_bytes: usize,
    /// The registers that a recursive call must save.
    pub registers: Vec<Register>,
    /// The registers that it may read before it has written them.
    pub unset: Vec<Register>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Preset {
    Constant(u64),
    Special(Special),
    /// Some bytes of the kernel's arguments.
    Argument {
        offset: usize,
        len: usize,
    },
}

pub struct SharedVariable {
    pub name: String,
    /// Its place in the block's shared memory.
    pub bytes: Range<usize>,
}
