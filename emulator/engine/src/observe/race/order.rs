//! Happens-before: which earlier accesses each running thread is ordered after.
//!
//! One counter ticks at every synchronisation, and each access is stamped with it. `__syncthreads`
//! and `__syncwarp` merely raise a floor below which the block's or the warp's accesses are ordered.
//! Only fences and partial barriers give threads vector clocks of their own.

use std::collections::HashMap;

use super::clock::{Time, VectorClock};
use crate::isa::WARPGROUP;
use crate::program::Scope;
use crate::registers::{FULL, LANES, Mask, lanes};
use crate::state::WarpId;

/// A barrier for some of a block's threads, or for a whole cluster.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum PartialBarrier {
    Named(u32),
    /// `wgmma.wait_group`. One warp's wait shows that the products of all four are complete, and so
    /// that all came as far as the commit. It says nothing of what they have done since.
    Warpgroup(usize),
    Cluster,
}

/// Marks the block of an epoch that is no thread's own, but that of the copies which it has started.
/// A barrier for the block does not wait for those.
pub const COPIER: u64 = 1 << 40;
/// Marks in the same way the last reads of a thread's `wgmma` products.
pub const PRODUCTS: u64 = 1 << 41;

/// Who made an access, and when.
#[derive(Clone, Copy, PartialEq)]
pub struct Epoch {
    pub block: u64,
    pub thread: usize,
    pub time: Time,
}

/// The keys under which a clock knows of a thread: by its block, its warp, and itself.
fn keys(block: u64, thread: usize) -> [u64; 3] {
    // Each block has a range of keys: one for each thread, then for each warp, and last its own.
    const THREADS: usize = 1024;
    const RANGE: usize = 2 * THREADS;
    let first = block.wrapping_mul(RANGE as u64) & u64::MAX >> 1;
    [RANGE - 1, THREADS + thread / LANES, thread].map(|key| first + key as u64)
}

/// The key of the copies that one thread has started.
pub fn copier_key(id: WarpId, lane: usize) -> u64 {
    keys(id.block | COPIER, id.thread(lane))[2]
}

/// The key under which a clock knows when the word at `address` was last read as a flag.
pub fn word_key(address: u64) -> u64 {
    1 << 62 | address
}

/// What counts as being ordered after an access.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Proof {
    /// All that the memory model asks for.
    Seen,
    /// The same, but for the fence on the reading side of a flag.
    Heard,
}

#[derive(Clone, Default)]
struct Knowledge {
    seen: VectorClock,
    /// What flags have told, by the [`Scope`] of the fence that makes it seen.
    heard: [VectorClock; 2],
    /// What was seen at the last fence of each [`Scope`]: that is what a flag publishes.
    fenced: [VectorClock; 2],
}

impl Knowledge {
    fn join(&mut self, other: &Self) {
        self.join_news(other);
        self.fenced.iter_mut().zip(&other.fenced).for_each(|(ours, theirs)| ours.join(theirs));
    }

    /// Whether the two are one and the same, which is quicker to tell than equality.
    fn is(&self, other: &Self) -> bool {
        let pairs =
            self.heard.iter().zip(&other.heard).chain(self.fenced.iter().zip(&other.fenced));
        self.seen.is(&other.seen) && pairs.into_iter().all(|(ours, theirs)| ours.is(theirs))
    }

    fn join_news(&mut self, other: &Self) {
        self.seen.join(&other.seen);
        self.heard.iter_mut().zip(&other.heard).for_each(|(ours, theirs)| ours.join(theirs));
    }

    /// Whether it reaches past `time` under any of `keys`.
    fn covers(&self, keys: &[u64], time: Time, proof: Proof) -> bool {
        let covers = |clock: &VectorClock| {
            !clock.is_empty() && keys.iter().any(|&key| time < clock.get(key))
        };
        covers(&self.seen) || proof == Proof::Heard && self.heard.iter().any(covers)
    }
}

#[derive(Default)]
struct BlockOrder {
    floor: Time,
    /// What every thread of the block knows.
    common: Knowledge,
    warps: Vec<WarpOrder>,
    /// What those who arrived at each barrier knew. The cluster's is kept by its first block.
    barriers: HashMap<PartialBarrier, Knowledge>,
    cluster_completed: Knowledge,
}

#[derive(Default)]
struct WarpOrder {
    floor: Time,
    /// Empty until a lane knows something of its own.
    lanes: Vec<LaneOrder>,
}

#[derive(Default)]
struct LaneOrder {
    known: Knowledge,
    /// When it last passed a fence of each scope. Its own accesses before then count as fenced too.
    fences: [Time; 2],
}

impl WarpOrder {
    fn lane(&mut self, lane: usize) -> &mut LaneOrder {
        self.lanes.resize_with(LANES, LaneOrder::default);
        &mut self.lanes[lane]
    }

    /// Applies `change` to what each of `some` lanes knows. Mostly they know the same, and so one's
    /// result serves the next.
    fn teach(&mut self, some: Mask, change: impl Fn(&mut Knowledge)) {
        let mut last = None::<[Knowledge; 2]>;
        for lane in lanes(some) {
            let known = &mut self.lane(lane).known;
            match &last {
                Some([before, after]) if known.is(before) => known.clone_from(after),
                _ => {
                    let before = known.clone();
                    change(known);
                    last = Some([before, known.clone()]);
                }
            }
        }
    }

