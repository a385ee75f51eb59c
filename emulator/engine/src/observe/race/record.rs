//! What the race check remembers of an access.

use std::ops::Range;

use super::clock::Time;
use super::order::{COPIER, Epoch, PRODUCTS};
use crate::isa::WARPGROUP;
use crate::observe::{Event, Run, Target};
use crate::program::{Action, Agent, Idiom, Scope, Site};
use crate::registers::LANES;

/// One run of lanes. It is kept small, since there is one for every line of memory.
#[derive(Clone, Copy)]
pub struct Record {
    /// Where in the buffer the first thread's element is.
    pub offset: usize,
    pub block: u32,
    time: Time,
    pub site: Site,
    thread: u16,
    count: u8,
    size: u8,
    is_broadcast: bool,
    /// Whether its last thread went first.
    is_reversed: bool,
    /// Whether one thread answers for all its elements, as for those of a bulk copy or a `wgmma`.
    pub is_bulk: bool,
    /// Whether it is the last read of a `wgmma`.
    ends_product: bool,
    pub action: Action,
    pub scope: Option<Scope>,
    /// An atomic whose thread looks at the old value, and so comes after all atomics before it.
    pub absorbs: bool,
    /// Whether any of its threads changed memory.
    pub changes: bool,
    pub volatility: Volatility,
    pub idiom: Idiom,
}

/// What `volatile` makes of an access.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Volatility {
    Ordinary,
    VolatileLoad,
    /// See [`Touch::overwrites`](crate::program::Touch::overwrites).
    Overwrite,
}

/// How far apart two accesses' threads are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Distance {
    Lanes,
    Warps,
    Blocks,
}

/// Whether the lanes of `event` took their turns from the last.
pub fn is_reversed(event: &Event) -> bool {
    event.grid.is_reversed && event.touch.action == Action::Update
}

impl Record {
    #[inline(always)]
    pub fn new(event: &Event, run: Run, time: Time) -> Self {
        let touch = event.touch;
        // A block may hand the ticket that it drew to its threads, which compare it out of sight.
        let draws_ticket = touch.action == Action::Update
            && touch.acquires
            && event.grid.program.traits.orders_blocks
            && matches!(event.target, Target::Global(_));
        Self {
            offset: run.offset,
            block: event.warp.block as u32,
            time,
            site: event.site,
            thread: event.warp.thread(run.lanes().start) as u16,
            count: run.lanes().len() as u8,
            size: touch.size as u8,
            is_broadcast: run.is_broadcast,
            is_reversed: is_reversed(event),
            is_bulk: false,
            ends_product: touch.agent == Agent::AsyncReadEnd && touch.owner.is_none(),
            action: touch.action,
            scope: touch.scope,
            absorbs: touch.concludes || draws_ticket,
            changes: event.changed & run.mask() != 0,
            volatility: match (touch.overwrites, touch.is_volatile) {
                (true, _) => Volatility::Overwrite,
                (false, true) => Volatility::VolatileLoad,
                (false, false) => Volatility::Ordinary,
            },
            idiom: touch.idiom,
        }
    }

    /// Some `bytes` that a bulk copy moves, or that a `wgmma` reads in the name of its warp's lane 0.
    pub fn in_bulk(event: &Event, bytes: Range<usize>, time: Time) -> Self {
        let count = bytes.len() >> event.touch.size.ilog2();
        let run = Run::new(event.touch.lane_for(0), 1, bytes.start as u64, false);
        Self { count: count as u8, is_bulk: true, ..Self::new(event, run, time) }
    }

    /// How many bytes from `offset` on were used by the same threads, at least.
    pub fn reach(&self, offset: usize) -> usize {
        match self.is_bulk || self.is_broadcast {
            true => usize::MAX,
            false => usize::from(self.size) - ((offset - self.offset) & usize::from(self.size - 1)),
        }
    }

    pub fn bytes(&self) -> Range<usize> {
        self.offset
            ..self.offset
                + usize::from(self.size) * if self.is_broadcast { 1 } else { self.count.into() }
    }

    /// The threads that used the byte at `offset`.
    pub fn threads_at(&self, offset: usize) -> Range<usize> {
        let first = usize::from(self.thread);
        if self.is_bulk {
            return first..first + 1;
        }
        if self.is_broadcast {
            return first..first + usize::from(self.count);
        }
        let thread = first + ((offset - self.offset) >> self.size.ilog2());
        thread..thread + 1
    }

