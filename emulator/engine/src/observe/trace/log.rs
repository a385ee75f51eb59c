//! The raw log of one block. It is bounded, however long the block runs.

use std::collections::VecDeque;

use report::trace::{Action, Kind};

use crate::observe::Run;
use crate::program::{Pc, Site};
use crate::registers::Mask;

/// A block's warps share room for this many of their first entries, and of their latest.
const FIRST: usize = 8192;
const LATEST: usize = 2048;
/// Fewer warps than this do not get more room, since nobody would step through it all.
const FEWEST_SHARERS: usize = 8;

pub enum Entry {
    /// A group starts a basic block. If that is the toolkit's, it goes by the name of its `caller`.
    Enter {
        pc: Pc,
        lanes: Mask,
        caller: Option<Site>,
    },
    /// It has run the basic block, and the lanes in `taken` take its end.
    Leave {
        taken: Mask,
    },
    Access {
        site: Site,
        request: Box<Request>,
    },
    Collective {
        site: Site,
        lanes: Mask,
        deed: Box<Action>,
    },
    /// A barrier lets these lanes go.
    Release {
        lanes: Mask,
    },
    /// Entries were dropped here.
    Gap,
}

/// What one instruction did to one buffer.
pub struct Request {
    pub buffer: usize,
    pub kind: Kind,
    /// The bytes that a lane moves, and those of one element of them.
    pub size: usize,
    pub element: usize,
    pub runs: Box<[Run]>,
    /// What the runs cover, one after the other.
    pub bytes: Vec<u8>,
    /// The sectors or wavefronts that it takes, and the fewest that it could.
    pub costs: [u32; 2],
    /// Whether it is one of several by which a bulk copy or a `wgmma` goes through a tile.
    pub is_bulk: bool,
}

/// An entry and its time.
pub type Timed = (u64, Entry);

#[derive(Default)]
pub struct BlockLog {
    /// The block's number in the grid.
    pub block: u64,
    /// Whether it was chosen, or a finding names it.
    pub is_wanted: bool,
    pub warps: Vec<WarpLog>,
}

#[derive(Default)]
pub struct WarpLog {
    /// The first entries, and those that led up to a finding.
    pub lasting: Vec<Timed>,
    latest: VecDeque<Timed>,
    /// Whether entries were dropped between the two.
    has_gap: bool,
}

impl BlockLog {
    pub fn new(block: u64, warps: usize, is_wanted: bool) -> Self {
        Self { block, is_wanted, warps: (0..warps).map(|_| WarpLog::default()).collect() }
    }

    pub fn is_of(&self, block: u64) -> bool {
        self.block == block && !self.warps.is_empty()
    }

    /// How many entries it holds, counting one for each warp besides.
    pub fn len(&self) -> usize {
        self.warps.iter().map(|warp| 1 + warp.lasting.len() + warp.latest.len()).sum()
    }

    pub fn push(&mut self, warp: usize, time: u64, entry: Entry) {
        let (sharers, log) = (self.warps.len().max(FEWEST_SHARERS), &mut self.warps[warp]);
        if log.lasting.len() * sharers < FIRST {
            return log.lasting.push((time, entry));
        }
        if log.latest.len() * sharers >= LATEST {
            log.latest.pop_front();
            log.has_gap = true;
        }
        log.latest.push_back((time, entry));
    }

    /// Marks it as wanted, and makes its latest entries last.
    pub fn want(&mut self) {
        self.is_wanted = true;
        for log in &mut self.warps {
            if std::mem::take(&mut log.has_gap) {
                log.lasting.extend(log.lasting.last().map(|&(time, _)| (time, Entry::Gap)));
            }
            log.lasting.extend(log.latest.drain(..));
        }
    }
}
