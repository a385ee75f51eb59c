//! A list of records for each line of a buffer, all linked through one vector.

use super::record::Record;

/// An index into the entries plus one, or zero at the end of a list.
type Link = u32;

#[derive(Clone, Copy)]
#[repr(Rust, packed(8))]
struct Entry {
    /// The bytes of the line for which the record still counts.
    bytes: u128,
    record: Record,
    next: Link,
}

#[derive(Default)]
pub struct Lists {
    heads: Vec<Link>,
    /// For each line, the bytes that have had a record. A first access need not search the list.
    touched: Vec<u128>,
    entries: Vec<Entry>,
    /// The list of entries that can be used again.
    free: Link,
}

impl Lists {
    pub fn is_open(&self) -> bool {
        !self.heads.is_empty()
    }

    /// Makes an empty list for each line.
    pub fn open(&mut self, lines: usize) {
        // A large `vec!` of zeros takes up memory only where it is used.
        if lines > self.heads.capacity() {
            (self.heads, self.touched) = (vec![0; lines], vec![0; lines]);
        }
        self.heads.resize(lines, 0);
        self.touched.resize(lines, 0);
    }

    /// Drops all lists, but keeps their memory.
    pub fn close(&mut self) {
        self.heads.clear();
        self.touched.clear();
        self.entries.clear();
        self.free = 0;
    }

    /// Shows `visit` each record of some of `bytes`, newest first, with the bytes in common. It
    /// answers with those for which the record no longer counts.
    #[inline]
    pub fn prune(
        &mut self,
        line: usize,
        bytes: u128,
        mut visit: impl FnMut(&Record, u128) -> u128,
    ) {
        if self.touched[line] & bytes == 0 {
            return;
        }
        let (mut previous, mut link) = (None::<usize>, self.heads[line]);
        while let Some(index) = (link as usize).checked_sub(1) {
            let entry = &mut self.entries[index];
            let (common, next) = (entry.bytes & bytes, entry.next);
            if common != 0 {
                entry.bytes &= !visit(&entry.record, common);
            }
            if entry.bytes != 0 {
                previous = Some(index);
            } else {
                entry.next = std::mem::replace(&mut self.free, link);
                match previous {
                    Some(previous) => self.entries[previous].next = next,
                    None => self.heads[line] = next,
                }
            }
            link = next;
        }
    }

    #[inline]
    pub fn push(&mut self, line: usize, bytes: u128, record: Record) {
        let entry = Entry { bytes, record, next: self.heads[line] };
        self.touched[line] |= bytes;
        if let Some(index) = (self.free as usize).checked_sub(1) {
            self.heads[line] = self.free;
            self.free = std::mem::replace(&mut self.entries[index], entry).next;
        } else {
            self.entries.push(entry);
            self.heads[line] = self.entries.len() as Link;
        }
    }
}
