//! The blocks that run together. In a launch without clusters, that is a single block.

use std::array;

use super::barrier::Barriers;
use super::turn::Turn;
use super::window::Regions;
use super::{Code, Context, Core};
use crate::geometry::{flatten, unflatten, volume};
use crate::observe::sync;
use crate::program::Preset;
use crate::registers::{FULL, LANES};
use crate::state::{BulkLoad, Flow, Grid, Warp, WarpId};

pub struct Cluster {
    /// Its number in the grid.
    pub index: u64,
    blocks: Vec<Block>,
    shared: Vec<SharedMemory>,
}

pub struct Block {
    pub warps: Vec<Warp>,
    pub barriers: Barriers,
}

pub struct SharedMemory {
    pub words: Vec<u128>,
    /// What is on its way there, the oldest first.
    pub loads: Vec<BulkLoad>,
    /// Whether its block has ended.
    pub is_retired: bool,
}

/// What came of giving each warp a turn. Of several warps' outcomes, the greatest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Round {
    Finished,
    /// Every warp that ran was waiting for memory to change.
    Polled,
    Advanced,
    /// A warp used up its turn.
    Expired,
}

impl Cluster {
    /// Makes room for a cluster. It is the worker's `number`th, counting from 0.
    pub fn new(grid: &Grid, number: usize) -> Self {
        let (ranks, threads) =
            (volume(grid.launch.cluster_shape()) as usize, volume(grid.launch.block) as usize);
        let block = |rank| {
            let warp = |index| {
                Warp::new(
                    grid,
                    WarpId { block: 0, slot: number * ranks + rank, rank, index },
                    threads - index * LANES,
                )
            };
            Block {
                warps: (0..threads.div_ceil(LANES)).map(warp).collect(),
                barriers: Barriers::default(),
            }
        };
        let words = grid.shared.last().map_or(0, |last| last.end.div_ceil(16));
        let memory =
            |_| SharedMemory { words: vec![0; words], loads: Vec::new(), is_retired: false };
        let shared = (0..ranks).map(memory).collect();
        Self { index: 0, blocks: (0..ranks).map(block).collect(), shared }
    }

    /// Puts every thread at the start of the kernel, as cluster `index` of the grid.
    pub fn start(&mut self, grid: &Grid, core: &mut Core, index: u64) {
        self.index = index;
        let (shape, corner) =
            (grid.launch.cluster_shape(), unflatten(index, grid.launch.clusters()));
        for (rank, block) in self.blocks.iter_mut().enumerate() {
            let inner = unflatten(rank as u64, shape);
            let position = array::from_fn(|axis| corner[axis] * shape[axis] + inner[axis]);
            let number = flatten(position, grid.launch.grid);
            for warp in &mut block.warps {
                warp.start(number);
                core.observer.function_entered(warp, &grid.program.functions[0], warp.threads);
            }
            for &(register, preset) in &grid.program.presets {
                if let Preset::Special(special) = preset
                    && special.depends_on_block()
                {
                    let value = grid.special(special, position, 0).into();
                    block.warps.iter_mut().for_each(|warp| warp.registers.fill(register, value));
                }
            }
            block.barriers = Barriers::default();
            self.shared[rank].is_retired = false;
            self.shared[rank].loads.clear();
            core.observer.block_started(grid, block.warps[0].id);
        }
    }

    /// Gives each warp that can run a turn.
    pub fn round(&mut self, grid: &Grid, core: &mut Core) -> Flow<Round> {
        // Shared memory may be that of another block by now, or have passed a barrier.
        core.windows.unobserved = match core.observer.is_watching() {
            true => Regions::default(),
            false => core.windows.unobserved.without_shared(),
        };
        let (code, mut round) = (Code::of(&grid.launch.kernel), Round::Finished);
        for (rank, block) in self.blocks.iter_mut().enumerate() {
            let last = block.warps.len() - 1;
            for index in (0..=last).map(|index| if grid.is_reversed { last - index } else { index })
            {
                let warp = &mut block.warps[index];
                if warp.can_run() {
                    let turn =
                        Context { warp, shared: &mut self.shared, grid, code, core }.take_turn()?;
                    round = round.max(match turn {
                        Turn::Polled => Round::Polled,
                        Turn::Blocked => Round::Advanced,
                        Turn::Expired => Round::Expired,
                    });
                    block.arrive(grid, code, core, index)?;
                }
            }
            block.release(grid, core);
            if !self.shared[rank].is_retired && block.warps.iter().all(|warp| warp.live == 0) {
                for warp in block.warps.iter_mut().filter(|_| grid.program.traits.uses_async_proxy)
                {
                    Context { warp, shared: &mut self.shared, grid, code, core }
                        .finish_bulk_stores(FULL, None)?;
                }
                core.observer.block_ended(grid, block.warps[0].id);
                self.shared[rank].is_retired = true;
            }
        }
        self.settle_barrier(grid, core);
        if self.shared.iter().all(|memory| memory.is_retired) {
            Ok(Round::Finished)
        } else if self.warps().any(Warp::can_run) {
            Ok(round.max(Round::Polled))
        } else {
            Err(sync::deadlock(grid, self.warps()))
        }
    }

    pub fn warps(&self) -> impl Iterator<Item = &Warp> + Clone {
        self.blocks.iter().flat_map(|block| &block.warps)
    }

    /// Wakes the lanes that a rehearsal has put to sleep. Returns whether there were any.
    pub fn wake(&mut self) -> bool {
        let warps = self.blocks.iter_mut().flat_map(|block| &mut block.warps);
        warps.fold(0, |woken, warp| woken | std::mem::take(&mut warp.asleep)) != 0
    }

    /// Whether every lane that can run has slept at an mbarrier since this was last asked.
    pub fn has_dozed(&mut self) -> bool {
        let warps = self.blocks.iter_mut().flat_map(|block| &mut block.warps);
        let awake = warps.map(|warp| {
            let running = warp.ready.iter().chain(&warp.parked).fold(0, |all, it| all | it.lanes);
            running & !std::mem::take(&mut warp.dozing)
        });
        awake.fold(0, |all, lanes| all | lanes) == 0
    }

    /// Completes `barrier.cluster` once every thread has arrived, and frees those that wait at it.
    fn settle_barrier(&mut self, grid: &Grid, core: &mut Core) {
        if !grid.program.traits.orders_blocks {
            return;
        }
        let is_complete = self.warps().all(|warp| warp.live & !warp.cluster_arrived == 0);
        if is_complete && self.warps().any(|warp| warp.cluster_arrived != 0) {
            core.observer.cluster_met(grid, &Vec::from_iter(self.warps()));
        }
        for warp in self.blocks.iter_mut().flat_map(|block| &mut block.warps) {
            if is_complete {
                warp.cluster_cleared |= std::mem::take(&mut warp.cluster_arrived);
            }
            warp.pass_cluster_barrier(grid, core);
        }
    }
}
