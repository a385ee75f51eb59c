//! A block's sixteen barriers, and one more for each of its warpgroups.
//!
//! A warp arrives once all its lanes that have not exited wait at the same barrier.

use report::Finding;
use report::settings::Check;

use super::{Block, Code, Core, UsualEnd};
use crate::isa::{TallyOp, WARPGROUP};
use crate::kernel::Fault;
use crate::observe::PartialBarrier;
use crate::program::{Barrier, Tally};
use crate::registers::{LANES, Mask, first_lane, lanes};
use crate::state::{Flow, Grid, Group, Stop, Warp};

const COUNT: usize = 16;
/// The most warpgroups that a block can have.
const WARPGROUPS: usize = 8;

#[derive(Default)]
pub struct Barriers {
    states: [State; COUNT + WARPGROUPS],
    /// One bit for each barrier at which a warp has arrived.
    active: u32,
}

#[derive(Clone, Copy, Default)]
struct State {
    /// The threads that it waits for, or `None` for all that have not exited.
    expected: Option<u32>,
    /// Warps count as full.
    arrived: u32,
    /// One bit for each warp that waits.
    waiters: u32,
    /// For `bar.red`: how many threads voted, and how many of those said yes.
    voters: u32,
    votes: u32,
}

impl State {
    fn tally(self, operator: TallyOp) -> u32 {
        match operator {
            TallyOp::Count => self.votes,
            TallyOp::All => (self.votes == self.voters).into(),
            TallyOp::Any => (self.votes > 0).into(),
        }
    }
}

/// What observers call the barrier of this number.
fn partial(id: u32) -> PartialBarrier {
    (id as usize).checked_sub(COUNT).map_or(PartialBarrier::Named(id), PartialBarrier::Warpgroup)
}

fn barrier_at<'a>(grid: &Grid<'a>, group: &Group) -> Option<&'a Barrier> {
    grid.program.blocks[group.pc as usize].barrier()
}

impl Block {
    /// Counts warp `index` in, if its turn has left all its lanes at one barrier.
    #[inline]
    pub fn arrive(&mut self, grid: &Grid, code: &Code, core: &mut Core, index: usize) -> Flow {
        let warp = &self.warps[index];
        // The usual case is a `__syncthreads()` that the warp has reached as one.
        if let [group] = &warp.waiting[..]
            && !warp.can_run()
            && let UsualEnd::Barrier(id) = code.blocks[group.pc as usize].end
            && let Some(state) = self.barriers.states[..COUNT].get_mut(id as usize)
        {
            (state.expected, state.arrived) = (None, state.arrived + LANES as u32);
            state.waiters |= 1 << index;
            self.barriers.active |= 1 << id;
            return Ok(());
        }
        if warp.waiting.is_empty() { Ok(()) } else { self.arrive_in_general(grid, core, index) }
    }

    #[inline(never)]
    fn arrive_in_general(&mut self, grid: &Grid, core: &mut Core, index: usize) -> Flow {
        let warp = &mut self.warps[index];
        let Some((id, expected)) = warp.common_barrier(grid) else { return Ok(()) };
        let barrier = barrier_at(grid, &warp.waiting[0]);
        if id as usize >= COUNT && !matches!(barrier, Some(Barrier::Warpgroup))
            || expected.is_some_and(|threads| threads % LANES as u32 != 0 || threads == 0)
        {
            return Err(bad_barrier(grid, warp, id, expected));
        }
        let state = &mut self.barriers.states[id as usize];
        self.barriers.active |= 1 << id;
        state.expected = expected;
        state.arrived += LANES as u32;
        if expected.is_some() {
            core.observer.barrier_reached(warp.id, warp.live, partial(id));
        }
        for group in &warp.waiting {
            if let Some(Barrier::Block { tally: Some(tally), .. }) = barrier_at(grid, group) {
                state.voters += group.lanes.count_ones();
                state.votes += (group.lanes & warp.registers.test(tally.vote)).count_ones();
            }
        }
        if matches!(barrier, Some(Barrier::Block { waits: true, .. } | Barrier::Warpgroup)) {
            state.waiters |= 1 << index;
        } else {
            warp.resume(grid);
        }
        if expected.is_some_and(|threads| state.arrived >= threads) {
            self.open(grid, core, id);
        }
        Ok(())
    }

