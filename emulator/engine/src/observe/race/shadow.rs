//! The accesses to one buffer that a later one could still race with.
//!
//! Each line of the buffer has a list of records. A plain write replaces all before it. Of like
//! accesses to a byte, the list keeps one from another block, one from another warp and one from
//! other lanes, which is enough to show a race at each distance.

use std::collections::HashMap;
use std::ops::Range;

use super::lists::Lists;
use super::overflow::Overflow;
use super::record::{Distance, Record, Volatility};
use super::signal::Signal;
use crate::program::{Action, Scope};

/// The bytes of a line: one for each bit of a `u128`.
pub const LINE: usize = 128;
/// The log may hold this many records, or one for each line if that is more.
const MIN_LOG: usize = 1 << 15;

/// The kind of all accesses so far. Until they are mixed, none can conflict with another.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Kind {
    #[default]
    Untouched,
    Reads,
    Atomics,
    Mixed,
}

#[derive(Default)]
pub struct Shadow {
    len: usize,
    so_far: Kind,
    /// Until they are mixed, accesses are only logged. Mostly the log is never read.
    log: Vec<Record>,
    /// Whether an access of another kind has ever followed reads or atomics, and so needed the log.
    pub has_needed_log: bool,
    /// In a speculative run there may be no log, on the bet that none will be needed.
    pub skips_log: bool,
    lists: Lists,
    /// For each line, the bytes that two blocks have used alike. If blocks are never ordered, an
    /// access of another kind races with one of those two, and no more records are needed.
    crowded: Vec<u128>,
    blocks_are_unordered: bool,
    /// Only where flags or locks may order some threads and not others.
    overflow: Option<Overflow>,
    /// By the offset of the flag.
    pub signals: HashMap<usize, Signal>,
}

/// Hears of an earlier access that conflicts, and of the bytes at which it does: a line's offset,
/// and a bit for each byte.
pub type OnConflict<'a> = &'a mut dyn FnMut(&Record, usize, u128);

impl Shadow {
    pub fn new(len: usize, blocks_are_unordered: bool, has_flags: bool) -> Self {
        Self {
            len,
            blocks_are_unordered,
            overflow: has_flags.then(Overflow::default),
            ..Self::default()
        }
    }

    /// Forgets everything, because all that follows is ordered after it.
    pub fn clear(&mut self) {
        if self.so_far != Kind::Untouched {
            self.so_far = Kind::Untouched;
            self.log.clear();
            self.lists.close();
            self.crowded.clear();
            self.signals.clear();
            self.overflow.iter_mut().for_each(|overflow| *overflow = Overflow::default());
        }
    }

    /// Takes plain reads in one step if there have been only such so far. Returns whether it has.
    #[inline(always)]
    pub fn add_reads(&mut self, records: impl Iterator<Item = Record>) -> bool {
        let takes = self.so_far == Kind::Reads && self.log_has_room();
        if takes && !self.skips_log {
            self.log.extend(records);
        }
        takes
    }

    /// Whether more plain reads would leave it as it is.
    pub fn ignores_reads(&self) -> bool {
        self.skips_log && self.so_far == Kind::Reads
    }

    /// Whether more atomics for the whole device would.
    pub fn ignores_atomics(&self) -> bool {
        self.skips_log && self.so_far == Kind::Atomics
    }

    #[inline(always)]
    fn log_has_room(&self) -> bool {
        !self.lists.is_open() && self.log.len() < MIN_LOG.max(self.len / LINE)
    }

    #[inline(always)]
    pub fn add(&mut self, record: Record, on_conflict: OnConflict) {
        let kind = match (record.scope, record.action) {
            _ if record.volatility == Volatility::Overwrite || record.is_peek() => Kind::Mixed,
            (Some(Scope::Device), _) if self.so_far != Kind::Reads || record.action.writes() => {
                Kind::Atomics
            }
            (_, Action::Load) => Kind::Reads,
            _ => Kind::Mixed,
        };
        if self.so_far == Kind::Untouched {
            self.so_far = kind;
        } else if self.so_far != kind && self.so_far != Kind::Mixed {
            (self.so_far, self.has_needed_log) = (Kind::Mixed, true);
        }
        if self.so_far == Kind::Mixed || !self.log_has_room() {
            self.insert(record, on_conflict);
        } else if !self.skips_log {
            self.log.push(record);
        }
    }

