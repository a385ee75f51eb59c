//! Hints about managed memory. They move nothing here, but a program can read them back.

use std::ops::Range;

use engine::memory::Kind;

use super::{Error, Result, Runtime, State};

/// Hints apply to whole pages of this size.
const PAGE: u64 = 4096;

/// Something that can be said of a page. It is accessed by a device's ordinal, or by -1, the host.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hint {
    ReadMostly,
    PreferredLocation,
    AccessedBy(i32),
    LastPrefetch,
}

/// The type and the id of the location that a hint names.
pub type HintValue = (u32, i32);

/// The hints given for a buffer's pages, oldest first. `None` takes one back.
#[derive(Default)]
pub(super) struct Advice(Vec<(Hint, Range<u64>, Option<HintValue>)>);

impl Advice {
    fn set(&mut self, hint: Hint, pages: Range<u64>, value: Option<HintValue>) {
        self.0
            .retain(|(old, had, _)| *old != hint || had.start < pages.start || had.end > pages.end);
        self.0.push((hint, pages, value));
    }

    /// The hint's value, if all the pages agree on one.
    fn get(&self, hint: Hint, pages: Range<u64>) -> Option<HintValue> {
        let mut values = pages.map(|page| {
            self.0.iter().rfind(|(old, had, _)| *old == hint && had.contains(&page))?.2
        });
        let first = values.next()?;
        first.filter(|_| values.all(|value| value == first))
    }
}

impl Runtime {
    pub fn advise(
        &self,
        address: u64,
        len: usize,
        hint: Hint,
        value: Option<HintValue>,
    ) -> Result<()> {
        let mut state = self.state();
        let (advice, pages) = self.advice(&mut state, address, len)?;
        advice.set(hint, pages, value);
        Ok(())
    }

    pub fn hint(&self, address: u64, len: usize, hint: Hint) -> Result<Option<HintValue>> {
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
        let why =
            "the bytes must be some of one buffer from `cuMemAllocManaged`; check their count";
        let managed = self
            .memory
            .span(address, len)
            .ok()
            .filter(|it| it.allocation.kind == Kind::Managed && len > 0);
        let buffer = managed.and_then(|span| state.buffers.get_mut(&span.allocation.base));
        let buffer = buffer.ok_or_else(|| Error::InvalidValue.because(why))?;
        Ok((&mut buffer.advice, address / PAGE..(address + len as u64).div_ceil(PAGE)))
    }
}
