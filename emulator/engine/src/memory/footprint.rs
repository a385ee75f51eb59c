//! The global memory that one launch, copy or library call touched.

use std::collections::BTreeMap;
use std::ops::Range;

use report::Place;

use super::Allocation;

/// What an access does to memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Access {
    /// A plain read.
    Read,
    /// A plain write.
    Write,
    /// A plain read that only decides whether to make an atomic update of the same word.
    Peek,
    /// An atomic read, or a volatile read of a flag.
    Watch,
    /// A volatile write. It may overlap a [`Self::Watch`], but no other write.
    Signal,
    /// An atomic write or update.
    Atomic,
}

impl Access {
    /// Whether the two race if they share a byte and nothing orders them.
    pub fn conflicts_with(self, other: Self) -> bool {
        use Access::*;
        !matches!(
            (self.min(other), self.max(other)),
            (Read | Peek | Watch, Read | Peek | Watch)
                | (Watch, Signal | Atomic)
                | (Atomic, Atomic)
        )
    }

    /// Whether its conflict with `other` is against the rules, but commonly harmless.
    pub fn only_peeks_at(self, other: Self) -> bool {
        (self.min(other), self.max(other)) == (Self::Peek, Self::Atomic)
    }

    /// Whether it expects company.
    pub(crate) fn is_strong(self) -> bool {
        matches!(self, Self::Watch | Self::Signal | Self::Atomic)
    }
}

/// Who touched some bytes: the kind of access and, in a kernel, the source line.
pub type Toucher = (Access, Option<Place>);

/// Where an access stands to the locks and flags of its kernel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Guard {
    /// It comes after a look at one.
    pub is_acquired: bool,
    /// It comes before a fence and a write to one.
    pub is_released: bool,
}

/// Sets of addresses, one for each toucher.
#[derive(Debug, Default)]
pub struct Footprint(BTreeMap<(Toucher, Guard), Ranges>);

impl Footprint {
    /// Allocating or freeing a buffer counts as writing all of it.
    pub fn of_whole(buffer: &Allocation) -> Self {
        let mut footprint = Self::default();
        footprint.add((Access::Write, None), Some(buffer.base..buffer.end()));
        footprint
    }

    /// Adds the addresses that `toucher` has used.
    pub fn add(&mut self, toucher: Toucher, ranges: impl IntoIterator<Item = Range<u64>>) {
        self.add_guarded(toucher, Guard::default(), ranges);
    }

    pub(crate) fn add_guarded(
        &mut self,
        toucher: Toucher,
        guard: Guard,
        ranges: impl IntoIterator<Item = Range<u64>>,
    ) {
        self.0.entry((toucher, guard)).or_default().extend(ranges);
    }

    /// Each toucher's addresses, by the kind of access and then by line.
    pub fn parts(&self) -> impl DoubleEndedIterator<Item = (&Toucher, Guard, &Ranges)> {
        self.0.iter().map(|((toucher, guard), ranges)| (toucher, *guard, ranges))
    }

    /// What may be a lock or a flag.
    pub fn flags(&self) -> Ranges {
        let atomic = self.parts().filter(|((access, _), ..)| access.is_strong());
        atomic.flat_map(|(.., ranges)| ranges.iter()).collect()
    }
}

/// Disjoint ranges, as a map from start to end.
#[derive(Debug, Default)]
pub struct Ranges(BTreeMap<u64, u64>);

impl Ranges {
    fn insert(&mut self, mut range: Range<u64>) {
        if range.is_empty() {
            return;
        }
        while let Some((&start, &end)) = self.0.range(..=range.end).next_back()
            && end >= range.start
        {
            self.0.remove(&start);
            range = range.start.min(start)..range.end.max(end);
        }
        self.0.insert(range.start, range.end);
    }

    /// The ranges, in the order of their addresses.
    pub fn iter(&self) -> impl Iterator<Item = Range<u64>> {
        self.0.iter().map(|(&start, &end)| start..end)
    }

    /// Whether the two share an address.
    pub fn meet(&self, other: &Self) -> bool {
        let (few, many) = if self.0.len() <= other.0.len() { (self, other) } else { (other, self) };
        few.iter().any(|range| {
            many.0.range(..range.end).next_back().is_some_and(|(_, &end)| end > range.start)
        })
    }
}

impl Extend<Range<u64>> for Ranges {
    fn extend<I: IntoIterator<Item = Range<u64>>>(&mut self, ranges: I) {
        ranges.into_iter().for_each(|range| self.insert(range));
    }
}

impl FromIterator<Range<u64>> for Ranges {
    fn from_iter<I: IntoIterator<Item = Range<u64>>>(ranges: I) -> Self {
        let mut set = Self::default();
        set.extend(ranges);
        set
    }
}
