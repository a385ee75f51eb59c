//! Finds barriers and collectives that threads miss, deadlocks, and kernels that never end.
//!
//! Hardware does not wait for threads that have exited, so returning before a barrier is allowed.
//! The mistake is to go round it.

mod early_exit;
mod fence;
mod hang;
mod mbarrier;
mod spin;

use std::collections::HashMap;

use early_exit::EarlyExit;
pub use fence::report_unfenced_product;
pub use hang::{deadlock, endless, out_of_time};
pub use mbarrier::stuck_at_mbarriers;
pub use spin::{Spin, Watch};

use super::{Findings, Observer};
use crate::program::{Barrier, BasicBlock, Program, Site};
use crate::registers::{FULL, Mask, first_lane};
use crate::state::{Grid, Group, Visit, Warp};
use report::Finding;
use report::settings::Check;

const EVERY_THREAD: &str = "every thread of the block must reach the same `__syncthreads()`: move it out of the condition or the loop that differs between threads";
const WHOLE_CLUSTER: &str = "every thread of every block of the cluster must call `cluster.sync()`";
const EXACT_MASK: &str = "the mask must name exactly the lanes that make the call: move the call out of the branch; or, if it needs nothing from the other lanes, get the mask from `__ballot_sync` before the branch";
const GOES_ON: &str = "goes on to here without it";

/// Examines each barrier and collective as it completes.
#[derive(Default)]
pub(super) struct SyncCheck {
    /// For an instruction, the basic blocks that can come after it.
    followers: HashMap<Site, Vec<bool>>,
    /// By the branch.
    early_exits: HashMap<Site, EarlyExit>,
}

/// Some lanes of a warp, and the instruction that ends their basic block.
#[derive(Clone, Copy)]
struct LaneGroup<'a> {
    grid: &'a Grid<'a>,
    warp: &'a Warp,
    group: Group,
}

impl<'a> LaneGroup<'a> {
    fn block(self) -> &'a BasicBlock {
        &self.grid.program.blocks[self.group.pc as usize]
    }

    fn name(self) -> String {
        self.grid.name_thread(self.warp.id, self.group.lanes)
    }

    /// Where it is in its own code, and where in the kernel itself.
    fn sites(self) -> [Site; 2] {
        let (program, lanes, site) =
            (self.grid.program, self.group.lanes, self.block().last_site());
        [self.warp.own_site(program, lanes, site), self.warp.kernel_site(program, lanes, site)]
    }

    /// Whether it waits at a barrier that all threads must reach by the same instruction.
    fn is_aligned(self) -> bool {
        matches!(self.barrier(), Some(Barrier::Block { is_aligned: true, .. }))
    }

    fn barrier(self) -> Option<&'a Barrier> {
        self.block().barrier()
    }
}

fn waiting<'a>(grid: &'a Grid<'a>, warp: &'a Warp) -> impl Iterator<Item = LaneGroup<'a>> {
    warp.waiting.iter().map(move |&group| LaneGroup { grid, warp, group })
}

impl SyncCheck {
    pub fn block_met(&mut self, grid: &Grid, warps: &mut [Warp], findings: &mut Findings) {
        let mut waiters = warps.iter().flat_map(|warp| waiting(grid, warp));
        let Some(first) = waiters.next() else { return };
        let (here, waits) =
            (first.sites(), |lanes: LaneGroup| format!("{} waits here", lanes.name()));

        let is_elsewhere = |other: &LaneGroup| other.sites() != here && other.is_aligned();
        if let Some(other) = waiters.find(is_elsewhere).filter(|_| first.is_aligned()) {
            let there = other.sites();
            let level = usize::from(here[0] == there[0]);
            findings.add(Check::Sync, [here[level], there[level]], None, || {
                Finding::new(Check::Sync, "threads of one block wait at different barriers")
                    .label(grid.place(here[level]), waits(first))
                    .label(grid.place(there[level]), waits(other))
                    .help(EVERY_THREAD)
            });
        }
        drop(waiters);
        for warp in warps.iter() {
            self.look_for_absentees(first, warp, FULL, EVERY_THREAD, findings);
        }
        warps.iter_mut().for_each(|warp| warp.history.forget(FULL));
    }

    pub fn cluster_met(&mut self, grid: &Grid, warps: &[&Warp], findings: &mut Findings) {
        let mut waiters = warps.iter().flat_map(|warp| waiting(grid, warp));
        if let Some(first) = waiters.find(|lanes| matches!(lanes.barrier(), Some(Barrier::Cluster)))
        {
            for warp in warps {
                self.look_for_absentees(
                    first,
                    warp,
                    !warp.cluster_arrived,
                    WHOLE_CLUSTER,
                    findings,
                );
            }
        }
    }

