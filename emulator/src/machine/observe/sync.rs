//! Finds barriers and collectives that threads miss, deadlocks, and kernels that never end.
//!
//! Hardware does not wait for threads that have exited, so returning before a barrier is allowed.
//! The mistake is to go round the barrier and carry on with the work that comes after it.

use std::collections::{BTreeMap, HashMap};

use super::{Event, Findings};
use crate::machine::Fault;
use crate::machine::isa::Barrier;
use crate::machine::program::{BasicBlock, End, Program, Site};
use crate::machine::registers::{FULL, Mask, Predicate, first_lane};
use crate::machine::run::{Context, Grid, Group, Stop, Warp};
use crate::report::Finding;
use crate::settings::{Check, TIME_LIMIT};

const EVERY_THREAD: &str = "every thread of the block must reach the same `__syncthreads()`: move it out of the condition or the loop that differs between threads";
const EXACT_MASK: &str = "the mask must name exactly the lanes that make the call: get it from `__ballot_sync` before the branch";

/// What a warp's lanes have done since they last met others.
#[derive(Default)]
pub struct Trail {
    /// Each is given by the instruction in the kernel itself: the write, or the call that led to it.
    writes: Vec<(Site, Mask)>,
    /// The last condition in the kernel itself that each lane has tested.
    branches: Vec<(Site, Mask)>,
}

impl Trail {
    pub fn forget(&mut self, lanes: Mask) {
        strike(&mut self.writes, lanes);
        strike(&mut self.branches, lanes);
    }

    pub(super) fn note_branch(&mut self, group: Group, block: &BasicBlock) {
        if group.depth == 0 && block.guard != Predicate::ALWAYS {
            strike(&mut self.branches, group.lanes);
            self.branches.push((block.last_site(), group.lanes));
        }
    }
}

fn strike(deeds: &mut Vec<(Site, Mask)>, lanes: Mask) {
    deeds.retain_mut(|(_, doers)| {
        *doers &= !lanes;
        *doers != 0
    });
}

/// The instruction of the kernel itself that `lanes` are in when they are at `site`.
fn in_kernel(program: &Program, warp: &Warp, lanes: Mask, site: Site) -> Site {
    warp.stacks
        .get(first_lane(lanes))
        .and_then(|stack| stack.outermost_call(program))
        .unwrap_or(site)
}

pub(super) fn note_write(event: &Event, warp: &mut Warp) {
    let lanes = event.runs.iter().fold(0, |lanes, run| lanes | run.mask());
    let site = in_kernel(event.grid.program, warp, lanes, event.touch.site);
    match warp.trail.writes.iter_mut().rev().take(32).find(|(known, _)| *known == site) {
        Some((_, writers)) => *writers |= lanes,
        None => {
            if warp.trail.writes.len() >= 2 * event.grid.program.places.len() {
                warp.trail.writes.sort_unstable();
                warp.trail
                    .writes
                    .dedup_by(|next, last| (next.0 == last.0).then(|| last.1 |= next.1).is_some());
            }
            warp.trail.writes.push((site, lanes));
        }
    }
}

/// Examines each barrier and collective as it completes.
#[derive(Default)]
pub(super) struct Meetings {
    /// For an instruction, the basic blocks that can come after it.
    followers: HashMap<Site, Vec<bool>>,
}