    /// Looks for what conflicts with a plain read, and need not remember it.
    pub fn compare(&mut self, read: Record, on_conflict: OnConflict) {
        if self.so_far != Kind::Mixed {
            return self.add(read, on_conflict);
        }
        for (line, bytes) in lines(read.bytes()) {
            self.overflow.iter_mut().for_each(|it| it.settle(line, bytes, &read, on_conflict));
            self.lists.prune(line, bytes, |old, common| {
                if read.conflicts_with(old) {
                    on_conflict(old, line * LINE, common);
                }
                0
            });
        }
    }

    fn insert(&mut self, record: Record, on_conflict: OnConflict) {
        if !self.lists.is_open() {
            self.replay_log();
        }
        let may_skip = !self.crowded.is_empty() && self.so_far != Kind::Mixed;
        self.insert_in_lines(record, may_skip, on_conflict);
    }

    fn replay_log(&mut self) {
        let lines = self.len.div_ceil(LINE);
        self.lists.open(lines);
        let (may_skip, mut log) = (self.blocks_are_unordered, std::mem::take(&mut self.log));
        if may_skip && !log.is_empty() {
            self.crowded = vec![0; lines];
        }
        for record in log.drain(..) {
            self.insert_in_lines(record, may_skip, &mut |_, _, _| {});
        }
        self.log = log;
    }

    /// If it `may_skip`, it leaves the crowded bytes as they are.
    fn insert_in_lines(&mut self, record: Record, may_skip: bool, on_conflict: OnConflict) {
        for (line, bytes) in lines(record.bytes()) {
            if !may_skip {
                self.insert_in_line(line, bytes, record, on_conflict);
            } else if record.absorbs || bytes & !self.crowded[line] != 0 {
                let shared = self.insert_in_line(line, bytes, record, on_conflict);
                // Two flags' readers cannot stand for an atomic that comes after them.
                let stands_for_all = record.scope.is_none() || record.changes;
                self.crowded[line] &= !bytes;
                self.crowded[line] |= if stands_for_all { shared } else { 0 };
            }
        }
    }

    /// Returns those of `bytes` that another block has used alike.
    fn insert_in_line(
        &mut self,
        line: usize,
        bytes: u128,
        new: Record,
        on_conflict: OnConflict,
    ) -> u128 {
        // For each distance, the bytes that already have a like record at it.
        let mut kept = [0; 3];
        self.overflow
            .iter_mut()
            .for_each(|overflow| overflow.settle(line, bytes, &new, on_conflict));
        self.lists.prune(line, bytes, |old, common| {
            if new.conflicts_with(old) {
                on_conflict(old, line * LINE, common);
            }
            if new.replaces(old) {
                common
            } else if old.is_like(&new) {
                let kept = &mut kept[old.distance(&new) as usize];
                let dropped = common & std::mem::replace(kept, *kept | common);
                if let Some(overflow) = &mut self.overflow
                    && dropped != 0
                    && !old.has_same_threads(&new)
                {
                    overflow.keep(line, dropped, *old);
                }
                dropped
            } else {
                0
            }
        });
        self.lists.push(line, bytes, new.outcome());
        kept[Distance::Blocks as usize]
    }
}

/// Each line that `bytes` touches, with a bit for each of its bytes in the range.
#[inline(always)]
fn lines(bytes: Range<usize>) -> impl Iterator<Item = (usize, u128)> {
    (bytes.start / LINE..bytes.end.div_ceil(LINE)).map(move |line| {
        let (before, after) = (
            bytes.start.saturating_sub(line * LINE),
            ((line + 1) * LINE).saturating_sub(bytes.end),
        );
        (line, u128::MAX << before & u128::MAX >> after)
    })
}
