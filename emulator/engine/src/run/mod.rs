//! Runs a launch.
//!
//! Host threads ([`worker`]) take clusters of blocks from the grid. A cluster gives each of its
//! warps a turn, and a warp runs those of its lanes that are at the same instruction together.

mod access;
mod barrier;
mod builtin;
mod call;
mod cells;
mod cluster;
mod code;
mod collective;
mod matrix;
mod output;
mod printf;
mod rehearsal;
mod scalar;
mod schedule;
mod scratch;
mod shuffle;
mod simd;
mod speculation;
mod stall;
mod stray;
mod texture;
mod turn;
mod undefined;
mod window;
mod worker;

pub use cells::Cells;
use cluster::Block;
pub use cluster::SharedMemory;
use code::{Code, GuardedOp, Op, Prepared, UsualEnd};
use output::Output;
use schedule::Schedule;
use simd::{SURVEYS, Survey};
pub use window::{Region, Window, Windows};

use crate::host::Host;
use crate::kernel::{Fault, Launch, Outcome};
use crate::memory::{Footprint, Kind, Memory};
use crate::observe::{Observations, Observer};
use crate::program::Site;
use crate::registers::Mask;
use crate::state::{Grid, Originals, Warp};
use report::settings::{Check, Settings};
use report::{Finding, Place};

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
    pub code: &'a Code,
    pub core: &'a mut Core,
}

impl Context<'_> {
    /// Names the thread in the lowest of `lanes`.
    pub fn name(&self, lanes: Mask) -> String {
        self.grid.name_thread(self.warp.id, lanes)
    }

    /// Where some `lanes` are in their own code when they run the instruction at `site`.
    pub fn own_place(&self, site: Site, lanes: Mask) -> Place {
        self.grid.place(self.warp.own_site(self.grid.program, lanes, site))
    }

    /// Starts a finding of the memory check, in which the first of some `lanes` `does` something.
    pub fn misuse(&self, title: &str, site: Site, lanes: Mask, does: &str) -> Finding {
        let label = format!("{} {does}", self.name(lanes));
        Finding::new(Check::Memory, title).label(self.own_place(site, lanes), label)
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
        let recorder = observers.iter_mut().find_map(|observed| observed.recorder.take());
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
        outcome.trace = recorder.map(|recorder| recorder.conclude(&grid, &outcome));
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
