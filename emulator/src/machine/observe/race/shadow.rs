//! The accesses to one buffer that a later one could still race with.
//!
//! Each line of the buffer has a list of records. A plain write replaces all before it. Of like
//! accesses to a byte, the list keeps one from another block, one from another warp and one from
//! other lanes, which is enough to show a race at each distance.

use std::collections::HashMap;
use std::ops::Range;

use super::order::Signal;
use super::record::{Distance, Record};
use crate::machine::run::{Action, Scope};

/// The bytes of a line: one for each bit of a `u128`.
const LINE: usize = 128;
/// The log may hold this many records, or one for each line if that is more.
const MIN_LOG: usize = 1 << 15;

#[derive(Clone, Copy)]
#[repr(Rust, packed(8))]
struct Entry {
    /// The bytes of the line for which the record still counts.
    bytes: u128,
    record: Record,
    /// An index into the entries plus one, or zero at the end of the list.
    next: u32,
}

/// What all accesses so far have in common, so that none can conflict with another.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Peace {
    Untouched,
    Reads,
    Atomics,
    Broken,
}

pub struct Shadow {
    len: usize,
    peace: Peace,
    /// While there is peace, accesses are only logged. Mostly the log is never read.
    log: Vec<Record>,
    heads: Vec<u32>,
    /// For each line, the bytes that have a record. A first access need not search the list.
    touched: Vec<u128>,
    entries: Vec<Entry>,
    free: u32,
    /// For each line, the bytes that two blocks have used in peace. If blocks are never ordered,
    /// whatever breaks the peace races with one of those two, and no more records are needed.
    crowded: Vec<u128>,
    blocks_are_unordered: bool,
    /// By the offset of the flag.
    pub signals: HashMap<usize, Signal>,
}

/// Hears of an earlier access that conflicts, and of the bytes at which it does: a line's offset,
/// and a bit for each byte.
pub type Witness<'a> = &'a mut dyn FnMut(&Record, usize, u128);

impl Shadow {
    pub fn new(len: usize, blocks_are_unordered: bool) -> Self {
        let (log, heads, touched, entries, crowded, signals) = Default::default();
        Self {
            len,
            peace: Peace::Untouched,
            log,
            heads,
            touched,
            entries,
            free: 0,
            crowded,
            blocks_are_unordered,
            signals,
        }
    }

    /// Forgets everything, because all that follows is ordered after it.
    pub fn clear(&mut self) {
        if self.peace != Peace::Untouched {
            (self.peace, self.free) = (Peace::Untouched, 0);
            self.log.clear();
            self.heads.clear();
            self.touched.clear();
            self.entries.clear();
            self.crowded.clear();
            self.signals.clear();
        }
    }

    #[inline(always)]
    pub fn add(&mut self, record: Record, witness: Witness) {
        let kind = match (record.scope, record.action) {
            (Some(Scope::Device), _) if self.peace != Peace::Reads || record.action.writes() => {
                Peace::Atomics
            }
            (_, Action::Load) => Peace::Reads,
            _ => Peace::Broken,
        };
        self.peace =
            if self.peace == kind || self.peace == Peace::Untouched { kind } else { Peace::Broken };
        if self.peace != Peace::Broken
            && self.heads.is_empty()
            && self.log.len() < MIN_LOG.max(self.len / LINE)
        {
            self.log.push(record);
        } else {
            self.insert(record, witness);
        }
    }

    fn insert(&mut self, record: Record, witness: Witness) {
        if self.heads.is_empty() {
            self.replay_log();
        }
        let may_skip = !self.crowded.is_empty() && self.peace != Peace::Broken;
        for (line, bytes) in lines(record.bytes()) {
            if !may_skip {
                self.insert_in_line(line, bytes, record, witness);
            } else if record.absorbs || bytes & !self.crowded[line] != 0 {
                let shared = self.insert_in_line(line, bytes, record, witness);
                self.crowded[line] = self.crowded[line] & !bytes | shared;
            }
        }
    }

    fn replay_log(&mut self) {
        let lines = self.len.div_ceil(LINE);
        // A large `vec!` of zeros takes up memory only where it is used.
        if lines > self.heads.capacity() {
            (self.heads, self.touched) = (vec![0; lines], vec![0; lines]);
        }
        self.heads.resize(lines, 0);
        self.touched.resize(lines, 0);
        if !self.log.is_empty() {
            if self.blocks_are_unordered {
                self.crowded = vec![0; lines];
            }
            let (peace, mut log) =
                (std::mem::replace(&mut self.peace, Peace::Reads), std::mem::take(&mut self.log));
            log.drain(..).for_each(|record| self.insert(record, &mut |_, _, _| {}));
            (self.peace, self.log) = (peace, log);
        }
    }

    /// Returns those of `bytes` that another block has used alike.
    fn insert_in_line(
        &mut self,
        line: usize,
        bytes: u128,
        record: Record,
        witness: Witness,
    ) -> u128 {
        let replaces_all = record.action.writes() && record.scope.is_none();
        let mut kept = [0; 3];
        let (mut previous, mut link) =
            (0, if self.touched[line] & bytes == 0 { 0 } else { self.heads[line] });
        self.touched[line] |= bytes;
        while link != 0 {
            let entry = &mut self.entries[link as usize - 1];
            let (old, common, next) = (&entry.record, entry.bytes & bytes, entry.next);
            if common != 0 {
                if old.conflicts_with(&record) {
                    witness(old, line * LINE, common);
                }
                let is_absorbed = record.absorbs && old.scope.is_some() && old.action.writes();
                if replaces_all
                    || is_absorbed
                    || old.is_like(&record) && old.has_same_owners(&record)
                {
                    entry.bytes &= !common;
                } else if old.is_like(&record) {
                    let kept = &mut kept[old.distance(&record) as usize];
                    entry.bytes &= !(common & *kept);
                    *kept |= common;
                }
            }
            if entry.bytes == 0 {
                entry.next = std::mem::replace(&mut self.free, link);
                *(if previous == 0 {
                    &mut self.heads[line]
                } else {
                    &mut self.entries[previous as usize - 1].next
                }) = next;
            } else {
                previous = link;
            }
            link = next;
        }

        let entry = Entry { bytes, record: record.outcome(), next: self.heads[line] };
        self.heads[line] = if self.free == 0 {
            self.entries.push(entry);
            self.entries.len() as u32
        } else {
            let next_free =
                std::mem::replace(&mut self.entries[self.free as usize - 1], entry).next;
            std::mem::replace(&mut self.free, next_free)
        };
        kept[Distance::Blocks as usize]
    }
}

/// Each line that `bytes` touches, with a bit for each of its bytes in the range.
fn lines(bytes: Range<usize>) -> impl Iterator<Item = (usize, u128)> {
    (bytes.start / LINE..bytes.end.div_ceil(LINE)).map(move |line| {
        let (before, after) = (
            bytes.start.saturating_sub(line * LINE),
            ((line + 1) * LINE).saturating_sub(bytes.end),
        );
        (line, u128::MAX << before & u128::MAX >> after)
    })
}