    /// Tells of any of the `expected` lanes of `warp` that have gone round the barrier of `waiter`.
    fn look_for_absentees(
        &mut self,
        waiter: LaneGroup,
        warp: &Warp,
        expected: Mask,
        cure: &str,
        findings: &mut Findings,
    ) {
        let (grid, absent) = (waiter.grid, expected & warp.threads & !warp.live);
        if absent == 0 {
            return;
        }
        let [barrier, meeting] = waiter.sites();
        let works = self.work_after(grid, warp, meeting, absent).map(|visit| (visit, GOES_ON));
        let skips = || Some((self.detour(grid, warp, absent)?, "turns away from it here"));
        let Some(((site, lanes), does)) = works.or_else(skips) else { return };
        findings.add(Check::Sync, [barrier; 2], None, || {
            let mut finding = Finding::new(Check::Sync, "a barrier that some threads never reach");
            if grid.program.traits.listens {
                finding = finding.note("if the condition reads a flag that the block shares, a thread may change it before all have read it; a barrier between the two prevents that");
            }
            finding
                .label(grid.place(barrier), format!("{} waits here", waiter.name()))
                .label(grid.place(site), format!("{} {does}", grid.name_thread(warp.id, lanes)))
                .help(cure)
        });
    }

    pub fn lanes_met(
        &mut self,
        grid: &Grid,
        warp: &mut Warp,
        site: Site,
        [members, present]: [Mask; 2],
        findings: &mut Findings,
    ) {
        if members & warp.threads & !present != 0
            && let meeting = warp.kernel_site(grid.program, present, site)
            && let Some((work, lanes)) = self.work_after(grid, warp, meeting, members)
        {
            let site = warp.own_site(grid.program, present, site);
            findings.add(Check::Sync, [site; 2], None, || {
                let [caller, absent] = [present, lanes].map(|some| grid.name_thread(warp.id, some));
                Finding::new(Check::Sync, "a mask names lanes that never make the call")
                    .label(
                        grid.place(site),
                        format!("{caller} calls with the mask {members:#010x}"),
                    )
                    .label(grid.place(work), format!("{absent} {GOES_ON}"))
                    .note(format!("the lanes that make the call are {present:#010x}"))
                    .help(EXACT_MASK)
            });
            // Whatever a shuffle takes from those lanes has the same cause.
            findings.dismiss(Check::Sync, [site; 2]);
        }
        warp.history.forget(present);
    }

    /// A write or a branch after `meeting` by some of `members` that have exited without coming to it.
    fn work_after(
        &mut self,
        grid: &Grid,
        warp: &Warp,
        meeting: Site,
        members: Mask,
    ) -> Option<Visit> {
        let (mut absent, mut decision) = (members & !warp.live, None);
        for &(branch, lanes) in &warp.history.branches {
            if lanes & absent == 0 {
                continue;
            }
            // A branch within the meeting's loop may be a `return`. So may one before it, even if a
            // write follows: a compiler turns `out[i] = 0; return;` into a jump to a later store.
            if self.leads(grid.program, meeting, branch)
                && !self.leads(grid.program, branch, meeting)
            {
                decision = decision.or(Some((branch, lanes & absent)));
            } else if self.early_exit(grid, branch) == EarlyExit::Returned {
                absent &= !lanes;
            }
        }
        let mut writes = warp.history.writes.iter().map(|&(site, lanes)| (site, lanes & absent));
        let is_work = |&(site, lanes): &Visit| {
            lanes != 0 && site > meeting && self.leads(grid.program, meeting, site)
        };
        writes.find(is_work).or(decision)
    }

    /// A branch at which `absent` lanes set off for the kernel's end, though not by a `return`.
    fn detour(&mut self, grid: &Grid, warp: &Warp, absent: Mask) -> Option<Visit> {
        let mut last = warp.history.branches.iter().map(|&(site, lanes)| (site, lanes & absent));
        last.find(|&(site, lanes)| {
            lanes != 0 && self.early_exit(grid, site) == EarlyExit::WentRound
        })
    }

    fn early_exit(&mut self, grid: &Grid, branch: Site) -> EarlyExit {
        *self.early_exits.entry(branch).or_insert_with(|| EarlyExit::at(grid, branch))
    }

    /// Whether a thread can get from the basic block of one instruction to that of another.
    fn leads(&mut self, program: &Program, from: Site, to: Site) -> bool {
        let block_at = |site| program.blocks.partition_point(|block| block.sites.end <= site);
        let known = self.followers.entry(from);
        known.or_insert_with(|| followers(program, block_at(from)))[block_at(to)]
    }
}

/// The basic blocks that can come after block `start`.
fn followers(program: &Program, start: usize) -> Vec<bool> {
    let (mut seen, mut work) = (vec![false; program.blocks.len()], vec![start]);
    while let Some(block) = work.pop() {
        let successors = program.blocks[block].successors().into_iter().map(|next| next as usize);
        work.extend(successors.filter(|&next| !std::mem::replace(&mut seen[next], true)));
    }
    seen
}

/// Some `callers` of a collective are not among its `members`.
#[cold]
pub fn caller_left_out(
    observer: &mut Observer,
    grid: &Grid,
    warp: &Warp,
    site: Site,
    [members, callers]: [Mask; 2],
) {
    let site = warp.own_site(grid.program, callers, site);
    let (caller, lane) = (grid.name_thread(warp.id, callers), first_lane(callers));
    if observer.sync.is_some() {
        observer.findings.add(Check::Sync, [site; 2], None, || {
            Finding::new(Check::Sync, "a mask leaves out a lane that makes the call")
                .label(grid.place(site), format!("{caller} calls with the mask {members:#010x}"))
                .note(format!("the thread is lane {lane} of its warp, and that bit is not set"))
                .help(EXACT_MASK)
        });
    }
}
