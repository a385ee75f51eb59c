//! Counts what Nsight Compute counts: instructions, requests, sectors, wavefronts and atomics.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::steps::Steps;
use super::{Event, Target};
use crate::machine::program::{BasicBlock, End, Program, Site};
use crate::machine::registers::{LANES, Mask, lanes};
use crate::machine::run::{Action, Grid, Group, WarpId};
use crate::ptx::Space;

/// Global memory moves in sectors of this many bytes.
const SECTOR: usize = 32;
/// Shared memory has this many banks, each a word of `BANK_WIDTH` bytes wide.
const BANKS: usize = 32;
const BANK_WIDTH: usize = 4;

#[derive(Clone, Copy)]
enum Counter {
    WarpInstructions,
    ThreadInstructions,
    DivergentBranches,
    GlobalLoadRequests,
    GlobalLoadSectors,
    GlobalStoreRequests,
    GlobalStoreSectors,
    GlobalIdealSectors,
    SharedLoadRequests,
    SharedLoadWavefronts,
    SharedStoreRequests,
    SharedStoreWavefronts,
    SharedIdealWavefronts,
    GlobalAtomicRequests,
    GlobalAtomicSectors,
    GlobalAtomics,
    SharedAtomicRequests,
    SharedAtomicWavefronts,
    SharedAtomics,
    AsyncCopyRequests,
    AsyncCopyWavefronts,
    AsyncCopyBytes,
    Shuffles,
    Votes,
    AbsentLanes,
}
use Counter::*;

/// The JSON field of each [`Counter`].
const FIELDS: [&str; 25] = [
    "warp_instructions",
    "thread_instructions",
    "divergent_branches",
    "global_load_requests",
    "global_load_sectors",
    "global_store_requests",
    "global_store_sectors",
    "global_ideal_sectors",
    "shared_load_requests",
    "shared_load_wavefronts",
    "shared_store_requests",
    "shared_store_wavefronts",
    "shared_ideal_wavefronts",
    "global_atomic_requests",
    "global_atomic_sectors",
    "global_atomics",
    "shared_atomic_requests",
    "shared_atomic_wavefronts",
    "shared_atomics",
    "async_copy_requests",
    "async_copy_wavefronts",
    "async_copy_bytes",
    "shuffles",
    "votes",
    "absent_lanes",
];

type Tally = [u64; FIELDS.len()];

pub struct Counters {
    /// For each basic block, the warps and the threads that ran it.
    visits: Vec<[u64; 2]>,
    /// For each instruction, the other counters.
    sites: Vec<Tally>,
    fences: u64,
    pub steps: Steps,
}

impl Counters {
    pub fn new(program: &Program) -> Self {
        Self {
            visits: vec![[0; 2]; program.blocks.len()],
            sites: vec![Tally::default(); program.places.len()],
            fences: 0,
            steps: Steps::default(),
        }
    }

    #[inline]
    pub fn count_block(&mut self, warp: WarpId, group: Group, block: &BasicBlock, taken: Mask) {
        let [warps, threads] = &mut self.visits[group.pc as usize];
        (*warps, *threads) = (*warps + 1, *threads + u64::from(group.lanes.count_ones()));
        if taken != 0
            && taken != group.lanes
            && matches!(block.end, End::Jump(_) | End::Exit | End::Return)
        {
            self.count_divergence(block);
        }
        if let End::Collective(collective) = &block.end
            && taken != 0
            && (collective.is_shuffle() || collective.is_vote())
        {
            let counter = if collective.is_vote() { Votes } else { Shuffles };
            self.sites[block.last_site() as usize][counter as usize] += 1;
            self.steps.take(warp, 1);
        }
    }

    pub fn count_divergence(&mut self, block: &BasicBlock) {
        self.sites[block.last_site() as usize][DivergentBranches as usize] += 1;
    }

    /// A collective's mask names the lanes in `absent`, whose threads have ended without it.
    pub fn count_absent(&mut self, site: Site, absent: Mask) {
        self.sites[site as usize][AbsentLanes as usize] += u64::from(absent.count_ones());
    }

    pub fn count_fence(&mut self, warp: WarpId) {
        self.fences += 1;
        self.steps.fence(warp);
    }

    pub fn count_access(&mut self, event: &Event) {
        let (touch, is_global) = (event.touch, matches!(event.target, Target::Global(_)));
        let [requests, passes] = match (is_global, touch.action) {
            _ if touch.space == Some(Space::Const) => return,
            // An mbarrier is no data, and a copy has been counted when it started.
            _ if touch.has_phases => return self.steps.access(event),
            (_, Action::Deliver | Action::Post) => return,
            (true, Action::Load) => [GlobalLoadRequests, GlobalLoadSectors],
            (true, Action::Store) => [GlobalStoreRequests, GlobalStoreSectors],
            (true, Action::Update) => [GlobalAtomicRequests, GlobalAtomicSectors],
            (false, Action::Load) => [SharedLoadRequests, SharedLoadWavefronts],
            (false, Action::Store) => [SharedStoreRequests, SharedStoreWavefronts],
            (false, Action::Update) => [SharedAtomicRequests, SharedAtomicWavefronts],
            (_, Action::Claim) => [AsyncCopyRequests, AsyncCopyWavefronts],
        };
        let (fewest, [actual, ideal]) = match event.target {
            Target::Global(buffer) => (GlobalIdealSectors, sectors(event, buffer.base)),
            Target::Shared { .. } => (SharedIdealWavefronts, wavefronts(event)),
        };
        let tally = &mut self.sites[event.site as usize];
        let mut add = |counter: Counter, amount: usize| tally[counter as usize] += amount as u64;
        add(requests, usize::from(!event.repeats));
        add(passes, actual);
        add(fewest, ideal);
        let threads = || event.lanes().count_ones() as usize;
        match touch.action {
            Action::Update => add(if is_global { GlobalAtomics } else { SharedAtomics }, threads()),
            Action::Claim => add(AsyncCopyBytes, threads() * touch.size),
            _ => {}
        }
        self.steps.access(event);
    }

