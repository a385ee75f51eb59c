//! Watches a launch: the checks, the counters and the footprint.
//!
//! The executor reports what happens and never asks what became of it, so nothing here changes a
//! kernel's results.

mod counters;
mod event;
mod findings;
mod footprint;
mod init;
mod naming;
mod ownership;
mod precedent;
mod proxy;
mod race;
mod source;
mod steps;
pub mod sync;
mod trace;
mod undefined;

use counters::Counters;
pub use event::{Event, Run, Target};
use findings::Findings;
use footprint::Touched;
use init::Init;
use ownership::Ownership;
pub use precedent::Precedent;
use proxy::Proxies;
pub use race::PartialBarrier;
use race::Races;
use trace::Recorder;

use crate::kernel::Outcome;
use crate::memory::Footprint;
use crate::program::{Agent, BasicBlock, Function, Scope, Site, Touch};
use crate::registers::{Mask, lanes};
use crate::state::{Grid, Group, Origin, Severity, Taint, Undefined, Warp, WarpId};
use report::settings::{Check, Settings};

/// The checks and the counters of one worker.
#[derive(Default)]
pub struct Observer {
    /// Whether anything here wants to hear of accesses to memory.
    pub watches_memory: bool,
    /// Whether undefined bits can arise, and have to be followed.
    pub follows_values: bool,
    /// Whether a thread has gone by a division by zero, and so may loop for billions of rounds.
    pub has_lost_count: bool,
    /// Only if the launch is traced.
    pub recorder: Option<Box<Recorder>>,
    counters: Option<Counters>,
    init: Option<Init>,
    races: Option<Races>,
    /// That part of the race check which only bulk copies and `wgmma` need.
    proxies: Option<Proxies>,
    /// It is kept as long as the launch may still be run speculatively.
    ownership: Option<Ownership>,
    /// Whether this run is speculative. Global memory then has only the check on `ownership`.
    is_speculative: bool,
    sync: Option<sync::SyncCheck>,
    touched: Option<Touched>,
    watch: Option<Box<sync::Watch>>,
    findings: Findings,
}

/// What is left of an observer when its worker has finished.
pub struct Observations {
    pub recorder: Option<Box<Recorder>>,
    findings: Findings,
    counters: Option<Counters>,
    touched: Option<Touched>,
}

impl Observer {
    /// Whether one observer has to see the whole launch, to word what it finds.
    pub fn must_see_all(settings: &Settings, wants_footprint: bool) -> bool {
        wants_footprint || settings.checks.has(Check::Init) || settings.checks.has(Check::Race)
    }

    pub fn new(grid: &Grid, wants_footprint: bool) -> Self {
        let Settings { checks, counters, .. } = *grid.settings;
        let mut observer = Self {
            watches_memory: false,
            follows_values: checks.has(Check::Init) || checks.has(Check::Sync),
            has_lost_count: false,
            recorder: grid.host.blocks_to_trace().map(|chosen| Recorder::new(grid, chosen).into()),
            counters: counters.then(|| Counters::new(grid.program)),
            init: checks.has(Check::Init).then(Init::default),
            races: checks.has(Check::Race).then(Races::default),
            proxies: (checks.has(Check::Race) && grid.program.traits.uses_async_proxy)
                .then(Proxies::default),
            ownership: None,
            is_speculative: false,
            sync: checks.has(Check::Sync).then(sync::SyncCheck::default),
            touched: wants_footprint.then(Touched::default),
            watch: None,
            findings: Findings::default(),
        };
        observer.watches_memory = observer.has_listener();
        observer
    }

    /// Whether anything but a watch wants to hear of accesses to memory.
    fn has_listener(&self) -> bool {
        self.follows_values
            || self.counters.is_some()
            || self.races.is_some()
            || self.recorder.is_some()
            || self.touched.is_some()
    }

    pub fn for_races() -> Self {
        Self { watches_memory: true, races: Some(Races::default()), ..Self::default() }
    }

