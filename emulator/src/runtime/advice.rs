//! Hints about managed memory. They move nothing here, but a program can read them back.

use std::ops::Range;

use super::{Error, Result, Runtime, State};
use crate::memory::Kind;

/// Hints apply to whole pages of this size.
const PAGE: u64 = 4096;

/// Something that can be said of a page. Locations are device ordinals, or -1 for the host.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hint {
    ReadMostly,
    PreferredLocation,
    AccessedBy(i32),
    LastPrefetch,
}

/// The hints given for a buffer's pages, oldest first. `None` takes one back.
#[derive(Default)]
pub(super) struct Advice(Vec<(Hint, Range<u64>, Option<i32>)>);

impl Advice {
    fn set(&mut self, hint: Hint, pages: Range<u64>, value: Option<i32>) {
        self.0
            .retain(|(old, had, _)| *old != hint || had.start < pages.start || had.end > pages.end);
        self.0.push((hint, pages, value));
    }

    /// The hint's value, if all the pages agree on one.
    fn get(&self, hint: Hint, pages: Range<u64>) -> Option<i32> {
        let mut values = pages.map(|page| {
            self.0.iter().rfind(|(old, had, _)| *old == hint && had.contains(&page))?.2
        });
        let first = values.next()?;
        first.filter(|_| values.all(|value| value == first))
    }
}

impl Runtime {
    pub fn advise(&self, address: u64, len: usize, hint: Hint, value: Option<i32>) -> Result<()> {
        let mut state = self.state();
        let (advice, pages) = self.advice(&mut state, address, len)?;
        advice.set(hint, pages, value);
        Ok(())
    }

    pub fn hint(&self, address: u64, len: usize, hint: Hint) -> Result<Option<i32>> {
        let mut state = self.state();
        let (advice, pages) = self.advice(&mut state, address, len)?;
        Ok(advice.get(hint, pages))
    }

    fn advice<'a>(
        &self,
        state: &'a mut State,
        address: u64,
        len: usize,
    ) -> Result<(&'a mut Advice, Range<u64>)> {
        let allocation =
            self.memory.span(address, len).map_err(|_| Error::InvalidValue)?.allocation;
        Error::InvalidValue.unless(allocation.kind == Kind::Managed && len > 0)?;
        let buffer = state.buffers.get_mut(&allocation.base).ok_or(Error::InvalidValue)?;
        Ok((&mut buffer.advice, address / PAGE..(address + len as u64).div_ceil(PAGE)))
    }
}
