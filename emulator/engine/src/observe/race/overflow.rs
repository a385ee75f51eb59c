//! The accesses that a line's short list has no room for.
//!
//! That list keeps a few of many like accesses, which will do where threads are ordered alike. With
//! flags and locks, the one that it drops may be the only one that nothing orders. So those wait
//! here for the next access that conflicts with them.

use std::collections::HashMap;

use super::record::{Record, Volatility};
use super::shadow::{LINE, OnConflict};

/// The most records that are kept for one buffer.
const MOST: usize = 1 << 20;

#[derive(Default)]
pub struct Overflow {
    /// By the line, and whether they write.
    piles: HashMap<(usize, bool), Pile>,
    /// How many of their records read, and how many write.
    lens: [usize; 2],
}

#[derive(Default)]
struct Pile {
    /// Each record has the bytes of the line for which it counts. `bytes` is the union of those.
    records: Vec<(u128, Record)>,
    bytes: u128,
}

impl Overflow {
    pub fn keep(&mut self, line: usize, bytes: u128, record: Record) {
        let is_plain_read = record.scope.is_none() && !record.action.writes();
        if self.lens[0] + self.lens[1] < MOST && (is_plain_read || record.changes) {
            let pile = self.piles.entry((line, record.action.writes())).or_default();
            pile.records.push((bytes, record));
            pile.bytes |= bytes;
            self.lens[usize::from(record.action.writes())] += 1;
        }
    }

    /// Shows `on_conflict` those that conflict with `new` on `bytes` of a line, and then forgets them.
    #[inline]
    pub fn settle(&mut self, line: usize, bytes: u128, new: &Record, on_conflict: OnConflict) {
        if self.lens == [0; 2] {
            return;
        }
        let ends_atomics =
            new.scope.is_none() || new.absorbs || new.volatility == Volatility::Overwrite;
        for (writes, is_due) in [(false, new.action.writes()), (true, ends_atomics)] {
            let len = &mut self.lens[usize::from(writes)];
            let pile = (is_due && *len > 0).then(|| self.piles.get_mut(&(line, writes))).flatten();
            let Some(pile) = pile.filter(|pile| pile.bytes & bytes != 0) else { continue };
            *len -= pile.records.len();
            pile.bytes &= !bytes;
            pile.records.retain_mut(|(theirs, old)| {
                if *theirs & bytes != 0 && new.conflicts_with(old) {
                    on_conflict(old, line * LINE, *theirs & bytes);
                }
                *theirs &= !bytes;
                *theirs != 0
            });
            *len += pile.records.len();
        }
    }
}
