//! A warp: its registers, and where each of its lanes is.

use std::array;

use super::stack::Stack;
use super::{BulkStores, Copies, Grid, History, Products, Undefined};
use crate::program::{Pc, Preset, Site};
use crate::registers::{FULL, LANES, Mask, Registers, mask_where};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WarpId {
    /// Its block's number in the grid.
    pub block: u64,
    /// Its block's number among those that the worker has room for.
    pub slot: usize,
    /// Its block's number in the cluster.
    pub rank: usize,
    /// Its number in the block.
    pub index: usize,
}

impl WarpId {
    /// The number in the block of the thread in `lane`.
    pub fn thread(self, lane: usize) -> usize {
        self.index * LANES + lane
    }
}

/// Lanes that are at the same basic block, within equally many calls.
#[derive(Clone, Copy)]
pub struct Group {
    pub lanes: Mask,
    pub pc: Pc,
    pub depth: u32,
}

/// An mbarrier whose phase some lanes have found incomplete.
#[derive(Clone, Copy)]
pub struct Awaited {
    pub site: Site,
    pub lanes: Mask,
    pub address: u32,
    /// What the phase lacks. The bytes are negative if too many have come.
    pub arrivals: u64,
    pub bytes: i64,
}

pub struct Warp {
    pub registers: Registers,
    pub id: WarpId,
    /// The lanes that have a thread, and those whose thread has not exited.
    pub threads: Mask,
    pub live: Mask,
    pub ready: Vec<Group>,
    /// Groups that have stepped aside until the next turn.
    pub parked: Vec<Group>,
    /// The lanes that a rehearsal keeps parked.
    pub asleep: Mask,
    /// Groups at the barrier or the collective that ends their basic block.
    pub waiting: Vec<Group>,
    pub stacks: Vec<Stack>,
    pub copies: Copies,
    pub bulk_stores: BulkStores,
    pub products: Products,
    /// The mbarrier that it tested last, if that test failed.
    pub awaited: Option<Awaited>,
    /// The lanes that have slept since such a test.
    pub dozing: Mask,
    /// Looks at memory that changed nothing, since a group last stepped aside.
    pub polls: u32,
    /// The lanes that have arrived at the cluster's barrier, and those that may pass it.
    pub cluster_arrived: Mask,
    pub cluster_cleared: Mask,
    pub history: History,
    pub undefined: Undefined,
}

impl Warp {
    /// A warp for the next 32 of `threads` threads, or for all if they are fewer.
    pub fn new(grid: &Grid, id: WarpId, threads: usize) -> Self {
        let mut registers = Registers::new(grid.program.registers);
        for &(register, preset) in &grid.program.presets {
            let values = match preset {
                Preset::Constant(value) => [value; LANES],
                Preset::Argument { offset, len } => [grid.argument(offset, len); LANES],
                Preset::Special(special) => {
                    array::from_fn(|lane| grid.special(special, [0; 3], id.thread(lane)).into())
                }
            };
            registers.preset(register, &values);
        }
        Self {
            registers,
            id,
            threads: mask_where(|lane| lane < threads),
            live: 0,
            ready: Vec::new(),
            parked: Vec::new(),
            asleep: 0,
            waiting: Vec::new(),
            stacks: Stack::for_warp(grid.program),
            copies: Copies::default(),
            bulk_stores: BulkStores::default(),
            products: Products::default(),
            awaited: None,
            dozing: 0,
            polls: 0,
            cluster_arrived: 0,
            cluster_cleared: 0,
            history: History::default(),
            undefined: Undefined::default(),
        }
    }

    /// Puts a new or finished warp at the start of the kernel.
    pub fn start(&mut self, block: u64) {
        self.id.block = block;
        self.live = self.threads;
        self.ready.push(Group { lanes: self.threads, pc: 0, depth: 0 });
        (self.cluster_arrived, self.cluster_cleared) = (0, 0);
        self.asleep = 0;
        self.copies.pending.clear();
        self.bulk_stores.pending.clear();
        self.products = Products::default();
        (self.awaited, self.dozing) = (None, 0);
        self.history.forget(FULL);
        self.undefined.clear();
    }

    pub fn can_run(&self) -> bool {
        !self.ready.is_empty() || !self.parked.is_empty()
    }

    /// Lets every waiting group go on.
    #[inline]
    pub fn resume(&mut self, grid: &Grid) {
        while let Some(group) = self.waiting.pop() {
            self.ready.push(Group { pc: grid.program.blocks[group.pc as usize].next, ..group });
        }
    }

    /// Lets the waiting groups that `chosen` accepts go on, and returns their lanes.
    pub fn resume_where(&mut self, grid: &Grid, chosen: impl Fn(&Group) -> bool) -> Mask {
        let mut resumed = 0;
        self.waiting.retain(|group| {
            let is_chosen = chosen(group);
            if is_chosen {
                resumed |= group.lanes;
                self.ready
                    .push(Group { pc: grid.program.blocks[group.pc as usize].next, ..*group });
            }
            !is_chosen
        });
        resumed
    }
}
