//! Runs a launch.
//!
//! Host threads ([`worker`]) take clusters of blocks from the grid. A cluster gives each of its
//! warps a turn, and a warp runs those of its lanes that are at the same instruction together.

mod access;
mod barrier;
mod call;
mod cells;
mod cluster;
mod output;
mod patience;
mod rehearsal;
mod schedule;
mod scratch;
mod stack;
mod stray;
mod touch;
mod turn;
mod undo;
mod warp;
mod window;
mod worker;

use std::ops::Range;

pub use cells::Cells;
use cluster::Block;
pub use cluster::SharedMemory;
use output::Output;
use schedule::Schedule;
pub use touch::{Action, Aim, Idiom, Scope, Touch};
use undo::Originals;
pub use warp::{Group, Warp, WarpId};
pub use window::{Region, Window, Windows};

use super::isa::Survey;
use super::link::SURVEYS;
use super::observe::{Observations, Observer};
use super::program::{Program, Site};
use super::registers::{Mask, first_lane};
use super::{Fault, Host, Launch, Outcome};
use crate::memory::{Allocation, Footprint, Kind, Memory};
use report::settings::{Check, Injection, Settings};
use report::{Finding, Place};

/// The result of running some instructions.
pub type Flow<T = ()> = Result<T, Box<Stop>>;

/// Why a kernel cannot go on.
pub struct Stop {
    pub fault: Fault,
    pub finding: Option<Finding>,
}

impl Stop {
    pub fn new(fault: Fault, finding: impl Into<Option<Finding>>) -> Box<Self> {
        Box::new(Self { fault, finding: finding.into() })
    }
}

/// What all threads of a launch have in common.
pub struct Grid<'a> {
    pub host: &'a dyn Host,
    pub launch: &'a Launch,
    pub program: &'a Program,
    pub memory: &'a Memory,
    pub settings: &'a Settings,
    /// The address of the words that a cooperative launch counts arrivals in, or zero.
    pub workspace: u64,
    /// The bytes of each shared variable, by the number that its addresses carry.
    pub shared: Vec<Range<usize>>,
    /// The launch's arguments, aligned for any load.
    arguments: Vec<u128>,
    /// See [`Schedule::is_reversed`].
    pub is_reversed: bool,
    /// Only under `drop-stores`.
    originals: Option<Originals>,
}

impl<'a> Grid<'a> {
    fn new(
        host: &'a dyn Host,
        launch: &'a Launch,
        memory: &'a Memory,
        settings: &'a Settings,
        workspace: u64,
    ) -> Self {
        let program = &launch.kernel.program;
        let variables = program.shared.iter().map(|variable| variable.bytes.clone());
        let mut shared: Vec<_> = std::iter::once(0..0).chain(variables).collect();
        shared[program.shared.len()].end += launch.dynamic_shared_bytes;

        let mut bytes = launch.arguments.clone();
        let declared = launch.kernel.parameters.last().map_or(0, |last| last.end);
        bytes.resize(declared.next_multiple_of(16), 0);
        let arguments = bytes.as_chunks().0.iter().copied().map(u128::from_le_bytes).collect();
        let originals =
            (settings.injection == Some(Injection::DropStores)).then(Originals::default);
        Self {
            host,
            launch,
            program,
            memory,
            settings,
            workspace,
            shared,
            arguments,
            is_reversed: false,
            originals,
        }
    }

    pub fn place(&self, site: Site) -> Place {
        let nowhere = || Place::Ptx { line: 1, text: "".into() };
        self.program.places.get(site as usize).cloned().unwrap_or_else(nowhere)
    }

    /// The text of the source file that `site` is in.
    pub fn source(&self, site: Site) -> Option<String> {
        let Place::Source { file, .. } = self.place(site) else { return None };
        self.host.source(&file)
    }

    /// Names the thread in the lowest of `lanes`.
    pub fn name_thread(&self, warp: WarpId, lanes: Mask) -> String {
        self.launch.name_thread(warp.block, warp.thread(first_lane(lanes)))
    }

    /// Whether the kernel has no pointer with which to write to `buffer`.
    pub fn only_reads(&self, buffer: &Allocation) -> bool {
        let is_elsewhere = |&offset: &usize| match self.argument(offset, 8) {
            // A count, not a pointer.
            0..0x1_0000_0000 => true,
            address => self.memory.find(address).is_some_and(|other| other.base != buffer.base),
        };
        !matches!(buffer.kind, Kind::Variable(_) | Kind::Heap)
            && self.program.outputs.as_ref().is_some_and(|outputs| outputs.iter().all(is_elsewhere))
    }

    /// Up to eight bytes of the arguments.
    pub fn argument(&self, offset: usize, len: usize) -> u64 {
        let byte = |at: usize| self.arguments[at / 16].to_le_bytes()[at % 16];
        (offset..offset + len).rev().fold(0, |value, at| value << 8 | u64::from(byte(at)))
    }
}

/// What one host thread keeps while it runs block after block.
pub struct Core {
    pub windows: Windows,
    pub surveys: [Survey; SURVEYS],
    pub observer: Observer,
    pub output: Output,
    /// Only in a [`rehearsal`].
    pub schedule: Option<Schedule>,
}

impl Core {
    fn new(observer: Observer) -> Self {
        let (windows, output) = Default::default();
        Self { windows, surveys: [Survey::NONE; SURVEYS], observer, output, schedule: None }
    }
}

/// All that an instruction can reach.
pub struct Context<'a> {
    pub warp: &'a mut Warp,
    /// The shared memory of each block of the cluster.
    pub shared: &'a mut [SharedMemory],
    pub grid: &'a Grid<'a>,
    pub core: &'a mut Core,
}

impl Context<'_> {
    /// Names the thread in the lowest of `lanes`.
    pub fn name(&self, lanes: Mask) -> String {
        self.grid.name_thread(self.warp.id, lanes)
    }
}

impl Launch {
    /// Runs the whole grid. Given a `footprint`, it adds the global memory that it touches.
    pub fn run(
        &self,
        host: &dyn Host,
        memory: &Memory,
        settings: &Settings,
        footprint: Option<&mut Footprint>,
    ) -> Outcome {
        let workspace = self
            .cooperative
            .then(|| memory.allocate(Kind::Variable("the grid's barrier".into()), self.device, 16));
        let workspace = workspace.flatten().map_or(0, |allocation| allocation.base);
        let grid = Grid::new(host, self, memory, settings, workspace);
        let rehearsed = grid.rehearse();
        let (results, stop) = worker::run_all(&grid, footprint.is_some());

        let (mut observers, outputs): (Vec<_>, _) = results.into_iter().unzip();
        Output::print(&grid, outputs);
        observers.extend(rehearsed.observations);
        let mut outcome = Observations::conclude(observers, &grid, footprint);
        if let Some(stop) = stop {
            outcome.fault = Some(stop.fault);
            outcome.findings.extend(stop.finding);
        } else if outcome.findings.iter().all(|finding| finding.is_warning) {
            outcome.findings.extend(rehearsed.fault);
        }
        for finding in &mut outcome.findings {
            finding.kernel = Some(self.kernel.name.clone());
        }
        // A GPU would hang here. Giving up is the emulator's own doing, so it always says why.
        if outcome.fault == Some(Fault::Timeout)
            && !settings.checks.has(Check::Sync)
            && let Some(finding) = outcome.findings.last()
        {
            host.tell(&finding.render(&|file| host.source(file)));
        }
        grid.originals.into_iter().for_each(Originals::restore);
        memory.free(workspace);
        outcome
    }
}
