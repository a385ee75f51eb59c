//! The present table: which host addresses have a device copy, and who keeps it there.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::{Error, Result};

/// The host addresses of an array.
pub fn addresses<T>(host: &[T]) -> Range<usize> {
    let Range { start, end } = host.as_ptr_range();
    start.addr()..end.addr()
}

/// What can keep an array on the device. Each is counted apart, so none can undo another.
#[derive(Clone, Copy)]
pub enum Holder {
    Region,
    Enter,
    Map,
}

/// An array that is present, and its copy.
pub struct Entry<C> {
    pub host: Range<usize>,
    pub copy: C,
    /// A count for each kind of [`Holder`].
    holds: [usize; 3],
}

impl<C> Entry<C> {
    pub fn holds(&mut self, holder: Holder) -> &mut usize {
        &mut self.holds[holder as usize]
    }

    pub fn total_holds(&self) -> usize {
        self.holds.iter().sum()
    }
}

/// Ranges that are neither empty nor overlapping, by their first address.
pub struct Table<C>(BTreeMap<usize, Entry<C>>);

impl<C> Table<C> {
    pub fn new() -> Self {
        Self(BTreeMap::new())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The entry that holds all of `host`.
    pub fn find(&mut self, host: &Range<usize>) -> Result<&mut Entry<C>> {
        // Of the entries that start before its end, only the last could hold it.
        match self.0.range_mut(..host.end).next_back() {
            Some((_, entry)) if entry.host.end > host.start => {
                let holds_all = entry.host.start <= host.start && host.end <= entry.host.end;
                holds_all.then_some(entry).ok_or(Error::PartlyPresent)
            }
            _ => Err(Error::Absent),
        }
    }

    /// Adds a range that is absent, with one hold on it.
    pub fn insert(&mut self, host: Range<usize>, copy: C, holder: Holder) {
        let mut entry = Entry { host, copy, holds: [0; 3] };
        *entry.holds(holder) = 1;
        self.0.insert(entry.host.start, entry);
    }

    /// Lets go of one hold. If it was the last, the entry leaves the table and is returned.
    pub fn release(&mut self, host: &Range<usize>, holder: Holder) -> Result<Option<Entry<C>>> {
        let entry = self.find(host)?;
        *entry.holds(holder) = entry.holds(holder).checked_sub(1).ok_or(Error::NotEntered)?;
        let (start, is_free) = (entry.host.start, entry.total_holds() == 0);
        Ok(if is_free { self.0.remove(&start) } else { None })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_is_present_absent_or_partly_present() {
        let mut table = Table::new();
        table.insert(10..20, 'a', Holder::Region);
        table.insert(20..30, 'b', Holder::Region);
        let mut find = |host| table.find(&host).map(|entry| entry.copy);
        assert_eq!([10..20, 19..20, 20..21].map(&mut find), [Ok('a'), Ok('a'), Ok('b')]);
        assert_eq!([0..10, 30..40].map(&mut find), [Err(Error::Absent); 2]);
        assert_eq!([9..11, 19..21, 29..31, 0..40].map(find), [Err(Error::PartlyPresent); 4]);
    }

    #[test]
    fn an_exit_cannot_take_a_regions_hold() {
        let mut table = Table::new();
        table.insert(0..8, (), Holder::Region);
        assert_eq!(table.release(&(0..8), Holder::Enter).err(), Some(Error::NotEntered));
        assert!(table.release(&(0..8), Holder::Region).unwrap().is_some());
        assert_eq!(table.len(), 0);
    }
}