    /// Opens each barrier for the whole block at which every warp has arrived or exited.
    pub fn release(&mut self, grid: &Grid, core: &mut Core) {
        for id in lanes(self.barriers.active) {
            let State { expected, waiters, .. } = self.barriers.states[id];
            if expected.is_none()
                && self.warps.iter().all(|warp| warp.live == 0 || waiters >> warp.id.index & 1 == 1)
            {
                core.observer.block_met(grid, &mut self.warps);
                self.open(grid, core, id as u32);
            }
        }
    }

    fn open(&mut self, grid: &Grid, core: &mut Core, id: u32) {
        let state = std::mem::take(&mut self.barriers.states[id as usize]);
        self.barriers.active &= !(1 << id);
        for index in lanes(state.waiters) {
            let warp = &mut self.warps[index];
            if state.expected.is_some() {
                core.observer.barrier_passed(warp.id, warp.live, partial(id));
            }
            for group in if state.voters > 0 { &warp.waiting[..] } else { &[] } {
                if let Some(Barrier::Block {
                    tally: Some(Tally { result, operator, .. }), ..
                }) = barrier_at(grid, group)
                {
                    warp.undefined.define(*result, group.lanes);
                    warp.registers.set_all(
                        *result,
                        group.lanes,
                        &[state.tally(*operator).into(); LANES],
                    );
                }
            }
            warp.resume(grid);
        }
    }
}

impl Warp {
    /// The number and the thread count of the block barrier at which every live lane waits.
    #[inline]
    fn common_barrier(&self, grid: &Grid) -> Option<(u32, Option<u32>)> {
        let operands = |group: &Group| {
            let value = |register| self.registers.get(register, first_lane(group.lanes)) as u32;
            match *barrier_at(grid, group)? {
                Barrier::Block { id, threads, .. } => Some((value(id), threads.map(value))),
                Barrier::Warpgroup => Some((
                    (COUNT + self.id.index / WARPGROUP) as u32,
                    Some((WARPGROUP * LANES) as u32),
                )),
                Barrier::Cluster => None,
            }
        };
        let (first, others) = self.waiting.split_first().filter(|_| !self.can_run())?;
        operands(first).filter(|&common| others.iter().all(|group| operands(group) == Some(common)))
    }

    /// Frees the lanes at `barrier.cluster.wait` whose barrier is complete.
    pub(super) fn pass_cluster_barrier(&mut self, grid: &Grid, core: &mut Core) {
        let cleared = self.cluster_cleared;
        let may_pass = |group: &Group| {
            group.lanes & !cleared == 0 && matches!(barrier_at(grid, group), Some(Barrier::Cluster))
        };
        let passed: Mask = if cleared == 0 { 0 } else { self.resume_where(grid, may_pass) };
        if passed != 0 {
            self.cluster_cleared &= !passed;
            self.history.forget(passed);
            core.observer.barrier_passed(self.id, passed, PartialBarrier::Cluster);
        }
    }
}

fn bad_barrier(grid: &Grid, warp: &Warp, id: u32, expected: Option<u32>) -> Box<Stop> {
    let group = warp.waiting[0];
    let thread = grid.name_thread(warp.id, group.lanes);
    let count = expected.map(|threads| format!(" for {threads} threads")).unwrap_or_default();
    let finding = Finding::new(Check::Sync, "a barrier that cannot exist")
        .label(
            grid.place(grid.program.blocks[group.pc as usize].last_site()),
            format!("{thread} asks for barrier {id}{count}"),
        )
        .help("barriers are numbered from 0 to 15, and count threads in multiples of 32");
    Stop::new(Fault::IllegalInstruction, finding)
}
