//! Kernels, their launches, and what comes of those.

use std::any::Any;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use report::{Finding, record};

use crate::geometry::{coordinates, flatten};
use crate::link::Variables;
use crate::program::{Builtin, Callee, End, Program};

/// The threads that a multiprocessor holds at once.
pub const THREADS_PER_MULTIPROCESSOR: u32 = 2048;
/// The blocks that it holds at once.
pub const BLOCKS_PER_MULTIPROCESSOR: u32 = 32;

/// An entry point.
pub struct Kernel {
    /// Its symbol in the PTX.
    pub name: String,
    /// Where each parameter lies in [`Launch::arguments`].
    pub parameters: Vec<Range<usize>>,
    /// The size of its `__shared__` variables.
    pub static_shared_bytes: usize,
    /// The size of each thread's local variables.
    pub local_bytes: usize,
    /// The size of its module's `__constant__` variables.
    pub constant_bytes: usize,
    /// From `.maxntid`.
    pub max_threads: Option<u32>,
    /// From `.reqntid`.
    pub required_block: Option<[u32; 3]>,
    /// From `.reqnctapercluster`.
    pub required_cluster: Option<[u32; 3]>,
    /// From `.maxclusterrank`.
    pub max_cluster_blocks: Option<u32>,
    /// From `.explicitcluster`.
    pub needs_cluster: bool,
    /// From `.target`: 75 for `sm_75`.
    pub target: u32,
    pub(crate) program: Program,
    /// What the executor has made of the program, from the first launch on. Only it knows the type.
    pub(crate) code: OnceLock<Box<dyn Any + Send + Sync>>,
    /// The program holds their addresses.
    pub(crate) _variables: Arc<Variables>,
}

impl Kernel {
    /// Whether it has a call of one of these.
    pub fn calls(&self, builtins: &[Builtin]) -> bool {
        self.program.blocks.iter().any(|block| {
            let End::Call(call) = &block.end else { return false };
            matches!(&call.callee, Callee::Builtin(builtin) if builtins.contains(builtin))
        })
    }
}

/// One call of a kernel, whose shape the caller has validated.
#[derive(Clone)]
pub struct Launch {
    /// What runs.
    pub kernel: Arc<Kernel>,
    /// The blocks along each axis.
    pub grid: [u32; 3],
    /// The threads of a block along each axis.
    pub block: [u32; 3],
    /// The blocks of a cluster along each axis.
    pub cluster: Option<[u32; 3]>,
    /// The size of each block's `extern __shared__` array.
    pub dynamic_shared_bytes: usize,
    /// The bytes of all the arguments.
    pub arguments: Vec<u8>,
    /// Whether all blocks must be able to run at once.
    pub cooperative: bool,
    /// The size of the heap that `malloc` draws on.
    pub heap_bytes: usize,
    /// The size of the buffer that `printf` writes to.
    pub printf_bytes: usize,
    /// The device that runs it.
    pub device: usize,
    /// One bit for each other device whose memory it may reach.
    pub peers: u32,
}

impl Launch {
    /// A plain launch on device 0, with a driver's usual limits.
    pub fn new(kernel: Arc<Kernel>, grid: [u32; 3], block: [u32; 3], arguments: Vec<u8>) -> Self {
        Self {
            kernel,
            grid,
            block,
            cluster: None,
            dynamic_shared_bytes: 0,
            arguments,
            cooperative: false,
            heap_bytes: 8 << 20,
            printf_bytes: 1 << 20,
            device: 0,
            peers: 0,
        }
    }

    /// The blocks of a cluster along each axis. Without clusters, each block is its own.
    pub(crate) fn cluster_shape(&self) -> [u32; 3] {
        self.cluster.unwrap_or([1; 3])
    }

    /// The clusters of the grid along each axis.
    pub(crate) fn clusters(&self) -> [u32; 3] {
        [0, 1, 2].map(|axis| self.grid[axis] / self.cluster_shape()[axis])
    }

    /// "block 3", or "block (3, 1)" in a grid of two dimensions.
    pub(crate) fn name_block(&self, block: u64) -> String {
        format!("block {}", coordinates(block, self.grid))
    }

    /// "thread 5 of block 3"
    pub(crate) fn name_thread(&self, block: u64, thread: usize) -> String {
        format!("thread {} of {}", coordinates(thread as u64, self.block), self.name_block(block))
    }

    /// The block and the thread that [`Self::name_thread`] has named at the start of `text`.
    pub(crate) fn thread_named_in(&self, text: &str) -> Option<(u64, usize)> {
        let (thread, rest) = text.strip_prefix("thread ")?.split_once(" of block ")?;
        let end = if rest.starts_with('(') { ')' } else { ' ' };
        let point = |text: &str| {
            let mut point = [0; 3];
            for (part, digits) in point.iter_mut().zip(text.split(", ")) {
                *part =
                    digits.trim_matches(|letter: char| !letter.is_ascii_digit()).parse().ok()?;
            }
            Some(point)
        };
        let block = flatten(point(rest.split(end).next()?)?, self.grid);
        Some((block, flatten(point(thread)?, self.block) as usize))
    }
}

/// What ends a kernel early and leaves its context unusable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// An access outside all memory that the thread may use.
    IllegalAddress,
    /// An access at an address that is no multiple of its size.
    MisalignedAddress,
    /// An instruction with operands that it cannot take.
    IllegalInstruction,
    /// A jump or a call to nowhere.
    InvalidPc,
    /// Too many calls, or too much local memory.
    StackOverflow,
    /// A failed `assert`.
    Assert,
    /// A `trap` instruction.
    Trap,
    /// A deadlock, an endless loop, or the time limit.
    Timeout,
}

/// What came of a launch.
#[derive(Default)]
pub struct Outcome {
    /// What ended it early, if anything did.
    pub fault: Option<Fault>,
    /// The mistakes and warnings, with causes first.
    pub findings: Vec<Finding>,
    /// The launch's record for the report, if counters are on. The caller knows its stream.
    pub record: Option<record::Launch>,
    /// Its trace, if the [`Host`](crate::Host) asked for one.
    pub trace: Option<report::trace::Trace>,
}
