//! Values under ranges of addresses, which may overlap.

use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Included, Unbounded};
use std::ops::Range;

/// A range's start and end, and a tag that lets one range have several values.
pub type Key = (u64, u64, usize);

/// The ranges are grouped by the logarithm of their length. That bounds how far before an address
/// one of a group can start and still reach it.
pub struct Intervals<T>(BTreeMap<u32, BTreeMap<Key, T>>);

impl<T> Default for Intervals<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Intervals<T> {
    pub fn len(&self) -> usize {
        self.0.values().map(BTreeMap::len).sum()
    }

    pub fn insert(&mut self, key: Key, value: T) {
        self.group(key).insert(key, value);
    }

    pub fn remove(&mut self, key: Key) {
        self.group(key).remove(&key);
    }

    pub fn retain(&mut self, is_wanted: impl Fn(Key, &T) -> bool) {
        self.0.values_mut().for_each(|group| group.retain(|&key, value| is_wanted(key, value)));
    }

    /// Visits all that share an address with `range`.
    pub fn overlapping<'a>(&'a self, range: &Range<u64>, mut visit: impl FnMut(Key, &'a T)) {
        for (logarithm, group) in &self.0 {
            let mut from = Included((range.start.saturating_sub(2 << logarithm), 0, 0));
            while let Some((&key @ (start, end, _), value)) = group.range((from, Unbounded)).next()
                && start < range.end
            {
                if end > range.start {
                    visit(key, value);
                    from = Excluded(key);
                } else {
                    from = Included((start, range.start + 1, 0));
                }
            }
        }
    }

    fn group(&mut self, (start, end, _): Key) -> &mut BTreeMap<Key, T> {
        self.0.entry((end - start).ilog2()).or_default()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn exactly_the_overlapping_ranges_are_visited(
            ranges in prop::collection::vec((0..80_u64, 1..40_u64, 0..3_usize), 0..60),
            (start, len) in (0..120_u64, 1..20_u64),
        ) {
            let (mut intervals, mut found) = (Intervals::default(), BTreeSet::new());
            let keys = ranges.iter().map(|&(start, len, tag)| (start, start + len, tag));
            keys.clone().for_each(|key| intervals.insert(key, ()));
            intervals.overlapping(&(start..start + len), |key, ()| assert!(found.insert(key)));
            let expected = keys.filter(|key| key.0 < start + len && key.1 > start);
            prop_assert_eq!(found, expected.collect::<BTreeSet<_>>());
        }
    }
}