    /// The launch's record: the sums over all workers, in total and for each source line.
    pub fn record(workers: &[Self], grid: &Grid) -> Map<String, Value> {
        let (mut total, mut lines) = (Tally::default(), BTreeMap::<_, Tally>::new());
        for worker in workers {
            for (block, &[warps, threads]) in
                grid.program.blocks.iter().zip(&worker.visits).filter(|(_, visits)| visits[0] > 0)
            {
                for site in block.sites.clone().map(|site| site as usize) {
                    let (place, mut tally) = (&grid.program.places[site], worker.sites[site]);
                    (tally[WarpInstructions as usize], tally[ThreadInstructions as usize]) =
                        (warps, threads);
                    for sum in [&mut total, lines.entry((place.file(), place.line())).or_default()]
                    {
                        sum.iter_mut().zip(tally).for_each(|(sum, amount)| *sum += amount);
                    }
                }
            }
        }
        let mut record = object(FIELDS.into_iter().zip(total.map(Value::from)));
        let launch = grid.launch;
        record.extend(object([
            ("type", json!("launch")),
            ("kernel", json!(launch.kernel.name)),
            ("grid", json!(launch.grid)),
            ("block", json!(launch.block)),
            ("fences", json!(workers.iter().map(|worker| worker.fences).sum::<u64>())),
            ("longest_thread", json!(workers.iter().map(|worker| worker.steps.longest).max())),
            ("lines", lines.into_iter().map(line_record).collect()),
        ]));
        record
    }
}

fn object(fields: impl IntoIterator<Item = (&'static str, Value)>) -> Map<String, Value> {
    fields.into_iter().map(|(field, value)| (field.into(), value)).collect()
}

/// Most of a line's counters are zero. Those are left out, since every launch lists every line.
fn line_record(((file, line), tally): ((&str, u32), Tally)) -> Map<String, Value> {
    let counted = FIELDS.into_iter().zip(tally).filter(|&(_, count)| count > 0);
    let counted = counted.map(|(field, count)| (field, count.into()));
    object(counted.chain([("file", json!(file)), ("line", json!(line))]))
}

/// The sectors that an access touches, and the fewest that could hold its bytes.
fn sectors(event: &Event, base: u64) -> [usize; 2] {
    let (mut ranges, skew) = ([(0, 0); LANES], base as usize % SECTOR);
    for (range, run) in ranges.iter_mut().zip(event.runs) {
        let bytes = run.bytes(event.touch.size);
        *range = (bytes.start + skew, bytes.end + skew);
    }
    let ranges = &mut ranges[..event.runs.len()];
    ranges.sort_unstable();
    let (mut sectors, mut bytes, mut reached) = (0, 0, 0usize);
    for &mut (start, end) in ranges {
        let end = end.max(reached);
        sectors += end.div_ceil(SECTOR) - (start / SECTOR).max(reached.div_ceil(SECTOR));
        bytes += end - start.max(reached);
        reached = end;
    }
    [sectors, bytes.div_ceil(SECTOR)]
}

/// The passes that the banks need for an access, and those it would need without conflicts.
///
/// One pass gives one word from each bank. Lanes that move 8 or 16 bytes are served a half or a
/// quarter of the warp at a time, or twice as many if neighbouring lanes share their addresses.
/// Lanes can share a word, unless they update it atomically.
fn wavefronts(event: &Event) -> [usize; 2] {
    let (size, is_atomic) = (event.touch.size, event.touch.action == Action::Update);
    let extent = event
        .runs
        .iter()
        .map(|run| run.bytes(size))
        .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
    if size <= BANK_WIDTH
        && !is_atomic
        && extent.is_some_and(|bytes| {
            bytes.end - bytes.start / BANK_WIDTH * BANK_WIDTH <= BANKS * BANK_WIDTH
        })
    {
        return [1, 1];
    }
    let (mut active, mut units) = (0, [0; LANES]);
    let unit = size.max(BANK_WIDTH);
    for run in event.runs {
        active |= run.mask();
        run.lanes().for_each(|lane| units[lane] = run.offset_of(lane, size) >> unit.ilog2());
    }
    let pairs_agree = |distance: usize| {
        lanes(active).all(|lane| {
            active >> (lane ^ distance) & 1 == 0 || units[lane] == units[lane ^ distance]
        })
    };
    let per_pass = BANKS * BANK_WIDTH / unit;
    let may_pair = unit > BANK_WIDTH && event.touch.action == Action::Load;
    let width =
        if may_pair && (pairs_agree(1) || pairs_agree(2)) { 2 * per_pass } else { per_pass };

    let phases =
        (0..LANES).step_by(width).map(|first| active & Mask::MAX >> (LANES - width) << first);
    phases.filter(|&phase| phase != 0).fold([0, 0], |[actual, ideal], phase| {
        // For each group of banks, the first lanes to ask it for each different unit.
        let mut askers: [Mask; BANKS] = [0; BANKS];
        for lane in lanes(phase) {
            let others = &mut askers[units[lane] & (per_pass - 1)];
            let is_new = is_atomic || lanes(*others).all(|other| units[other] != units[lane]);
            *others |= Mask::from(is_new) << lane;
        }
        [actual + askers.into_iter().map(Mask::count_ones).fold(0, u32::max) as usize, ideal + 1]
    })
}
