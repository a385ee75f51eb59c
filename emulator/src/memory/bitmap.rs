//! One bit for each byte of a buffer.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::MutexGuard;

/// Marks bytes. It starts with none marked.
#[derive(Debug)]
pub struct Bitmap(Mutex<Vec<u64>>);

impl Bitmap {
    pub fn new(len: usize) -> Self {
        Self(Mutex::new(vec![0; len.div_ceil(64)]))
    }

    pub fn set(&self, range: Range<usize>, value: bool) {
        let mut words = self.words();
        for (index, mask) in masks(range) {
            words[index] = if value { words[index] | mask } else { words[index] & !mask };
        }
    }

    /// The first byte of `range` whose bit is `value`.
    pub fn first(&self, range: Range<usize>, value: bool) -> Option<usize> {
        let words = self.words();
        masks(range).find_map(|(index, mask)| {
            let found = mask & if value { words[index] } else { !words[index] };
            (found != 0).then(|| index * 64 + found.trailing_zeros() as usize)
        })
    }

    /// The stretches of `range` that are not marked.
    pub fn gaps(&self, mut range: Range<usize>) -> Vec<Range<usize>> {
        let mut gaps = Vec::new();
        while let Some(start) = self.first(range.clone(), false) {
            range.start = self.first(start..range.end, true).unwrap_or(range.end);
            gaps.push(start..range.start);
        }
        gaps
    }

    /// Unmarks everything, by trading the words for fresh ones that take up no memory yet.
    pub fn release(&self) {
        let mut words = self.words();
        *words = vec![0; words.len()];
    }

    fn words(&self) -> MutexGuard<'_, Vec<u64>> {
        self.0.lock().expect("a bitmap's holders do not panic")
    }
}

/// Each word that `range` touches, with the bits of it that lie in the range.
fn masks(range: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    let words = if range.is_empty() { 0..0 } else { range.start / 64..range.end.div_ceil(64) };
    words.map(move |index| {
        let skipped = range.start.saturating_sub(index * 64);
        let unused = ((index + 1) * 64).saturating_sub(range.end);
        (index, u64::MAX << skipped & u64::MAX >> unused)
    })
}
