//! Says where the threads of a cluster are when it cannot finish.

use report::Finding;
use report::settings::{Check, TIME_LIMIT};

use super::{EXACT_MASK, LaneGroup, Spin, stuck_at_mbarriers, waiting};
use crate::kernel::Fault;
use crate::program::{Barrier, BasicBlock, End, Pc};
use crate::registers::{Predicate, first_lane};
use crate::state::{Grid, Stop, Warp};

/// A deadlock's finding quotes at most this many lines.
const MAX_PLACES: usize = 3;

/// Every thread of a cluster waits, and none can be freed.
#[cold]
pub fn deadlock<'a>(grid: &'a Grid<'a>, warps: impl Iterator<Item = &'a Warp>) -> Box<Stop> {
    let mut finding = Finding::new(Check::Sync, "deadlock")
        .note("every thread that has not exited waits for another")
        .help("every thread that a barrier counts on must reach it, with the same number and the same count");
    for lanes in warps.flat_map(|warp| waiting(grid, warp)) {
        let place = grid.place(lanes.sites()[0]);
        let labels = &finding.labels;
        if labels.len() < MAX_PLACES && labels.iter().all(|(known, _)| *known != place) {
            let label = format!("{} waits here for {}", lanes.name(), lanes.awaited());
            finding = finding.label(place, label);
        }
        if let End::Collective(_) = lanes.block().end {
            finding = finding.help(EXACT_MASK);
        }
        if let Some(Barrier::Warpgroup) = lanes.barrier() {
            finding = finding.help("a warpgroup is four neighbouring warps, from a multiple of 128 threads on, and all of them must run each `wgmma` instruction");
        }
    }
    Stop::new(Fault::Timeout, finding)
}

/// The `warps` spin, and no more can start. There may be `more_blocks` that have no room to.
#[cold]
pub fn endless<'a>(
    grid: &'a Grid<'a>,
    warps: impl Iterator<Item = &'a Warp> + Clone,
    spin: &Spin,
    more_blocks: bool,
) -> Box<Stop> {
    let is_in_loop = |site| {
        spin.loop_blocks.iter().any(|&pc| grid.program.blocks[pc as usize].sites.contains(&site))
    };
    let waits = |warp: &&Warp| warp.can_run() && warp.awaited.is_some_and(|it| is_in_loop(it.site));
    if let Some(finding) = stuck_at_mbarriers(grid, warps.clone().filter(waits)) {
        return Stop::new(Fault::Timeout, finding);
    }
    let (mut finding, blocks) =
        (Finding::new(Check::Sync, "a loop that does not end"), &grid.program.blocks);
    let Some(lanes) = first_running(grid, warps, |pc| spin.loop_blocks.contains(&pc)) else {
        return Stop::new(Fault::Timeout, finding);
    };
    let (head, latch) = lanes.enclosing_loop(|pc| spin.loop_blocks.contains(&pc));
    let inside = &blocks[head..=latch];
    // A compiler makes a test that cannot change before the loop, and leaves the loop without one.
    let mut tests = blocks[..=latch].iter().rev().filter(|it| it.guard != Predicate::ALWAYS);
    let tests_memory = inside.iter().any(|block| block.tests_memory)
        || tests.next().is_some_and(|block| block.tests_memory);
    let listens = spin.loop_blocks.iter().any(|&pc| blocks[pc as usize].synchronises);

    finding = lanes.label(finding, latch, "spins here");
    let finding = match (spin.awaits_memory && listens, more_blocks) {
        (true, false) => finding
            .note("every thread that has not exited is waiting, so none is left to write what they wait for")
            .help("see that each flag is set and each lock released, on every path; that threads take locks in the same order; that an `atomicCAS` loop takes what it returns as its next guess; and that no thread waits for one that is held up at a barrier"),
        (true, true) => finding
            .note("every thread that has started is waiting, and the other blocks have no room to start")
            .help("see that each flag is set and each lock released; a block may wait only for blocks that have started, so launch no more than fit at once, or split the work into two launches"),
        (false, _) => finding
            .note("what the loop tests stays as it is, or goes through the same values again and again")
            .help(if tests_memory {
                "see that the loop advances its index, and that the index's type can reach the bound; if it waits for another thread's write, it must read with an atomic or through `volatile`"
            } else {
                "see that the loop advances its index, by a step that is not 0, and that its condition can be false: an unsigned index is always `>= 0`, and a `char` never reaches 256"
            }),
    };
    Stop::new(Fault::Timeout, finding)
}

/// The `warps` are still at work at the time limit.
#[cold]
pub fn out_of_time<'a>(grid: &'a Grid<'a>, warps: impl Iterator<Item = &'a Warp>) -> Box<Stop> {
    let limit = grid.settings.time_limit;
    let mut finding = Finding::new(Check::Sync, "the emulator ran out of time")
        .note(format!("no block has finished for {limit:?} of processor time, though the threads may still be getting on"))
        .help(format!("check the loop's bounds and its step; if it really takes this long, give it less work, or set {TIME_LIMIT} to more seconds"));
    if let Some(lanes) = first_running(grid, warps, |_| true) {
        finding = lanes.label(finding, lanes.enclosing_loop(|_| true).1, "is in this loop");
    }
    Stop::new(Fault::Timeout, finding)
}

/// The first group that can run, at a basic block that `counts`.
fn first_running<'a>(
    grid: &'a Grid<'a>,
    mut warps: impl Iterator<Item = &'a Warp>,
    counts: impl Fn(Pc) -> bool,
) -> Option<LaneGroup<'a>> {
    warps.find_map(|warp| {
        let &group = warp.parked.iter().chain(&warp.ready).find(|group| counts(group.pc))?;
        Some(LaneGroup { grid, warp, group })
    })
}

impl LaneGroup<'_> {
    /// Names the threads for which it waits.
    fn awaited(self) -> String {
        let value = |register| self.warp.registers.get(register, first_lane(self.group.lanes));
        match &self.block().end {
            End::Collective(collective) => format!("the lanes {:#010x}", value(collective.members)),
            End::Barrier(barrier) => match **barrier {
                Barrier::Block { threads: Some(threads), .. } => {
                    format!("{} threads", value(threads))
                }
                Barrier::Block { .. } => "its block".into(),
                Barrier::Cluster => "its cluster".into(),
                Barrier::Warpgroup => "its warpgroup".into(),
            },
            _ => unreachable!("lanes wait only at barriers and collectives"),
        }
    }

    /// The first and the last basic block of the outermost loop around it whose blocks `count`.
    fn enclosing_loop(self, count: impl Fn(Pc) -> bool) -> (usize, usize) {
        let (pc, blocks) = (self.group.pc, &self.grid.program.blocks);
        let head =
            |block: &BasicBlock| block.successors().into_iter().find(|&it| it <= pc && count(it));
        let mut later = (pc..blocks.len() as Pc).rev().filter(|&latch| count(latch));
        let found = later.find_map(|latch| Some((head(&blocks[latch as usize])?, latch)));
        let (head, latch) = found.unwrap_or((pc, pc));
        (head as usize, latch as usize)
    }

    /// Says what it `does` at the end of basic block `latch`.
    fn label(self, finding: Finding, latch: usize, does: &str) -> Finding {
        let program = self.grid.program;
        let site = self.warp.own_site(program, self.group.lanes, program.blocks[latch].last_site());
        finding.label(self.grid.place(site), format!("{} {does}", self.name()))
    }
}
