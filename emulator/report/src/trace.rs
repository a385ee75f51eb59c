//! A trace: what the warps of a few blocks did in one launch, step by step.

mod choice;
mod element;
mod fragment;
mod json;
mod shorten;

use std::sync::Arc;

pub use choice::{Choice, LABEL, VARIABLE};
pub use element::Element;
pub use fragment::Fragment;

/// The record of one launch.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    /// The kernel's name.
    pub kernel: String,
    /// Its number among that kernel's launches, from 1.
    pub launch: u64,
    /// Its [`Operation::id`](crate::record::Operation::id).
    pub operation: u64,
    /// The blocks along each axis.
    pub grid: [u32; 3],
    /// The threads of a block along each axis.
    pub block: [u32; 3],
    /// The name and the value of each argument that is a number.
    pub arguments: Vec<(String, String)>,
    /// The name of each file that a step or a finding names, and its text if that was found.
    pub sources: Vec<(Arc<str>, String)>,
    /// The memory that the steps use.
    pub buffers: Vec<Buffer>,
    /// The blocks that were chosen or that a finding names, in the grid's order.
    pub blocks: Vec<Block>,
    /// What the checks found in this launch.
    pub findings: Vec<Finding>,
    /// A sentence on each thing that the record lacks.
    pub left_out: Vec<String>,
}

/// A buffer or an array.
#[derive(Clone, Debug, PartialEq)]
pub struct Buffer {
    /// The kernel's parameter that points to it, or its variable: `input`, `tile`.
    pub name: String,
    /// Where it lives.
    pub space: Space,
    /// Its length.
    pub bytes: u64,
    /// The address of its first byte, from which sectors and banks follow.
    pub address: u64,
    /// The offset that the parameter points to, which is 0 unless the kernel got a part of it.
    pub origin: u64,
    /// What it seems to hold.
    pub element: Element,
}

/// A kind of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    /// What all threads can reach.
    Global,
    /// What a block has to itself.
    Shared,
    /// A `__constant__` variable.
    Constant,
}

/// One block's part of a trace.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    /// Its `blockIdx`.
    pub index: [u32; 3],
    /// What its warps did, in the order run.
    pub steps: Vec<Step>,
}

/// One thing that some lanes of a warp did together.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// The warp's number in the block.
    pub warp: u32,
    /// The source file, or `PTX` for a module without line information.
    pub file: Arc<str>,
    /// The line in it. A step inside the toolkit's headers, or a wrapper of assembly, has the line of its caller.
    pub line: u32,
    /// One bit for each active lane.
    pub lanes: u32,
    /// What they did.
    pub action: Action,
}

/// What a step does. Lists have an entry for each active lane, the lowest first.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// The lanes come to a line. What else they do there follows as further steps.
    ///
    /// A compiler interleaves the instructions of neighbouring lines. So until the warp loops, a
    /// line is told again only where a branch or the end of a branch's arm is on it.
    Run,
    /// They make one request to memory.
    Access {
        /// An index into [`Trace::buffers`].
        buffer: usize,
        /// What they do there.
        kind: Kind,
        /// The bytes that each lane moves.
        size: u32,
        /// Where in the buffer, in bytes.
        offsets: Vec<u64>,
        /// The bits that are there afterwards. See [`Element::text`].
        values: Vec<u128>,
        /// The sectors of global memory or the wavefronts of shared memory that the counters
        /// charge for it. It is 0 for what they do not count.
        cost: u32,
        /// The fewest that could have served it.
        ideal: u32,
        /// Whether a bulk copy or a `wgmma` makes it for them. The lists then have an entry for each
        /// piece that it moves, and the lanes go with those in turn.
        is_bulk: bool,
    },
    /// They run an instruction for tensor cores.
    Matrix {
        /// Such as `mma` or `ldmatrix`.
        instruction: String,
        /// Those of its matrices that are in registers.
        fragments: Vec<Fragment>,
    },
    /// Each lane gets a value from a lane.
    Shuffle {
        /// The lane that it reads.
        sources: Vec<u8>,
        /// What it gets.
        values: Vec<u128>,
        /// What it offers.
        offered: Vec<u128>,
        /// What those bits seem to be.
        element: Element,
    },
    /// A vote, a match or a reduction of the warp.
    Vote {
        /// What each lane puts in.
        offered: Vec<u128>,
        /// What it gets.
        values: Vec<u128>,
    },
    /// `__syncwarp()`
    SyncWarp,
    /// They arrive at a barrier, or are let go from it.
    Barrier {
        /// Which of the two.
        released: bool,
    },
    /// Their threads end.
    Exit,
    /// One of them stops the kernel.
    Fault,
    /// Steps of this warp are left out here.
    Gap,
}

/// What an access does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A load.
    Read,
    /// A store, or the arrival of an asynchronous copy.
    Write,
    /// An atomic update.
    Atomic,
    /// The start of an asynchronous copy to there. The values are still the old ones.
    Copy,
}

/// A [`Finding`](crate::Finding), tied to the steps that it is about.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// Whether it is commonly harmless.
    pub is_warning: bool,
    /// What happened.
    pub title: String,
    /// The lines that it quotes.
    pub sides: Vec<Side>,
    /// What else there is to know.
    pub notes: Vec<String>,
    /// The usual cure.
    pub help: Option<String>,
}

/// One line that a finding quotes.
#[derive(Clone, Debug, PartialEq)]
pub struct Side {
    /// The source file.
    pub file: Arc<str>,
    /// The line in it.
    pub line: u32,
    /// What happened there.
    pub text: String,
    /// Where the trace shows that, if it does.
    pub moment: Option<Moment>,
}

/// One thread at one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    /// An index into [`Trace::blocks`].
    pub block: usize,
    /// An index into that block's steps.
    pub step: usize,
    /// The thread's number in the block, with x running fastest.
    pub thread: u32,
}

impl Trace {
    /// Whether it shows a finding or a fault.
    pub fn went_wrong(&self) -> bool {
        let mut steps = self.blocks.iter().flat_map(|block| &block.steps);
        !self.findings.is_empty() || steps.any(|step| step.action == Action::Fault)
    }
}

impl Step {
    /// The numbers of the active lanes, in the order of the lists of an [`Action`].
    pub fn active(&self) -> impl Iterator<Item = u32> + Clone + use<> {
        let lanes = self.lanes;
        (0..32).filter(move |lane| lanes >> lane & 1 == 1)
    }
}