    pub fn epoch(&self, thread: usize) -> Epoch {
        let mark = match self.action {
            Action::Post => COPIER,
            _ if self.ends_product => PRODUCTS,
            _ => 0,
        };
        Epoch { block: u64::from(self.block) | mark, thread, time: self.time }
    }

    /// The epoch of its first thread.
    pub fn first(&self) -> Epoch {
        self.epoch(self.thread.into())
    }

    /// Of threads that write one element in turn, keeps the last, who comes after the others.
    pub fn outcome(self) -> Self {
        let is_last_word =
            self.is_broadcast && (self.absorbs || self.action.writes() && self.scope.is_none());
        if is_last_word {
            Self {
                thread: self.thread + if self.is_reversed { 0 } else { u16::from(self.count) - 1 },
                count: 1,
                is_broadcast: false,
                ..self
            }
        } else {
            self
        }
    }

    pub fn distance(&self, other: &Self) -> Distance {
        if self.block != other.block {
            Distance::Blocks
        } else if usize::from(self.thread ^ other.thread) >= LANES {
            Distance::Warps
        } else {
            Distance::Lanes
        }
    }

    /// Whether each byte that the two have in common was used by one and the same thread.
    pub fn has_same_owners(&self, other: &Self) -> bool {
        if self.is_bulk || other.is_bulk {
            // All four warps learn together that their products have ended.
            let team = if self.ends_product { WARPGROUP * LANES } else { 1 };
            let owner =
                |it: &Self| (it.is_bulk, it.ends_product, it.block, usize::from(it.thread) / team);
            return owner(self) == owner(other);
        }
        let origin = |record: &Self| {
            record.offset.wrapping_sub(usize::from(record.thread) * usize::from(record.size))
        };
        (self.block, self.size, origin(self)) == (other.block, other.size, origin(other))
            && !self.is_broadcast
            && !other.is_broadcast
    }

    pub fn has_same_threads(&self, other: &Self) -> bool {
        let threads = |it: &Self| (it.block, it.thread, it.count, it.is_bulk);
        threads(self) == threads(other)
    }

    /// Whether it conflicts with exactly the accesses that `other` conflicts with.
    pub fn is_like(&self, other: &Self) -> bool {
        let kind = |it: &Self| (it.action.writes(), it.scope, it.is_peek(), it.is_poll());
        kind(self) == kind(other) && self.action != Action::Claim && other.action != Action::Claim
    }

    /// Whether its threads have an element each, side by side.
    pub fn is_spread(&self) -> bool {
        self.count > 1 && !self.is_broadcast && !self.is_bulk
    }

    pub fn is_peek(&self) -> bool {
        self.idiom == Idiom::Peek && self.scope.is_none()
    }

    /// Whether it is an atomic that left memory as it was.
    fn is_poll(&self) -> bool {
        self.action == Action::Update && !self.changes && self.volatility != Volatility::Overwrite
    }

    /// Whether it sets a value, whatever was there.
    pub fn is_store(&self) -> bool {
        self.action == Action::Store || self.volatility == Volatility::Overwrite
    }

    /// Whether all that would race with `old` at a byte that the two share now races with this.
    pub fn replaces(&self, old: &Self) -> bool {
        // A store of the value that is there already may be racing, and have been let off.
        self.action.writes() && self.scope.is_none() && (self.changes || !self.is_store())
            || self.absorbs && old.scope.is_some() && old.action.writes()
            || self.is_like(old) && self.has_same_owners(old)
    }

    /// Whether it races with `old` if they share a byte and nothing orders them.
    pub fn conflicts_with(&self, old: &Self) -> bool {
        let loses_a_write =
            self.volatility == Volatility::Overwrite && old.action.writes() && !old.is_poll();
        (self.action.writes() || old.action.writes()) && (loses_a_write || !self.may_overlap(old))
    }

    /// Whether each is atomic or volatile, for threads as far apart as theirs.
    pub fn may_overlap(&self, other: &Self) -> bool {
        match (self.scope, other.scope) {
            (Some(Scope::Device), Some(Scope::Device)) => true,
            (Some(_), Some(_)) => self.block == other.block,
            _ => false,
        }
    }
}
