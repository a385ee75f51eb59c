//! A quick proof that a launch has no race on global memory.
//!
//! In most kernels, an element that is written is used by one thread only. That takes two bits for
//! each element to confirm, in any order and from any number of host threads. Where it does not
//! hold there need not be a race: the [race check](super::race) decides that.

use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use super::{Event, Run};
use crate::memory::{Allocation, masks, zeroed_words};
use crate::program::{Action, Reduction, Scope};
use crate::registers::{LANES, Mask};
use crate::state::WarpId;

/// A warp remembers this many runs, to tell that a thread has come back to an element of its own.
const REMEMBERED: usize = 128;
/// The most bytes that count as one element.
const MAX_ELEMENT: usize = 4;
/// The low bit of each element's two. They mean: `00` unused, `01` read by one thread, `10` written,
/// and `11` read by several.
const LOW_BITS: u64 = u64::MAX / 3;

/// How a launch uses each buffer, by its address. All its workers share one.
pub type Usages = Arc<Mutex<BTreeMap<u64, Arc<Usage>>>>;

/// The first access to a buffer decides which kind all others must be.
pub enum Usage {
    /// The kernel has no pointer with which to write to it.
    Input,
    /// Atomics whose order does not matter, and whose results nobody reads.
    Reductions(Reduction),
    /// Plain loads and stores, with two bits for each `element` bytes.
    Plain { element: usize, states: Vec<AtomicU64> },
}

#[derive(Default)]
pub struct Ownership {
    pub usages: Usages,
    /// The usages that this worker has met, which it can look up without the lock.
    known: BTreeMap<u64, Arc<Usage>>,
    /// For each resident block, each warp's latest runs.
    claims: Vec<[VecDeque<Claim>; LANES]>,
}

/// Some lanes have each used the `size` bytes at `origin + lane * size`.
struct Claim {
    origin: u64,
    size: u32,
    lanes: Mask,
}

impl Ownership {
    pub fn new(usages: Usages) -> Self {
        Self { usages, ..Self::default() }
    }

    pub fn start_block(&mut self, first: WarpId) {
        self.claims.resize_with(self.claims.len().max(first.slot + 1), Default::default);
        self.claims[first.slot].iter_mut().for_each(VecDeque::clear);
    }

    /// Notes an access to `buffer`. Returns `None` if the proof fails, and otherwise whether the
    /// buffer is an input.
    pub fn access(&mut self, event: &Event, buffer: &Allocation) -> Option<bool> {
        let usage = match self.known.get(&buffer.base) {
            Some(usage) => usage,
            None => {
                let mut all = self.usages.lock().expect("nothing panics under this lock");
                let usage = all.get(&buffer.base).cloned().or_else(|| Usage::new(event, buffer))?;
                all.insert(buffer.base, usage.clone());
                self.known.entry(buffer.base).or_insert(usage)
            }
        };
        let touch = event.touch;
        let is_plain_store = touch.action == Action::Store && touch.scope.is_none();
        match &**usage {
            Usage::Input => touch.is_plain_read().then_some(true),
            Usage::Reductions(kind) => (reduction(event) == Some(*kind)).then_some(false),
            Usage::Plain { element, states } if touch.is_plain_read() || is_plain_store => {
                let claims = &mut self.claims[event.warp.slot][event.warp.index];
                let mut elements = Elements { base: buffer.base, size: *element, states, claims };
                let mut runs = event.runs.iter();
                runs.all(|&run| elements.claim(run, touch.size, is_plain_store)).then_some(false)
            }
            Usage::Plain { .. } => None,
        }
    }
}

impl Usage {
    fn new(event: &Event, buffer: &Allocation) -> Option<Arc<Self>> {
        Some(Arc::new(match reduction(event) {
            Some(kind) => Self::Reductions(kind),
            None if event.grid.only_reads(buffer) => Self::Input,
            None => {
                let element = event.touch.size.min(MAX_ELEMENT);
                Self::Plain { element, states: zeroed_words(buffer.size.div_ceil(32 * element))? }
            }
        }))
    }
}

/// The operation of an atomic that may go before or after others of its kind, with nothing to show
/// for it. The count of steps would show it, as that tells atomics apart by what they change.
fn reduction(event: &Event) -> Option<Reduction> {
    let touch = event.touch;
    let is_blind = !touch.acquires && !event.grid.settings.counters;
    touch.reduction.filter(|_| is_blind && touch.scope == Some(Scope::Device))
}

/// One warp's view of a buffer of [`Usage::Plain`].
struct Elements<'a> {
    base: u64,
    size: usize,
    states: &'a [AtomicU64],
    claims: &'a mut VecDeque<Claim>,
}

impl Elements<'_> {
    /// Notes that each lane of `run` reads or `writes` its `size` bytes. Returns whether every
    /// element that is written still has a single user.
    #[inline]
    fn claim(&mut self, run: Run, size: usize, writes: bool) -> bool {
        let is_shared = run.is_broadcast || size < self.size;
        let (bytes, shift) = (run.bytes(size), self.size.ilog2());
        let bits = 2 * (bytes.start >> shift)..2 * ((bytes.end + self.size - 1) >> shift);
        let origin =
            (self.base + run.offset as u64).wrapping_sub((run.lanes().start * size) as u64);
        let claim = Claim { origin, size: size as u32, lanes: run.mask() };
        // Most elements are unused, and then there is no need to ask.
        let mut is_own = is_shared.then_some(false);
        let mut is_news = false;
        for (index, mask) in masks(bits) {
            let mask = mask & LOW_BITS;
            let next = |state: u64| {
                let (low, high) = (state & mask, state >> 1 & mask);
                let (is_used, several, written) = (low | high != 0, low & high, high & !low);
                if several == mask && !writes {
                    return Some(state);
                }
                let is_own = is_used && *is_own.get_or_insert_with(|| claim.repeats(self.claims));
                is_news |= !is_own;
                match (writes, is_own) {
                    (false, true) => Some(state),
                    (false, false) if is_shared => {
                        (written == 0).then_some(state | mask | mask << 1)
                    }
                    (false, false) => (written == 0).then_some(state | mask | low << 1),
                    (true, true) => (several == 0).then_some(state & !mask | mask << 1),
                    (true, false) => (!is_used && !is_shared).then_some(state | mask << 1),
                }
            };
            if !update(&self.states[index], next) {
                return false;
            }
        }
        if is_news && !is_shared {
            if self.claims.len() == REMEMBERED {
                self.claims.pop_front();
            }
            self.claims.push_back(claim);
        }
        true
    }
}

impl Claim {
    /// Whether the same lanes have used the same bytes before.
    fn repeats(&self, earlier: &VecDeque<Self>) -> bool {
        let covers = |it: &Self| {
            (it.origin, it.size) == (self.origin, self.size) && self.lanes & !it.lanes == 0
        };
        earlier.iter().rev().any(covers)
    }
}

/// Moves `word` on to its `next` value, if it has one. A value that stays is not written, so that
/// processors can share it.
#[inline]
fn update(word: &AtomicU64, mut next: impl FnMut(u64) -> Option<u64>) -> bool {
    let mut old = word.load(Relaxed);
    while let Some(new) = next(old) {
        if new == old {
            return true;
        }
        match word.compare_exchange_weak(old, new, Relaxed, Relaxed) {
            Ok(_) => return true,
            Err(current) => old = current,
        }
    }
    false
}