impl Meetings {
    pub fn block_met(&mut self, grid: &Grid, warps: &mut [Warp], findings: &mut Findings) {
        let mut waiting =
            warps.iter().flat_map(|warp| warp.waiting.iter().map(move |group| (warp, group)));
        let Some((warp, group)) = waiting.next() else { return };
        let site = block_of(grid, group).last_site();
        let waits =
            |warp: &Warp, group: &Group| format!("{} waits here", name(grid, warp, group.lanes));

        let is_aligned = |group| matches!(&block_of(grid, group).end, End::Barrier(barrier) if matches!(**barrier, Barrier::Block { is_aligned: true, .. }));
        let whereabouts = |warp, group: &Group| {
            let site = block_of(grid, group).last_site();
            [site, in_kernel(grid.program, warp, group.lanes, site)]
        };
        let here = whereabouts(warp, group);
        if let Some((other_warp, other)) = waiting.find(|&(warp, other)| {
            whereabouts(warp, other) != here && is_aligned(group) && is_aligned(other)
        }) {
            let there = whereabouts(other_warp, other);
            let level = usize::from(here[0] == there[0]);
            findings.add(Check::Sync, [here[level], there[level]], || {
                Finding::new(Check::Sync, "threads of one block wait at different barriers")
                    .label(grid.place(here[level]), waits(warp, group))
                    .label(grid.place(there[level]), waits(other_warp, other))
                    .help(EVERY_THREAD)
            });
        }
        for absent in warps.iter().filter(|absent| absent.live != absent.threads) {
            if let Some((write, lanes)) = self.bypass(grid.program, absent, here[1], FULL) {
                findings.add(Check::Sync, cause(grid, site, write), || {
                    Finding::new(Check::Sync, "a barrier that some threads never reach")
                        .label(grid.place(site), waits(warp, group))
                        .label(
                            grid.place(write),
                            format!("{} goes on to here without it", name(grid, absent, lanes)),
                        )
                        .help(EVERY_THREAD)
                });
            }
        }
        warps.iter_mut().for_each(|warp| warp.trail.forget(FULL));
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
            && let Some((write, lanes)) = self.bypass(
                grid.program,
                warp,
                in_kernel(grid.program, warp, present, site),
                members,
            )
        {
            findings.add(Check::Sync, cause(grid, site, write), || {
                Finding::new(Check::Sync, "a mask names lanes that never make the call")
                    .label(
                        grid.place(site),
                        format!(
                            "{} calls with the mask {members:#010x}",
                            name(grid, warp, present)
                        ),
                    )
                    .label(
                        grid.place(write),
                        format!("{} goes on to here without it", name(grid, warp, lanes)),
                    )
                    .note(format!("the lanes that make the call are {present:#010x}"))
                    .help(EXACT_MASK)
            });
            // Whatever a shuffle takes from those lanes has the same cause.
            findings.dismiss(Check::Sync, [site; 2]);
        }
        warp.trail.forget(present);
    }

    /// A write or a branch after `meeting` by some of `members` that have exited without coming to it.
    fn bypass(
        &mut self,
        program: &Program,
        warp: &Warp,
        meeting: Site,
        members: Mask,
    ) -> Option<(Site, Mask)> {
        let block_at = |site| program.blocks.partition_point(|block| block.sites.end <= site);
        let mut leads = |from, to| {
            self.followers.entry(from).or_insert_with(|| followers(program, block_at(from)))
                [block_at(to)]
        };
        let writes = warp.trail.writes.iter().map(|deed| (deed, true));
        let mut deeds = writes.chain(warp.trail.branches.iter().map(|deed| (deed, false)));
        deeds.find_map(|(&(site, lanes), is_write)| {
            let lanes = lanes & members & !warp.live;
            let is_work = lanes != 0 && block_at(site) > block_at(meeting) && leads(meeting, site);
            // A branch within the meeting's loop may be a `return`.
            (is_work && (is_write || !leads(site, meeting))).then_some((site, lanes))
        })
    }
}

/// Without line information, the copies of an unrolled meeting are known by what comes after them.
fn cause(grid: &Grid, meeting: Site, work: Site) -> [Site; 2] {
    [if grid.program.has_line(meeting) { meeting } else { work }; 2]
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

fn block_of<'a>(grid: &Grid<'a>, group: &Group) -> &'a BasicBlock {
    &grid.program.blocks[group.pc as usize]
}

fn name(grid: &Grid, warp: &Warp, lanes: Mask) -> String {
    grid.launch.name_thread(warp.id.block, warp.id.thread(first_lane(lanes)))
}

