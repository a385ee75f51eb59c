//! Happens-before: which earlier accesses each running thread is ordered after.
//!
//! One clock ticks at every synchronisation, and each access is stamped with it. `__syncthreads`
//! and `__syncwarp` merely raise a floor below which the block's or the warp's accesses are ordered.
//! Only fences and partial barriers give threads views of their own.

use std::collections::HashMap;

use super::view::{Time, View};
use crate::machine::registers::{FULL, LANES, Mask, lanes};
use crate::machine::run::{Scope, WarpId};

/// A barrier for some of a block's threads, or for a whole cluster.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Gate {
    Named(u32),
    Cluster,
}

/// Who made an access, and when.
#[derive(Clone, Copy)]
pub struct Epoch {
    pub block: u64,
    pub thread: usize,
    pub time: Time,
}

/// The keys under which a view knows of a thread: by its block, its warp, and itself.
fn keys(block: u64, thread: usize) -> [u64; 3] {
    [2047, 1024 + thread / LANES, thread].map(|low| (block << 11 | low as u64) & u64::MAX >> 1)
}

/// What a flag in memory passes from those who wrote it to those who read it.
#[derive(Default)]
pub struct Signal {
    for_all: View,
    /// What was released to one block only.
    for_block: (u64, View),
}

#[derive(Clone, Default)]
struct Knowledge {
    seen: View,
    /// What was seen at the last fence of each [`Scope`]: that is what a flag publishes.
    fenced: [View; 2],
}

impl Knowledge {
    fn join(&mut self, other: &Self) {
        self.seen.join(&other.seen);
        self.fenced.iter_mut().zip(&other.fenced).for_each(|(ours, theirs)| ours.join(theirs));
    }
}

#[derive(Default)]
struct BlockOrder {
    floor: Time,
    /// What every thread of the block knows.
    common: Knowledge,
    warps: Vec<WarpOrder>,
    /// What those who arrived at each gate knew. The cluster's is kept by its first block.
    gates: HashMap<Gate, Knowledge>,
    cluster_completed: Knowledge,
}

#[derive(Default)]
struct WarpOrder {
    floor: Time,
    /// Empty until a lane knows something of its own.
    lanes: Vec<Knowledge>,
}

impl WarpOrder {
    fn lane(&mut self, lane: usize) -> &mut Knowledge {
        self.lanes.resize_with(LANES, Knowledge::default);
        &mut self.lanes[lane]
    }
}

#[derive(Default)]
pub struct Order {
    pub now: Time,
    /// By slot.
    blocks: Vec<BlockOrder>,
}

impl Order {
    fn tick(&mut self) -> Time {
        self.now = self.now.saturating_add(1);
        self.now
    }

    pub fn start_block(&mut self, slot: usize, warps: usize) {
        self.blocks.resize_with(self.blocks.len().max(slot + 1), BlockOrder::default);
        self.blocks[slot] = BlockOrder {
            warps: (0..warps).map(|_| WarpOrder::default()).collect(),
            ..BlockOrder::default()
        };
    }

    /// A quick test: whether all of warp `id` is ordered after all of the warp of `earlier`.
    #[inline]
    pub fn warp_follows(&self, id: WarpId, earlier: Epoch) -> bool {
        let (block, time) = (&self.blocks[id.slot], earlier.time);
        let by_floor = || {
            time < block.floor
                || earlier.thread / LANES == id.index && time < block.warps[id.index].floor
        };
        let by_view = || {
            keys(earlier.block, earlier.thread)[..2]
                .iter()
                .any(|&key| time < block.common.seen.get(key))
        };
        earlier.block == id.block && by_floor() || !block.common.seen.is_empty() && by_view()
    }

    /// Whether one thread is ordered after `earlier`.
    pub fn follows(&self, id: WarpId, lane: usize, earlier: Epoch) -> bool {
        let block = &self.blocks[id.slot];
        let mut views = [&block.common].into_iter().chain(block.warps[id.index].lanes.get(lane));
        (earlier.block, earlier.thread) == (id.block, id.thread(lane))
            || self.warp_follows(id, earlier)
            || views.any(|known| {
                keys(earlier.block, earlier.thread)
                    .iter()
                    .any(|&key| earlier.time < known.seen.get(key))
            })
    }

