//! Finds accesses that conflict and that nothing orders.
//!
//! The verdict rests on happens-before, not on the order in which the emulator ran the threads.

mod bulk;
mod clock;
mod finding;
mod judge;
mod lists;
mod order;
mod overflow;
mod record;
mod shadow;
mod signal;
mod visitors;

use std::collections::BTreeMap;
use std::ops::Range;

use order::Order;
pub use order::PartialBarrier;
use record::{Record, is_reversed};
use shadow::Shadow;
use visitors::Visitors;

use super::{Event, Findings, Run, Target};
use crate::geometry::volume;
use crate::program::{Action, Agent, Scope, Traits};
use crate::registers::LANES;
use crate::state::{Grid, WarpId};

#[derive(Default)]
pub struct Races {
    pub order: Order,
    /// By the buffer's address. One that the kernel can only read needs none.
    global: BTreeMap<u64, Option<Shadow>>,
    /// For each resident block, each shared variable.
    shared: Vec<Vec<Shadow>>,
    /// For each resident block.
    visitors: Vec<Visitors>,
    /// In a speculative run: for each shared variable, whether to do without its log.
    skips_logs: Vec<bool>,
    /// Whether one of those logs was needed, so that a race may have gone unseen.
    pub lacks_log: bool,
}

impl Races {
    pub fn without_logs(skips_logs: Vec<bool>) -> Self {
        Self { skips_logs, ..Self::default() }
    }

    /// For each shared variable, whether no block so far has needed its log.
    pub fn unneeded_logs(&self, grid: &Grid) -> Vec<bool> {
        let is_unneeded =
            |index: usize| self.shared.iter().all(|block| !block[index].has_needed_log);
        (0..grid.shared.len()).map(is_unneeded).collect()
    }

    pub fn start_block(&mut self, grid: &Grid, first: WarpId) {
        self.order.start_block(first.slot, (volume(grid.launch.block) as usize).div_ceil(LANES));
        if first.slot == self.shared.len() {
            let shadow = |(index, bytes): (usize, &Range<usize>)| {
                let mut shadow =
                    Shadow::new(bytes.len(), false, grid.program.traits.meets_by_chance);
                shadow.skips_log = self.skips_logs.get(index) == Some(&true);
                shadow
            };
            self.shared.push(grid.shared.iter().enumerate().map(shadow).collect());
            self.visitors.push(Visitors::default());
        }
        self.shared[first.slot].iter_mut().for_each(Shadow::clear);
    }

    pub fn end_block(&mut self, grid: &Grid, first: WarpId, findings: &mut Findings) {
        std::mem::take(&mut self.visitors[first.slot]).judge(grid, &self.order, first, findings);
    }

    pub fn cluster_met(&mut self, grid: &Grid, first: WarpId) {
        self.order.complete_cluster(first);
        let ranks = volume(grid.launch.cluster_shape()) as usize;
        self.visitors[first.slot..][..ranks].iter_mut().for_each(Visitors::keep_copies);
    }

    pub fn block_met(&mut self, grid: &Grid, first: WarpId) {
        self.order.sync_block(first);
        // In a cluster other blocks can reach this memory, and a copy in flight outlasts a barrier.
        if volume(grid.launch.cluster_shape()) == 1 && !grid.program.traits.copies_asynchronously {
            self.shared[first.slot].iter_mut().for_each(Shadow::clear);
        }
    }

    /// A kernel has freed the buffer at `base`.
    pub fn forget(&mut self, base: u64) {
        self.global.remove(&base);
    }

    /// Returns whether more plain reads of the buffer would tell it nothing.
    #[inline]
    pub fn access(&mut self, event: &Event, findings: &mut Findings) -> bool {
        let shadow = match event.target {
            Target::Shared { rank, variable } => {
                if rank != event.warp.rank {
                    self.visitors[event.slot(rank)].add(event, &self.order);
                }
                &mut self.shared[event.slot(rank)][variable]
            }
            Target::Global(buffer) => {
                let Traits { orders_blocks, meets_by_chance, .. } = event.grid.program.traits;
                let new =
                    || Shadow::new(buffer.size, !orders_blocks, orders_blocks && meets_by_chance);
                let slot = self.global.entry(buffer.base);
                match slot.or_insert_with(|| (!event.grid.only_reads(buffer)).then(new)) {
                    None if !event.touch.action.writes() => return true,
                    slot => slot.get_or_insert_with(new),
                }
            }
        };
        let (order, touch) = (&mut self.order, event.touch);
        order.has_copiers |= touch.action == Action::Post;
        if touch.agent != Agent::Thread && touch.scope.is_none() {
            bulk::access(event, order, shadow, findings);
            self.lacks_log |= shadow.skips_log && shadow.has_needed_log;
            return shadow.ignores_reads();
        }
        // Most accesses are plain reads among other reads.
        let records = event.runs.iter().map(|&run| Record::new(event, run, order.now));
        if touch.is_plain_read() && shadow.add_reads(records) {
            return shadow.ignores_reads();
        }
        let is_atomic = touch.action == Action::Update && touch.scope == Some(Scope::Device);
        let is_ignored = is_atomic && !touch.overwrites && shadow.ignores_atomics();
        let mut runs = if is_ignored { &[] } else { event.runs }.iter();
        while let Some(&run) = if is_reversed(event) { runs.next_back() } else { runs.next() } {
            let mut add = |run: Run| {
                let new = Record::new(event, run, order.now);
                shadow.add(new, &mut |old, line, bytes| {
                    judge::pair(event, order, [&new, old], line, bytes, findings)
                });
                if run.is_broadcast {
                    judge::broadcast(event, run, &new, findings);
                }
            };
            // An atomic that fails to take a lock is no write, even beside one that takes another.
            let is_mixed = ![0, run.mask()].contains(&(event.changed & run.mask()));
            if touch.acquires && is_mixed && !run.is_broadcast {
                let offset = |lane| run.offset_of(lane, touch.size) as u64;
                run.lanes().for_each(|lane| add(Run::new(lane, 1, offset(lane), false)));
            } else {
                add(run);
            }
        }
        let looks = touch.scope.is_some() && (touch.action == Action::Load || touch.acquires);
        let Traits { overwrites, rereads, .. } = event.grid.program.traits;
        if looks && (overwrites || rereads) {
            for (offset, users) in event.runs.iter().flat_map(|run| run.elements(touch.size)) {
                for word in (offset..offset + touch.size).step_by(judge::WORD) {
                    order.read_word(event.warp, users, judge::key(event, word));
                }
            }
        }
        if touch.acquires || touch.scope.is_some() {
            signal::pass(event, order, &mut shadow.signals);
        }
        self.lacks_log |= shadow.skips_log && shadow.has_needed_log;
        shadow.ignores_reads()
    }
}