    /// What each of `some` lanes knows, unless the one before it knows the same.
    fn distinct_knowledge(&self, some: Mask) -> impl Iterator<Item = &Knowledge> {
        let (all, mut last) = (lanes(some).filter_map(|lane| self.lanes.get(lane)), None);
        all.map(|own| &own.known)
            .filter(move |&own| !last.replace(own).is_some_and(|it| own.is(it)))
    }

    /// Adds what the lanes in `some` know and have fenced to `known`.
    fn pool(&self, id: WarpId, some: Mask, known: &mut Knowledge) {
        let owners = || lanes(some).filter_map(|lane| Some((lane, self.lanes.get(lane)?)));
        self.distinct_knowledge(some).for_each(|own| known.join(own));
        for (scope, fenced) in known.fenced.iter_mut().enumerate() {
            let by_all = owners()
                .map(|(_, own)| own.fences[scope])
                .min()
                .filter(|_| some == FULL)
                .unwrap_or(0);
            fenced.raise(keys(id.block, id.thread(0))[1], by_all);
            for (lane, own) in owners().filter(|(_, own)| own.fences[scope] > by_all) {
                fenced.raise(keys(id.block, id.thread(lane))[2], own.fences[scope]);
            }
        }
    }
}

#[derive(Default)]
pub struct Order {
    pub now: Time,
    /// Whether any copy has landed for an mbarrier.
    pub has_copiers: bool,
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
    pub fn warp_follows(&self, id: WarpId, earlier: Epoch, proof: Proof) -> bool {
        let (block, time) = (&self.blocks[id.slot], earlier.time);
        let by_floor = || {
            time < block.floor
                || earlier.thread / LANES == id.index && time < block.warps[id.index].floor
        };
        earlier.block == id.block && by_floor()
            || block.common.covers(&keys(earlier.block, earlier.thread)[..2], time, proof)
    }

    /// Whether one thread is ordered after `earlier`.
    pub fn follows(&self, id: WarpId, lane: usize, earlier: Epoch, proof: Proof) -> bool {
        (earlier.block, earlier.thread) == (id.block, id.thread(lane))
            || self.warp_follows(id, earlier, proof)
            || self.knows(id, lane, &keys(earlier.block, earlier.thread), earlier.time, proof)
    }

    /// Whether what one thread knows reaches past `time` under any of `keys`.
    pub fn knows(&self, id: WarpId, lane: usize, keys: &[u64], time: Time, proof: Proof) -> bool {
        let block = &self.blocks[id.slot];
        let own = block.warps[id.index].lanes.get(lane).map(|own| &own.known);
        [&block.common].into_iter().chain(own).any(|known| known.covers(keys, time, proof))
    }

    /// All that some lanes know, their own accesses so far included.
    fn snapshot(&self, id: WarpId, some: Mask) -> Knowledge {
        let (block, [block_key, warp_key, _]) =
            (&self.blocks[id.slot], keys(id.block, id.thread(0)));
        let (warp, mut known) = (&block.warps[id.index], block.common.clone());
        warp.pool(id, some, &mut known);
        known.seen.raise(block_key, block.floor);
        known.seen.raise(warp_key, if some == FULL { self.now } else { warp.floor });
        lanes(some)
            .filter(|_| some != FULL)
            .for_each(|lane| known.seen.raise(keys(id.block, id.thread(lane))[2], self.now));
        known
    }

    fn learn(&mut self, id: WarpId, some: Mask, news: &Knowledge) {
        self.blocks[id.slot].warps[id.index].teach(some, |known| known.join(news));
    }

    pub fn fence(&mut self, id: WarpId, some: Mask, scope: Scope) {
        let (now, common) = (self.tick(), self.snapshot(id, 0));
        let warp = &mut self.blocks[id.slot].warps[id.index];
        warp.teach(some, |own| {
            own.join_news(&common);
            let Knowledge { seen, heard, fenced } = own;
            heard[..=scope as usize].iter_mut().for_each(|news| seen.join(&std::mem::take(news)));
            let mut known = seen.clone();
            known.join(&heard[Scope::Device as usize]);
            fenced[..=scope as usize].fill(known);
        });
        lanes(some).for_each(|lane| warp.lane(lane).fences[..=scope as usize].fill(now));
    }

    /// Whether one thread has passed a fence since its block's last barrier.
    pub fn has_fenced(&self, id: WarpId, lane: usize) -> bool {
        let own = self.blocks[id.slot].warps[id.index].lanes.get(lane);
        own.is_some_and(|own| own.fences[Scope::Block as usize] > 0)
    }

    /// Whether any lane of the warp has passed a fence, or been synchronised with one that has.
    pub fn may_publish(&self, id: WarpId) -> bool {
        let block = &self.blocks[id.slot];
        !block.warps[id.index].lanes.is_empty()
            || !block.common.fenced[Scope::Block as usize].is_empty()
    }