    /// Tells the recorder, if there is one, of the findings so far, and then of what `happens`.
    #[inline(always)]
    pub fn record(&mut self, happens: impl FnOnce(&mut Recorder)) {
        if let Some(recorder) = &mut self.recorder {
            recorder.notice(self.findings.so_far());
            happens(recorder);
        }
    }

    /// `first` is the block's first warp.
    pub fn block_started(&mut self, grid: &Grid, first: WarpId) {
        self.record(|recorder| recorder.start_block(first));
        self.counters.iter_mut().for_each(|counters| counters.steps.start_block(first.slot));
        self.init.iter_mut().for_each(|init| init.start_block(grid, first));
        self.races.iter_mut().for_each(|races| races.start_block(grid, first));
        self.proxies.iter_mut().for_each(|proxies| proxies.start_block(grid, first));
        self.ownership.iter_mut().for_each(|ownership| ownership.start_block(first));
    }

    /// All threads of the block whose `first` warp this is have exited.
    pub fn block_ended(&mut self, grid: &Grid, first: WarpId) {
        self.races.iter_mut().for_each(|races| races.end_block(grid, first, &mut self.findings));
    }

    /// Moves a [`sync::Watch`] on to its next phase, and gives its verdict after the last.
    pub fn watch<'a>(
        &mut self,
        grid: &Grid,
        warps: impl Iterator<Item = &'a Warp>,
    ) -> Option<sync::Spin> {
        match &mut self.watch {
            None => (self.watch, self.watches_memory) = (Some(Box::default()), true),
            Some(watch) if watch.is_in_first_phase() => watch.start_second_phase(grid.program),
            Some(_) => return self.stop_watching()?.verdict(grid.program, warps),
        }
        None
    }

    pub fn checks_sync(&self) -> bool {
        self.sync.is_some()
    }

    pub fn checks_races(&self) -> bool {
        self.races.is_some()
    }

    pub fn is_watching(&self) -> bool {
        self.watch.is_some()
    }

    pub fn stop_watching(&mut self) -> Option<Box<sync::Watch>> {
        let watch = self.watch.take()?;
        self.watches_memory = self.has_listener();
        Some(watch)
    }

    #[inline(always)]
    pub fn basic_block_starts(&mut self, warp: &Warp, group: Group) {
        self.watch.iter_mut().for_each(|watch| watch.basic_block_starts(warp, group));
        self.record(|recorder| recorder.enter(warp, group));
    }

    /// A group has run a basic block, and the lanes in `taken` take its end.
    #[inline(always)]
    pub fn basic_block_ran(
        &mut self,
        warp: &mut Warp,
        group: Group,
        block: &BasicBlock,
        taken: Mask,
    ) {
        self.record(|recorder| recorder.leave(warp.id, taken));
        if self.sync.is_some() {
            warp.history.note_branch(group, block);
        }
        if let Some(counters) = &mut self.counters {
            counters.count_block(warp.id, group, block, taken);
        }
    }

    /// A group's lanes have picked different entries of a jump table.
    pub fn table_diverged(&mut self, block: &BasicBlock) {
        self.counters.iter_mut().for_each(|counters| counters.count_divergence(block));
    }

    /// Returns whether plain reads of the same buffer need not be told from now on. That holds until
    /// an access that is told says otherwise, a watch starts, or for shared memory the block meets.
    #[inline]
    pub fn access(&mut self, event: &Event, warp: &mut Warp) -> bool {
        let mut ignores_reads = self.recorder.is_none();
        if let Some(counters) = &mut self.counters {
            counters.count_access(event);
            ignores_reads = false;
        }
        if let Some(init) = self.init.as_mut().filter(|_| event.touch.agent != Agent::AsyncReadEnd)
        {
            ignores_reads &= init.access(event, &mut warp.undefined, &mut self.findings);
        }
        let is_global = matches!(event.target, Target::Global(_));
        if let Some(proxies) = self.proxies.as_mut().filter(|_| !is_global) {
            proxies.access(event, &mut self.findings);
            ignores_reads = false;
        }
        if let Some(races) = self.races.as_mut().filter(|_| !(self.is_speculative && is_global)) {
            ignores_reads &= races.access(event, &mut self.findings);
        }
        if let (Some(ownership), Target::Global(buffer)) = (&mut self.ownership, event.target) {
            // What becomes of unwritten bytes may depend on the bytes around them.
            let is_defined = warp.undefined.loaded.is_empty() && warp.undefined.blanks.is_empty();
            match ownership.access(event, buffer).filter(|_| is_defined) {
                Some(is_input) => ignores_reads &= is_input,
                None => self.ownership = None,
            }
        }
        if let Some(touched) = self.touched.as_mut().filter(|_| is_global) {
            touched.access(event, warp);
            ignores_reads = false;
        }
        if let Some(watch) = &mut self.watch {
            watch.access(event);
            ignores_reads = false;
        }
        if self.sync.is_some() && event.touch.action.writes() {
            warp.note_write(event.grid.program, event.lanes(), event.touch.site);
        }
        ignores_reads
    }

    /// Some lanes start a function.
    pub fn function_entered(&self, warp: &mut Warp, function: &Function, lanes: Mask) {
        if self.init.is_some() {
            function.unset.iter().for_each(|&register| warp.undefined.unset(register, lanes));
        }
    }

    /// Some lanes, or none, divide an integer by zero.
    pub fn divided_by_zero(&self, warp: &mut Warp, site: Site, some: Mask) {
        let taint =
            Taint { bits: u64::MAX, origin: Origin::Quotient(site), severity: Severity::Computed };
        let tainted = lanes(if self.init.is_some() { some } else { 0 });
        warp.undefined.loaded.extend(tainted.map(|lane| (0, lane, taint)));
    }

    /// One lane uses the local variables at `offset`, of which these bytes have been `written`.
    #[inline]
    pub fn access_local(
        &self,
        touch: &Touch,
        [lane, offset]: [usize; 2],
        written: &mut Vec<bool>,
        undefined: &mut Undefined,
    ) {
        if self.init.is_some() {
            init::access_local(touch, [lane, offset], written, undefined);
        }
    }

    /// A kernel has freed the buffer at `base`.
    pub fn freed(&mut self, base: u64) {
        self.races.iter_mut().for_each(|races| races.forget(base));
        self.touched.iter_mut().for_each(|touched| touched.has_freed = true);
        self.stop_watching(); // A watch cannot follow the heap.
    }

    pub fn fence(&mut self, warp: WarpId, lanes: Mask, scope: Scope) {
        self.counters.iter_mut().for_each(|counters| counters.count_fence(warp));
        self.races.iter_mut().for_each(|races| races.order.fence(warp, lanes, scope));
    }

    #[inline]
    pub fn lanes_exit(&mut self, grid: &Grid, warp: &Warp, some: Mask) {
        if self.proxies.is_some() {
            proxy::look_for_unfinished_stores(grid, warp, some, &mut self.findings);
        }
    }

    pub fn proxy_fence(&mut self, warp: WarpId) {
        self.proxies.iter_mut().for_each(|proxies| proxies.fence(warp));
    }

    /// A tensor copy or a descriptor names the tile at `address` in shared memory.
    pub fn tile_named(&mut self, grid: &Grid, warp: &Warp, touch: &Touch, address: u64) {
        if self.proxies.is_some() {
            proxy::look_at_alignment(grid, warp, touch, address, &mut self.findings);
        }
    }

    /// A `wgmma` lacks the fence that PTX asks for.
    pub fn product_unfenced(&mut self, grid: &Grid, warp: &Warp, site: Site) {
        if self.sync.is_some() {
            sync::report_unfenced_product(grid, warp, site, &mut self.findings);
        }
    }

    pub fn products_committed(&mut self, warp: WarpId) {
        self.races.iter_mut().for_each(|races| races.order.commit_products(warp));
    }

    /// A warp works out a product of so many multiply-adds.
    pub fn count_product(&mut self, site: Site, multiply_adds: usize) {
        self.counters.iter_mut().for_each(|counters| counters.count_product(site, multiply_adds));
    }

    /// A bulk copy has moved `bytes`, by accesses of these two kinds.
    pub fn count_bulk_copy(&mut self, site: Site, ends: [Touch; 2], bytes: u64) {
        self.counters.iter_mut().for_each(|counters| counters.count_bulk_copy(site, ends, bytes));
    }

    /// Some lanes wait for the asynchronous copies that they have started.
    pub fn copies_awaited(&mut self, warp: WarpId, lanes: Mask) {
        self.races.iter_mut().for_each(|races| races.order.await_copies(warp, lanes));
    }

    /// Some lanes arrive at a barrier that is not for the whole block.
    pub fn barrier_reached(&mut self, warp: WarpId, lanes: Mask, barrier: PartialBarrier) {
        self.counters.iter_mut().for_each(|counters| counters.steps.meet(warp, false));
        self.races.iter_mut().for_each(|races| races.order.reach_barrier(warp, lanes, barrier));
    }

    /// Some lanes pass such a barrier.
    pub fn barrier_passed(&mut self, warp: WarpId, lanes: Mask, barrier: PartialBarrier) {
        self.record(|recorder| recorder.release(warp, lanes));
        self.counters.iter_mut().for_each(|counters| counters.steps.meet(warp, true));
        self.races.iter_mut().for_each(|races| races.order.pass_barrier(warp, lanes, barrier));
    }

    /// Every thread of a cluster that has not exited has arrived at its barrier.
    pub fn cluster_met(&mut self, grid: &Grid, warps: &[&Warp]) {
        self.races.iter_mut().for_each(|races| races.cluster_met(grid, warps[0].id));
        self.sync.iter_mut().for_each(|sync| sync.cluster_met(grid, warps, &mut self.findings));
    }

    /// Every thread of a block that has not exited waits at the same barrier.
    pub fn block_met(&mut self, grid: &Grid, warps: &mut [Warp]) {
        self.counters.iter_mut().for_each(|counters| counters.steps.block_met(warps));
        self.races.iter_mut().for_each(|races| races.block_met(grid, warps[0].id));
        self.sync.iter_mut().for_each(|sync| sync.block_met(grid, warps, &mut self.findings));
        self.record(|recorder| warps.iter().for_each(|warp| recorder.release(warp.id, warp.live)));
    }

    /// The lanes in `present` complete a collective for `members`.
    pub fn lanes_met(
        &mut self,
        grid: &Grid,
        warp: &mut Warp,
        site: Site,
        members: Mask,
        present: Mask,
    ) {
        let absent = members & warp.threads & !present;
        self.counters.iter_mut().for_each(|counters| counters.count_absent(site, absent));
        self.races.iter_mut().for_each(|races| races.order.exchange(warp.id, present));
        self.sync.iter_mut().for_each(|sync| {
            sync.lanes_met(grid, warp, site, [members, present], &mut self.findings)
        });
    }

    /// The lanes in `present` complete a `__syncwarp`, the only collective that orders memory.
    pub fn warp_synchronised(&mut self, warp: &Warp, present: Mask) {
        self.races
            .iter_mut()
            .for_each(|races| races.order.sync_warp(warp.id, present, present == warp.live));
    }

    pub fn finish(self) -> Observations {
        Observations {
            recorder: self.recorder,
            findings: self.findings,
            counters: self.counters,
            touched: self.touched,
        }
    }
}

impl Observations {
    /// Puts together what all workers saw.
    pub fn conclude(
        observers: Vec<Self>,
        grid: &Grid,
        mut footprint: Option<&mut Footprint>,
    ) -> Outcome {
        let (mut findings, mut counters) = (Vec::new(), Vec::new());
        for observer in observers {
            findings.push(observer.findings);
            counters.extend(observer.counters);
            if let (Some(touched), Some(footprint)) = (observer.touched, footprint.as_deref_mut()) {
                touched.add_to(footprint, grid);
            }
        }
        Outcome {
            fault: None,
            trace: None,
            findings: Findings::merge(findings, &grid.launch.kernel.name),
            record: grid.settings.counters.then(|| Counters::record(&counters, grid)),
        }
    }
}
