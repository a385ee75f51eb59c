//! Asynchronous work that is left until its thread waits for it.

use super::Groups;
use crate::registers::Mask;

/// Beyond this much, a warp's work is done unasked: a loop that never waits must not fill the host.
const MAX_PENDING: usize = 1024;

/// A warp's work of one kind, the oldest first.
pub struct Backlog<T> {
    /// Each with its lane and its group.
    pending: Vec<(usize, u32, T)>,
    pub groups: Groups,
}

impl<T> Backlog<T> {
    pub fn new() -> Self {
        Self { pending: Vec::new(), groups: Groups::default() }
    }

    pub fn push(&mut self, lane: usize, work: T) {
        self.pending.push((lane, self.groups.open(lane), work));
    }

    pub fn is_full(&self) -> bool {
        self.pending.len() > MAX_PENDING
    }

    pub fn clear(&mut self) {
        self.pending.clear();
    }

    /// All of it, each with its lane.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &T)> {
        self.pending.iter().map(|(lane, _, work)| (*lane, work))
    }

    /// Takes out that of `some` lanes: all, or that in committed groups but for the `spared` newest.
    pub fn take_due(&mut self, some: Mask, spared: Option<u32>) -> Vec<T> {
        let is_due = |&mut (lane, group, _): &mut (usize, u32, T)| {
            some >> lane & 1 == 1 && self.groups.is_due(lane, group, spared)
        };
        self.pending.extract_if(.., is_due).map(|(_, _, work)| work).collect()
    }
}