    /// Some lanes wait for their own copies.
    pub fn await_copies(&mut self, id: WarpId, some: Mask) {
        if self.has_copiers {
            let (now, warp) = (self.tick(), &mut self.blocks[id.slot].warps[id.index]);
            for lane in lanes(some) {
                warp.lane(lane).known.seen.raise(copier_key(id, lane), now);
            }
        }
    }

    /// What some lanes would publish to each [`Scope`].
    pub fn fenced(&self, id: WarpId, some: Mask) -> [VectorClock; 2] {
        let block = &self.blocks[id.slot];
        let mut known = Knowledge { fenced: block.common.fenced.clone(), ..Knowledge::default() };
        block.warps[id.index].pool(id, some, &mut known);
        known.fenced
    }

    /// Some lanes learn `news` from a flag. It may take a `fence` of some scope to make it count.
    pub fn receive(&mut self, id: WarpId, some: Mask, news: &VectorClock, fence: Option<Scope>) {
        // Lanes that spin together know the same, so one's join serves the next.
        let (mut before, mut after) = (VectorClock::default(), news.clone());
        for lane in lanes(if news.is_empty() { 0 } else { some }) {
            let known = &mut self.blocks[id.slot].warps[id.index].lane(lane).known;
            let clock = fence.map_or(&mut known.seen, |scope| &mut known.heard[scope as usize]);
            if !clock.is(&before) {
                (before, after) = (clock.clone(), clock.clone());
                after.join(news);
            }
            clock.clone_from(&after);
        }
    }

    /// Some lanes read the word with this [`word_key`], and so come after all writes to it.
    pub fn read_word(&mut self, id: WarpId, some: Mask, key: u64) {
        let mut news = VectorClock::default();
        news.raise(key, self.tick());
        self.receive(id, some, &news, None);
    }

    /// `__syncthreads` in the block of `first`.
    pub fn sync_block(&mut self, first: WarpId) {
        let now = self.tick();
        let block = &mut self.blocks[first.slot];
        block.floor = now;
        for (index, warp) in
            block.warps.iter_mut().enumerate().filter(|(_, warp)| !warp.lanes.is_empty())
        {
            warp.pool(WarpId { index, ..first }, FULL, &mut block.common);
            warp.lanes.clear();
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
            lanes(some).for_each(|lane| warp.lane(lane).known.clone_from(&known));
        }
    }

    /// A shuffle or a vote among the lanes in `some`. It does not order their own accesses, but
    /// passes on what any has learnt from a flag, as when one lane waits for all.
    pub fn exchange(&mut self, id: WarpId, some: Mask) {
        let warp = &mut self.blocks[id.slot].warps[id.index];
        if !warp.lanes.is_empty() {
            let mut pooled = Knowledge::default();
            warp.distinct_knowledge(some).for_each(|own| pooled.join_news(own));
            for lane in lanes(some) {
                let known = &mut warp.lanes[lane].known;
                (known.seen, known.heard) = (pooled.seen.clone(), pooled.heard.clone());
            }
        }
    }

    pub fn reach_barrier(&mut self, id: WarpId, some: Mask, barrier: PartialBarrier) {
        let (now, mut known) = (self.tick(), Knowledge::default());
        match barrier {
            PartialBarrier::Warpgroup(_) => {
                known.seen.raise(keys(id.block | PRODUCTS, id.thread(0))[1], now)
            }
            _ => known = self.snapshot(id, some),
        }
        let keeper = if barrier == PartialBarrier::Cluster { id.slot - id.rank } else { id.slot };
        self.blocks[keeper].barriers.entry(barrier).or_default().join(&known);
    }

    pub fn commit_products(&mut self, id: WarpId) {
        self.tick();
        let (known, barrier) =
            (self.snapshot(id, FULL), PartialBarrier::Warpgroup(id.index / WARPGROUP));
        self.blocks[id.slot].barriers.entry(barrier).or_default().join(&known);
    }

    /// Whether any thread of the block of `first` is ordered after `earlier`.
    pub fn anyone_follows(&self, first: WarpId, earlier: Epoch) -> bool {
        let mut warps =
            (0..self.blocks[first.slot].warps.len()).map(|index| WarpId { index, ..first });
        warps.any(|id| (0..LANES).any(|lane| self.follows(id, lane, earlier, Proof::Heard)))
    }

    pub fn complete_cluster(&mut self, first: WarpId) {
        let keeper = &mut self.blocks[first.slot];
        if let Some(known) = keeper.barriers.remove(&PartialBarrier::Cluster) {
            keeper.cluster_completed = known;
        }
    }

    pub fn pass_barrier(&mut self, id: WarpId, some: Mask, barrier: PartialBarrier) {
        let news = match barrier {
            PartialBarrier::Cluster => self.blocks[id.slot - id.rank].cluster_completed.clone(),
            PartialBarrier::Named(_) | PartialBarrier::Warpgroup(_) => {
                self.blocks[id.slot].barriers.get(&barrier).cloned().unwrap_or_default()
            }
        };
        self.learn(id, some, &news);
    }
}
