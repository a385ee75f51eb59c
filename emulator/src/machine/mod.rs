//! The emulated processor: loads modules and runs their kernels.

use std::ops::Range;
use std::sync::Arc;

use crate::memory::{Allocation, Footprint, Memory};
use crate::ptx;
use crate::report::Finding;
use crate::settings::Settings;

/// The multiprocessors that a device claims to have.
pub const MULTIPROCESSORS: u32 = 16;

/// A loaded module. Its variables are freed when it and all its kernels are dropped.
pub struct Module;

impl Module {
    pub fn load(_text: &str, _memory: &Arc<Memory>, _device: usize) -> ptx::Result<Self> {
        Err(ptx::Error::new(1, "no instruction is implemented"))
    }

    pub fn kernels(&self) -> &[Arc<Kernel>] {
        &[]
    }

    pub fn variable(&self, _name: &str) -> Option<&Arc<Allocation>> {
        None
    }
}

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
    /// From `.explicitcluster`.
    pub needs_cluster: bool,
    /// From `.target`: 75 for `sm_75`.
    pub target: u32,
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
    /// A deadlock, or the time limit.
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

impl Launch {
    /// Runs the whole grid. Given a `footprint`, it adds the global memory that it touches.
    pub fn run(
        &self,
        _memory: &Memory,
        _settings: &Settings,
        _footprint: Option<&mut Footprint>,
    ) -> Outcome {
        Outcome { fault: Some(Fault::IllegalInstruction), ..Outcome::default() }
    }
}