#[cold]
pub fn caller_left_out(cx: &mut Context, site: Site, members: Mask, callers: Mask) {
    let (grid, warp, observer) = (cx.grid, &*cx.warp, &mut cx.core.observer);
    if observer.sync.is_some() {
        observer.findings.add(Check::Sync, [site; 2], || {
            Finding::new(Check::Sync, "a mask leaves out a lane that makes the call")
                .label(
                    grid.place(site),
                    format!("{} calls with the mask {members:#010x}", name(grid, warp, callers)),
                )
                .note(format!(
                    "the thread is lane {} of its warp, and that bit is not set",
                    first_lane(callers)
                ))
                .help(EXACT_MASK)
        });
    }
}

/// Labels the first few places at which there are `groups`, each with its first thread.
fn label_places<'w>(
    mut finding: Finding,
    grid: &Grid,
    groups: impl Iterator<Item = (&'w Warp, &'w Group)>,
    doing: impl Fn(&Warp, &Group) -> (Site, String),
) -> Finding {
    let mut places = BTreeMap::new();
    for (warp, group) in groups {
        let (site, deed) = doing(warp, group);
        let order = places.len();
        places
            .entry(grid.place(site))
            .or_insert_with(|| (order, format!("{} {deed}", name(grid, warp, group.lanes))));
    }
    let mut places = Vec::from_iter(places);
    places.sort_by_key(|(_, (order, _))| *order);
    finding.labels.extend(places.into_iter().take(3).map(|(place, (_, label))| (place, label)));
    finding
}

/// Every thread of a cluster waits, and none can be freed.
#[cold]
pub fn deadlock<'w>(grid: &Grid, warps: impl Iterator<Item = &'w Warp>) -> Box<Stop> {
    let groups: Vec<_> =
        warps.flat_map(|warp| warp.waiting.iter().map(move |group| (warp, group))).collect();
    let has_collective =
        groups.iter().any(|(_, group)| matches!(block_of(grid, group).end, End::Collective(_)));
    let cure = if has_collective {
        EXACT_MASK
    } else {
        "every thread that a barrier counts on must reach it, with the same number and the same count"
    };
    let finding = Finding::new(Check::Sync, "deadlock")
        .note("every thread that has not exited waits for another")
        .help(cure);
    let finding = label_places(finding, grid, groups.into_iter(), |warp, group| {
        let (block, value) = (block_of(grid, group), |register| {
            warp.registers.get(register, first_lane(group.lanes))
        });
        let whom = match &block.end {
            End::Collective(collective) => format!("the lanes {:#010x}", value(collective.members)),
            End::Barrier(barrier)
                if let Barrier::Block { threads: Some(threads), .. } = **barrier =>
            {
                format!("{} threads", value(threads))
            }
            End::Barrier(barrier) if matches!(**barrier, Barrier::Cluster) => "its cluster".into(),
            _ => "its block".into(),
        };
        (block.last_site(), format!("waits here for {whom}"))
    });
    Stop::new(Fault::Timeout, finding)
}

/// A cluster is still running at the time limit.
#[cold]
pub fn endless<'w>(grid: &Grid, warps: impl Iterator<Item = &'w Warp>) -> Box<Stop> {
    let running = warps
        .flat_map(|warp| warp.parked.iter().chain(&warp.ready).map(move |group| (warp, group)));
    let finding = Finding::new(Check::Sync, "a loop that does not end")
        .note(format!("no block has finished for {:?} of processor time; {TIME_LIMIT} sets that limit", grid.settings.time_limit))
        .help("check what ends the loop: a flag that another thread sets must be read with an atomic or through `volatile`, and that thread must be running");
    let finding = label_places(finding, grid, running.take(1), |_, group| {
        (enclosing_loop(grid.program, group), "spins here".into())
    });
    Stop::new(Fault::Timeout, finding)
}

/// The branch that closes the innermost loop around `group`.
fn enclosing_loop(program: &Program, group: &Group) -> Site {
    let later = &program.blocks[group.pc as usize..];
    let closes = |block: &&BasicBlock| block.successors().iter().any(|&next| next <= group.pc);
    later.iter().find(closes).unwrap_or(&later[0]).last_site()
}
