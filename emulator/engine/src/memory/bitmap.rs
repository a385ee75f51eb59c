//! One bit for each byte of a buffer.

use std::alloc::{self, Layout};
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::{Mutex, MutexGuard};

/// Marks bytes. It starts with none marked.
#[derive(Debug)]
pub struct Marks(Vec<u64>);

impl Marks {
    pub(crate) fn new(len: usize) -> Self {
        Self(vec![0; len.div_ceil(64)])
    }

    /// Marks or unmarks the bytes of `range`.
    #[inline]
    pub fn set(&mut self, range: Range<usize>, value: bool) {
        for (index, mask) in masks(range) {
            self.0[index] = if value { self.0[index] | mask } else { self.0[index] & !mask };
        }
    }

    /// The first byte of `range` whose bit is `value`.
    #[inline]
    pub fn first(&self, range: Range<usize>, value: bool) -> Option<usize> {
        for (index, mask) in masks(range) {
            let found = mask & if value { self.0[index] } else { !self.0[index] };
            if found != 0 {
                return Some(index * 64 + found.trailing_zeros() as usize);
            }
        }
        None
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
}

/// [`Marks`] that several host threads can reach.
#[derive(Debug)]
pub struct Bitmap(Mutex<Marks>);

impl Bitmap {
    /// Returns `None` if the host has no room for it.
    pub fn new(len: usize) -> Option<Self> {
        Some(Self(Mutex::new(Marks(zeroed_words(len.div_ceil(64))?))))
    }

    /// Waits for the marks.
    pub fn lock(&self) -> MutexGuard<'_, Marks> {
        self.0.lock().expect("a bitmap's holders do not panic")
    }
}

/// Zeros that take up memory only once they are touched, or `None` if the host has no room.
fn zeroed_words(len: usize) -> Option<Vec<u64>> {
    if len == 0 {
        return Some(Vec::new());
    }
    // SAFETY: the layout is not empty, it is that of such a vector, and zero is a valid word.
    unsafe {
        let start = NonNull::new(alloc::alloc_zeroed(Layout::array::<u64>(len).ok()?))?;
        Some(Vec::from_raw_parts(start.as_ptr().cast(), len, len))
    }
}

/// Each word that `range` touches, with the bits of it that lie in the range.
#[inline]
fn masks(range: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    let words = if range.is_empty() { 0..0 } else { range.start / 64..range.end.div_ceil(64) };
    words.map(move |index| {
        let skipped = range.start.saturating_sub(index * 64);
        let unused = ((index + 1) * 64).saturating_sub(range.end);
        (index, u64::MAX << skipped & u64::MAX >> unused)
    })
}
