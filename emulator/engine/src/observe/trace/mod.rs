//! Records what warps do, for `--trace`.
//!
//! Nobody knows beforehand which blocks a finding will name. So every block is logged, cheaply, and
//! the oldest logs are dropped as room runs out. Only at the end do the logs of the chosen and the
//! named blocks become a [`Trace`](report::trace::Trace).

mod assemble;
mod fragments;
mod log;
mod sides;
mod steps;

use std::collections::{HashMap, VecDeque};

use report::Finding;
use report::trace::{Action as Deed, Buffer as Described, Element, Kind};

use super::counters::{sectors, wavefronts};
use super::{Event, Target};
use crate::geometry::{flatten, volume};
use crate::kernel::Launch;
use crate::program::{Action, Agent, MatrixOperation, Site};
use crate::ptx::Space;
use crate::registers::{FULL, LANES, Mask, lanes};
use crate::state::{Buffer, Grid, Group, Warp, WarpId};
use log::{BlockLog, Entry, Request};

/// The logs of finished blocks that nothing has asked for may have this many entries in all.
const SPARE_ENTRIES: usize = 1 << 19;
/// Only so many of a launch's findings have their blocks kept.
const MOST_FINDINGS: usize = 16;

pub struct Recorder {
    launch: Launch,
    /// The blocks that go into the trace in any case.
    chosen: Vec<u64>,
    /// The chosen blocks that have not started.
    awaited: Vec<u64>,
    /// Counts entries, and so orders them.
    clock: u64,
    /// The log of the block in each slot.
    running: Vec<BlockLog>,
    /// The logs of finished blocks: the ones that are wanted, and the latest of the others.
    kept: Vec<BlockLog>,
    spare: VecDeque<BlockLog>,
    spare_entries: usize,
    /// The buffers met so far, and the number of each. A shared array's key has its block's rank.
    buffers: Vec<Described>,
    numbers: HashMap<(Buffer, Option<usize>), usize>,
    /// The findings so far, each with the time at which it was noticed.
    noticed: Vec<(Finding, u64)>,
    /// The warp that ran last.
    latest: Option<WarpId>,
}

impl Recorder {
    pub fn new(grid: &Grid, chosen: &[[u32; 3]]) -> Self {
        let chosen = Vec::from_iter(chosen.iter().map(|&index| flatten(index, grid.launch.grid)));
        Self {
            launch: grid.launch.clone(),
            awaited: chosen.clone(),
            chosen,
            clock: 0,
            running: Vec::new(),
            kept: Vec::new(),
            spare: VecDeque::new(),
            spare_entries: 0,
            buffers: Vec::new(),
            numbers: HashMap::new(),
            noticed: Vec::new(),
            latest: None,
        }
    }

    /// `first` is the block's first warp.
    pub fn start_block(&mut self, first: WarpId) {
        let warps = volume(self.launch.block).div_ceil(LANES as u64) as usize;
        let log = BlockLog::new(first.block, warps, self.chosen.contains(&first.block));
        self.awaited.retain(|&block| block != first.block);
        self.running.resize_with(self.running.len().max(first.slot + 1), BlockLog::default);
        let finished = std::mem::replace(&mut self.running[first.slot], log);
        self.spare_entries += finished.len();
        self.spare.push_back(finished);
        while self.spare_entries > SPARE_ENTRIES
            && let Some(oldest) = self.spare.pop_front()
        {
            self.spare_entries -= oldest.len();
            self.kept.extend(oldest.is_wanted.then_some(oldest));
        }
    }

    /// Whether a chosen block has yet to start.
    pub fn awaits_a_block(&self) -> bool {
        !self.awaited.is_empty()
    }

