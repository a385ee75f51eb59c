//! Collects a launch's findings, and keeps one for each cause.

use std::collections::HashSet;

use report::settings::Check;
use report::{Finding, Place};

use crate::link::{is_thrust_or_cub, is_toolkit};
use crate::program::Site;
use crate::state::Buffer;

/// Findings in the order of their discovery, one for each check and pair of instructions.
#[derive(Default)]
pub struct Findings {
    list: Vec<Entry>,
    pairs: HashSet<(Check, Site, Site)>,
    warned: HashSet<(Site, Site)>,
}

struct Entry {
    finding: Finding,
    buffer: Option<Buffer>,
}

impl Findings {
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub fn has(&self, check: Check, [a, b]: [Site; 2]) -> bool {
        !self.list.is_empty() && self.pairs.contains(&(check, a.min(b), a.max(b)))
    }

    pub fn so_far(&self) -> impl Iterator<Item = &Finding> {
        self.list.iter().map(|entry| &entry.finding)
    }

    /// Closes a pair, and says whether it was still open.
    pub fn dismiss(&mut self, check: Check, [a, b]: [Site; 2]) -> bool {
        self.pairs.insert((check, a.min(b), a.max(b)))
    }

    pub fn add(
        &mut self,
        check: Check,
        pair: [Site; 2],
        buffer: Option<Buffer>,
        finding: impl FnOnce() -> Finding,
    ) {
        if self.dismiss(check, pair) {
            self.list.push(Entry { finding: finding(), buffer });
        }
    }

    pub fn has_warned(&self, [a, b]: [Site; 2]) -> bool {
        !self.warned.is_empty() && self.warned.contains(&(a.min(b), a.max(b)))
    }

    /// Adds a warning. The pair stays open for an error.
    pub fn warn(
        &mut self,
        [a, b]: [Site; 2],
        buffer: impl Into<Option<Buffer>>,
        warning: impl FnOnce() -> Finding,
    ) {
        if self.warned.insert((a.min(b), a.max(b))) {
            self.list.push(Entry { finding: warning(), buffer: buffer.into() });
        }
    }

    /// Puts causes before their consequences, and leaves out what an earlier finding explains.
    pub fn merge(all: Vec<Self>, kernel: &str) -> Vec<Finding> {
        let mut entries: Vec<_> = all.into_iter().flat_map(|findings| findings.list).collect();
        if is_thrust_or_cub(kernel) {
            entries.retain(|entry| !entry.is_by_design());
        }
        entries.sort_by_key(|entry| {
            let Finding { check, is_warning, .. } = entry.finding;
            (is_warning, check != Check::Sync, check != Check::Race)
        });
        let is_news =
            |at: usize| !entries[..at].iter().any(|earlier| earlier.explains(&entries[at]));
        (0..entries.len()).filter(|&at| is_news(at)).map(|at| entries[at].finding.clone()).collect()
    }
}

impl Entry {
    /// Whether a kernel of Thrust or CUB does this on purpose. They fill a last, partial tile with
    /// whatever is there, pass that to the user's functor, and discard the result. And working in
    /// place, a block may read an element that its neighbour overwrites with an equal one.
    fn is_by_design(&self) -> bool {
        match self.finding.check {
            Check::Init => !matches!(self.buffer, Some(Buffer::Global(_))),
            Check::Race => self.places().all(|place| is_toolkit(place.file())),
            _ => false,
        }
    }

    /// Whether the cure for this is likely to cure `other` too.
    fn explains(&self, other: &Self) -> bool {
        let shares_a_line =
            || self.places().any(|ours| other.places().any(|theirs| ours == theirs));
        // Without line information, the copies of an unrolled loop look like many mistakes.
        let may_be_a_copy = || {
            self.buffer == other.buffer
                && other.places().all(|place| matches!(place, Place::Ptx { .. }))
        };
        match (self.finding.check, other.finding.check) {
            (Check::Sync, Check::Sync) => {
                self.finding.title == other.finding.title
                    && (may_be_a_copy() || self.finding.is_warning)
            }
            (Check::Sync, _) => false,
            // Every access that follows a flag lacks the same fence.
            _ if self.finding.is_warning => {
                self.finding.title == other.finding.title
                    && (shares_a_line() || self.buffer == other.buffer)
            }
            // One barrier is missing between several writes and several reads. A read that races
            // with a write may also come before it.
            (Check::Race, _) => shares_a_line() || may_be_a_copy(),
            // One array that was never set is read in several places.
            _ if self.buffer.is_none() && self.finding.title == other.finding.title => {
                shares_a_line() || may_be_a_copy()
            }
            _ => may_be_a_copy(),
        }
    }

    fn places(&self) -> impl Iterator<Item = &Place> {
        self.finding.labels.iter().map(|(place, _)| place)
    }
}
