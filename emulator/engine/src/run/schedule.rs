//! The order in which a rehearsal runs threads.
//!
//! A warp's turn ends at each flag, lock or ticket, so that all come to the same one together
//! whatever work lies before it. There its lanes may also fall asleep, and let others run far ahead.

use super::scratch::Scratch;
use super::turn::{FUEL, Turn};
use super::{Context, Core};
use crate::registers::first_lane;
use crate::state::{Flow, Group, Warp};

/// A rehearsal ends after this many basic blocks, or this many that synchronise.
const MAX_WORK: u64 = 1 << 21;
const MAX_MEETINGS: u64 = 1 << 16;
/// Moving 16 bytes of a matrix or of a bulk copy counts as this many basic blocks.
const PIECE_WORK: u64 = 2;

pub struct Schedule {
    seed: u64,
    random: u64,
    /// Whether the last warp of a block leads, and the last lane at an atomic.
    pub is_reversed: bool,
    /// How many clusters go side by side, unless they wait for more.
    pub abreast: usize,
    /// Lanes fall asleep at one in this many chances, and wake at one in this many turns. With 0,
    /// they never sleep, or wake only when all others are waiting.
    sleep_odds: u64,
    wake_odds: u64,
    /// Threads that may be hung are kept awake, so that they can be watched.
    pub allows_sleep: bool,
    /// The basic blocks that have run, and those of them that synchronise.
    pub work: u64,
    meetings: u64,
    /// How many instructions have changed global or shared memory.
    pub changes: u64,
    pub scratch: Scratch,
}

impl Schedule {
    /// Seed 0 runs all threads in step, and seed 1 is the real run backwards. The rest are random.
    pub fn new(seed: u64) -> Self {
        let (abreast, sleep_odds, wake_odds) = match seed as usize {
            0 => (usize::MAX, 0, 0),
            1 => (1, 0, 0),
            seed => {
                ([4, usize::MAX][seed / 2 % 2], [8, 2, 32][seed % 3], [0, 0, 8, 64, 0][seed % 5])
            }
        };
        Self {
            seed,
            random: seed,
            is_reversed: seed < 2 || seed % 2 == 1,
            abreast,
            sleep_odds,
            wake_odds,
            allows_sleep: true,
            work: 0,
            meetings: 0,
            changes: 0,
            scratch: Scratch::default(),
        }
    }

    /// The order in which a grid's clusters start.
    pub fn order(&mut self, clusters: u64) -> impl Iterator<Item = u64> + use<> {
        let first = if self.seed < 2 { 0 } else { self.next() % clusters };
        let is_reversed = self.is_reversed;
        let turned = (0..clusters).map(move |index| (first + index) % clusters);
        turned.map(move |index| if is_reversed { clusters - 1 - index } else { index })
    }

    pub fn is_over(&self) -> bool {
        self.work > MAX_WORK || self.meetings > MAX_MEETINGS
    }

    /// Half of the threads never do, so that they can get as far ahead as the others let them.
    fn falls_asleep(&mut self, thread: u64) -> bool {
        let is_sleepy = scramble(scramble(self.seed) ^ thread).is_multiple_of(2);
        is_sleepy && self.allows_sleep && self.one_in(self.sleep_odds)
    }

    fn next(&mut self) -> u64 {
        self.random = scramble(self.random);
        self.random
    }

    fn one_in(&mut self, odds: u64) -> bool {
        odds != 0 && self.next().is_multiple_of(odds)
    }
}

/// One step of SplitMix64.
fn scramble(bits: u64) -> u64 {
    let bits = bits.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}

impl Core {
    /// One instruction has moved so many pieces of 16 bytes. Each takes as long as some basic blocks.
    pub(super) fn charge_pieces(&mut self, pieces: usize) {
        self.schedule.iter_mut().for_each(|schedule| schedule.work += PIECE_WORK * pieces as u64);
    }

    pub(super) fn schedule(&mut self) -> &mut Schedule {
        self.schedule.as_mut().expect("a rehearsal has a schedule")
    }
}

impl Context<'_> {
    /// Runs the warp until some of its lanes have synchronised.
    pub(super) fn take_scheduled_turn(&mut self) -> Flow<Turn> {
        let schedule = self.core.schedule();
        if self.warp.asleep != 0 && schedule.one_in(schedule.wake_odds) {
            self.warp.asleep = 0;
        }
        if self.warp.ready.is_empty() {
            let Warp { ready, parked, asleep, .. } = self.warp;
            ready.extend(parked.extract_if(.., |group| group.lanes & *asleep == 0));
        }
        for _ in 0..FUEL {
            let Some(group) = self.warp.next_group() else { break };
            let block = &self.grid.program.blocks[group.pc as usize];
            if let Some(pc) = self.run_block(block, &self.code.blocks[group.pc as usize], group)? {
                self.warp.ready.push(Group { pc, ..group });
            }
            let (warp, schedule) = (&mut *self.warp, self.core.schedule());
            schedule.work += 1;
            schedule.meetings += u64::from(block.synchronises);
            let thread = warp.id.block << 10 | warp.id.thread(first_lane(group.lanes)) as u64;
            if block.synchronises && schedule.falls_asleep(thread) {
                warp.asleep |= group.lanes;
            }
            // Lanes that go round a loop after a look at a flag may be waiting for the other lanes.
            let polls = |next: &Group| {
                warp.polls > 0 && next.lanes & group.lanes != 0 && next.pc <= group.pc
            };
            let steps_aside = |next: &mut Group| next.lanes & warp.asleep != 0 || polls(next);
            let aside: Vec<_> = warp.ready.extract_if(.., steps_aside).collect();
            if !aside.is_empty() {
                warp.polls = 0;
                warp.parked.extend(aside);
            }
            if block.synchronises {
                break;
            }
        }
        Ok(Turn::Blocked)
    }
}
