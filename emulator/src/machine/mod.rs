//! The emulated processor: loads modules and runs their kernels.
//!
//! [`link`] turns each kernel's syntax tree into a [`Program`], asking [`isa`] for the meaning of
//! each instruction. [`run`] executes programs and tells [`observe`] what happens.

mod geometry;
mod isa;
mod layout;
mod link;
mod module;
mod observe;
mod program;
mod registers;
mod run;
mod special;
#[cfg(test)]
mod tests;
mod variables;

use std::ops::Range;
use std::sync::Arc;

pub use geometry::volume;
pub use isa::Builtin;
pub use module::Module;
use program::{Callee, End, Program};
use variables::Variables;

use crate::report::Finding;

/// The multiprocessors that a device claims to have, and what each holds at once.
pub const MULTIPROCESSORS: u32 = 16;
pub const THREADS_PER_MULTIPROCESSOR: u32 = 2048;
pub const BLOCKS_PER_MULTIPROCESSOR: u32 = 32;

/// An entry point.
pub struct Kernel {
    pub name: String,
    /// Where each parameter lies in [`Launch::arguments`].
    pub parameters: Vec<Range<usize>>,
    pub static_shared_bytes: usize,
    pub local_bytes: usize,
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
    program: Program,
    /// The program holds their addresses.
    _variables: Arc<Variables>,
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
    pub kernel: Arc<Kernel>,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub cluster: Option<[u32; 3]>,
    pub dynamic_shared_bytes: usize,
    pub arguments: Vec<u8>,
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

/// What ends a kernel early and leaves its context unusable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    IllegalAddress,
    MisalignedAddress,
    IllegalInstruction,
    InvalidPc,
    StackOverflow,
    Assert,
    Trap,
    /// A deadlock, an endless loop, or the time limit.
    Timeout,
}

/// What came of a launch.
#[derive(Default)]
pub struct Outcome {
    pub fault: Option<Fault>,
    pub findings: Vec<Finding>,
    /// The launch's record for the report, if counters are on.
    pub record: Option<serde_json::Map<String, serde_json::Value>>,
}