    /// All that some lanes know, their own accesses so far included.
    fn snapshot(&self, id: WarpId, some: Mask) -> Knowledge {
        let (block, [block_key, warp_key, _]) =
            (&self.blocks[id.slot], keys(id.block, id.thread(0)));
        let (warp, mut known) = (&block.warps[id.index], block.common.clone());
        lanes(some).filter_map(|lane| warp.lanes.get(lane)).for_each(|own| known.join(own));
        known.seen.raise(block_key, block.floor);
        known.seen.raise(warp_key, if some == FULL { self.now } else { warp.floor });
        lanes(some)
            .filter(|_| some != FULL)
            .for_each(|lane| known.seen.raise(keys(id.block, id.thread(lane))[2], self.now));
        known
    }

    fn learn(&mut self, id: WarpId, some: Mask, news: &Knowledge) {
        let warp = &mut self.blocks[id.slot].warps[id.index];
        lanes(some).for_each(|lane| warp.lane(lane).join(news));
    }

    pub fn fence(&mut self, id: WarpId, some: Mask, scope: Scope) {
        let (now, common) = (self.tick(), self.snapshot(id, 0).seen);
        for lane in lanes(some) {
            let own = self.blocks[id.slot].warps[id.index].lane(lane);
            let mut seen = own.seen.clone();
            seen.join(&common);
            seen.raise(keys(id.block, id.thread(lane))[2], now);
            own.fenced[..=scope as usize].fill(seen);
        }
    }

    /// Whether any lane of the warp has passed a fence, or been synchronised with one that has.
    pub fn may_publish(&self, id: WarpId) -> bool {
        let block = &self.blocks[id.slot];
        !block.warps[id.index].lanes.is_empty()
            || !block.common.fenced[Scope::Block as usize].is_empty()
    }

    /// A thread writes a flag.
    pub fn publish(&self, id: WarpId, lane: usize, signal: &mut Signal) {
        let block = &self.blocks[id.slot];
        if signal.for_block.0 != id.block {
            signal.for_block = (id.block, View::default());
        }
        for known in [&block.common].into_iter().chain(block.warps[id.index].lanes.get(lane)) {
            signal.for_block.1.join(&known.fenced[Scope::Block as usize]);
            signal.for_all.join(&known.fenced[Scope::Device as usize]);
        }
    }

    /// A thread reads a flag.
    pub fn receive(&mut self, id: WarpId, lane: usize, signal: &Signal) {
        let seen = &mut self.blocks[id.slot].warps[id.index].lane(lane).seen;
        seen.join(&signal.for_all);
        if signal.for_block.0 == id.block {
            seen.join(&signal.for_block.1);
        }
    }

    pub fn sync_block(&mut self, slot: usize) {
        let now = self.tick();
        let block = &mut self.blocks[slot];
        block.floor = now;
        for own in block.warps.iter_mut().flat_map(|warp| warp.lanes.drain(..)) {
            block.common.join(&own);
        }
    }

    /// `__syncwarp` among the lanes in `some`, which may be the `whole` live warp.
    pub fn sync_warp(&mut self, id: WarpId, some: Mask, whole: bool) {
        let now = self.tick();
        let warp = &mut self.blocks[id.slot].warps[id.index];
        if whole {
            warp.floor = now;
        }
        if !whole || !warp.lanes.is_empty() {
            let known = self.snapshot(id, if whole { FULL } else { some });
            let warp = &mut self.blocks[id.slot].warps[id.index];
            lanes(some).for_each(|lane| warp.lane(lane).clone_from(&known));
        }
    }

    pub fn enter(&mut self, id: WarpId, some: Mask, gate: Gate) {
        self.tick();
        let known = self.snapshot(id, some);
        let keeper = if gate == Gate::Cluster { id.slot - id.rank } else { id.slot };
        self.blocks[keeper].gates.entry(gate).or_default().join(&known);
    }

    pub fn complete_cluster(&mut self, first: WarpId) {
        let keeper = &mut self.blocks[first.slot];
        keeper
            .gates
            .remove(&Gate::Cluster)
            .into_iter()
            .for_each(|known| keeper.cluster_completed = known);
    }

    pub fn leave(&mut self, id: WarpId, some: Mask, gate: Gate) {
        let news = match gate {
            Gate::Cluster => self.blocks[id.slot - id.rank].cluster_completed.clone(),
            Gate::Named(_) => self.blocks[id.slot].gates.get(&gate).cloned().unwrap_or_default(),
        };
        self.learn(id, some, &news);
    }
}