    /// Keeps the logs that the new ones among `findings` will need.
    pub fn notice<'a>(&mut self, findings: impl Iterator<Item = &'a Finding>) {
        for finding in findings.take(MOST_FINDINGS).skip(self.noticed.len()) {
            self.noticed.push((finding.clone(), self.clock));
            for (_, label) in &finding.labels {
                let Some((block, _)) = self.launch.thread_named_in(label) else { continue };
                let logs = self.running.iter_mut().chain(&mut self.spare).chain(&mut self.kept);
                logs.filter(|log| log.is_of(block)).for_each(BlockLog::want);
            }
        }
    }

    /// A group starts a basic block.
    pub fn enter(&mut self, warp: &Warp, group: Group) {
        let program = &self.launch.kernel.program;
        let first = program.blocks[group.pc as usize].sites.start;
        let caller = Some(warp.own_site(program, group.lanes, first)).filter(|&own| own != first);
        self.latest = Some(warp.id);
        self.log(warp.id, Entry::Enter { pc: group.pc, lanes: group.lanes, caller });
    }

    /// It has run that, and the lanes in `taken` take its end.
    pub fn leave(&mut self, warp: WarpId, taken: Mask) {
        self.log(warp, Entry::Leave { taken });
    }

    /// A barrier lets a warp go.
    pub fn release(&mut self, warp: WarpId, lanes: Mask) {
        self.log(warp, Entry::Release { lanes });
    }

    /// An access has been made. `shared` gives the shared memory of the block of a rank.
    pub fn access<'a>(&mut self, event: &Event, shared: impl Fn(usize) -> &'a [u128]) {
        if event.touch.agent == Agent::AsyncReadEnd {
            return;
        }
        let (touch, buffer) = (event.touch, self.number(event));
        let (start, [cost, ideal]) = match event.target {
            Target::Global(buffer) => (buffer.host().cast_const(), sectors(event, buffer.base)),
            Target::Shared { rank, variable } => {
                let words = shared(rank).as_ptr().cast::<u8>();
                (words.wrapping_add(event.grid.shared[variable].start), wavefronts(event))
            }
        };
        let mut bytes = Vec::with_capacity(LANES * touch.size);
        for range in event.runs.iter().map(|run| run.bytes(touch.size)) {
            // SAFETY: the lanes have just used these bytes, and the buffer is still held.
            let used = unsafe { std::slice::from_raw_parts(start.add(range.start), range.len()) };
            bytes.extend_from_slice(used);
        }
        let kind = match touch.action {
            Action::Load => Kind::Read,
            Action::Store | Action::Deliver | Action::Post => Kind::Write,
            Action::Update => Kind::Atomic,
            Action::Claim => Kind::Copy,
        };
        let is_free = touch.space == Some(Space::Const)
            || touch.has_phases
            || touch.agent != Agent::Thread
            || matches!(touch.action, Action::Deliver | Action::Post);
        let request = Request {
            buffer,
            kind,
            size: touch.size,
            element: touch.size / usize::from(touch.elements.max(1)),
            runs: event.runs.into(),
            bytes,
            is_bulk: touch.agent != Agent::Thread,
            costs: if is_free { [0; 2] } else { [cost as u32, ideal as u32] },
        };
        self.log(event.warp, Entry::Access { site: touch.site, request: request.into() });
    }

    /// Each of `some` lanes has read one of `values`.
    pub fn shuffle(
        &mut self,
        warp: &Warp,
        site: Site,
        some: Mask,
        sources: &[u32; LANES],
        values: &[u32; LANES],
    ) {
        let source = |lane: usize| sources[lane] as usize % LANES;
        let deed = Deed::Shuffle {
            sources: lanes(some).map(|lane| source(lane) as u8).collect(),
            values: lanes(some).map(|lane| values[source(lane)].into()).collect(),
            offered: lanes(some).map(|lane| values[lane].into()).collect(),
            element: Element::Unsigned(4),
        };
        self.collective(warp, site, some, deed);
    }

    /// Some lanes have put in `offered` and got `results`.
    pub fn vote(
        &mut self,
        warp: &Warp,
        site: Site,
        some: Mask,
        [offered, results]: [&[u64; LANES]; 2],
    ) {
        let list = |row: &[u64; LANES]| lanes(some).map(|lane| row[lane].into()).collect();
        self.collective(
            warp,
            site,
            some,
            Deed::Vote { offered: list(offered), values: list(results) },
        );
    }

    pub fn sync_warp(&mut self, warp: &Warp, site: Site, lanes: Mask) {
        self.collective(warp, site, lanes, Deed::SyncWarp);
    }

    pub fn matrix(&mut self, warp: &Warp, site: Site, operation: &MatrixOperation) {
        if let Some(deed) = fragments::describe(operation, warp.id.index) {
            self.collective(warp, site, FULL, deed);
        }
    }

    fn collective(&mut self, warp: &Warp, site: Site, lanes: Mask, deed: Deed) {
        let site = warp.own_site(&self.launch.kernel.program, lanes, site);
        self.log(warp.id, Entry::Collective { site, lanes, deed: deed.into() });
    }

    fn log(&mut self, warp: WarpId, entry: Entry) {
        self.clock += 1;
        self.running[warp.slot].push(warp.index, self.clock, entry);
    }

    /// The number of the buffer that `event` uses.
    fn number(&mut self, event: &Event) -> usize {
        let neighbour = match event.target {
            Target::Shared { rank, .. } if rank != event.warp.rank => Some(rank),
            _ => None,
        };
        *self.numbers.entry((event.target.buffer(), neighbour)).or_insert_with(|| {
            self.buffers.push(assemble::describe(event, neighbour));
            self.buffers.len() - 1
        })
    }
}
