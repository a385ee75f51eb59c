//! Vector clocks that share their parts.
//!
//! A *track* is a sequence of operations: a stream, or a branch of a graph.
//!
//! A clock is an immutable binary tree with a node for each track. Changing one track copies one path,
//! and comparing two clocks skips what they share, so an operation costs little more among thousands
//! of streams than among two.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// A track's number.
pub type Track = usize;

/// One operation's place in the order.
pub struct Ticket {
    /// Counts operations from 1, as they are submitted.
    pub id: u64,
    pub track: Track,
    /// When it ended on the timeline that events measure. Unset until it has run.
    pub end: OnceLock<Duration>,
}

/// For each track, one operation. It stands for the earlier ones of its track too.
#[derive(Clone, Default)]
pub struct Clock(Option<Arc<Node>>);

struct Node {
    /// That of the subtree's first track. The other tracks go to the two children in turn.
    ticket: Option<Arc<Ticket>>,
    children: [Clock; 2],
    /// Tells it from every other node.
    serial: u64,
    /// The serials of the nodes that it was last found to include, and to be included in.
    included: AtomicU64,
    includer: AtomicU64,
    end: OnceLock<Duration>,
}

impl Node {
    fn id(&self) -> u64 {
        self.ticket.as_ref().map_or(0, |ticket| ticket.id)
    }
}

impl Clock {
    fn node(ticket: Option<Arc<Ticket>>, children: [Self; 2]) -> Self {
        static SERIALS: AtomicU64 = AtomicU64::new(1);
        let serial = SERIALS.fetch_add(1, Relaxed);
        let (included, includer, end) = Default::default();
        Self(Some(Arc::new(Node { ticket, children, serial, included, includer, end })))
    }

    fn parts(&self) -> (Option<Arc<Ticket>>, [Self; 2]) {
        self.0.as_ref().map(|node| (node.ticket.clone(), node.children.clone())).unwrap_or_default()
    }

    /// The id of a track's operation, or 0.
    pub fn last_in(&self, track: Track) -> u64 {
        self.0.as_ref().map_or(0, |node| match track.checked_sub(1) {
            None => node.id(),
            Some(rest) => node.children[rest % 2].last_in(rest / 2),
        })
    }

    /// The same clock, with `ticket` in `track`.
    pub fn with(&self, track: Track, ticket: &Arc<Ticket>) -> Self {
        let (mut own, mut children) = self.parts();
        match track.checked_sub(1) {
            None => own = Some(ticket.clone()),
            Some(rest) => children[rest % 2] = children[rest % 2].with(rest / 2, ticket),
        }
        Self::node(own, children)
    }

    /// Whether it is as far on as `other` in every track.
    pub fn includes(&self, other: &Self) -> bool {
        let (Some(ours), Some(theirs)) = (&self.0, &other.0) else { return other.0.is_none() };
        if ours.serial == theirs.serial
            || ours.included.load(Relaxed) == theirs.serial
            || theirs.includer.load(Relaxed) == ours.serial
        {
            return true;
        }
        let is_so = ours.id() >= theirs.id()
            && (0..2).all(|side| ours.children[side].includes(&theirs.children[side]));
        if is_so {
            ours.included.store(theirs.serial, Relaxed);
            theirs.includer.store(ours.serial, Relaxed);
        }
        is_so
    }

    /// The later of the two in each track.
    pub fn join(&self, other: &Self) -> Self {
        match (&self.0, &other.0) {
            _ if self.includes(other) => self.clone(),
            (Some(ours), Some(theirs)) if !other.includes(self) => {
                let later = if ours.id() >= theirs.id() { ours } else { theirs };
                let children = [0, 1].map(|side| ours.children[side].join(&theirs.children[side]));
                Self::node(later.ticket.clone(), children)
            }
            _ => other.clone(),
        }
    }

    /// Collects the operations in which it is further on than `other`.
    pub fn beyond(&self, other: &Self, found: &mut Vec<Arc<Ticket>>) {
        let Some(node) = self.0.as_ref().filter(|_| !other.includes(self)) else { return };
        found.extend(node.ticket.clone().filter(|ticket| ticket.id > other.last_in(0)));
        for (ours, theirs) in node.children.iter().zip(other.parts().1) {
            ours.beyond(&theirs, found);
        }
    }

    /// When the last of its operations ended, if all have run.
    pub fn finished(&self) -> Option<Duration> {
        let Some(node) = &self.0 else { return Some(Duration::ZERO) };
        if let Some(&end) = node.end.get() {
            return Some(end);
        }
        let own = node.ticket.as_ref().map_or(Some(&Duration::ZERO), |ticket| ticket.end.get())?;
        let end = node.children[0].finished()?.max(node.children[1].finished()?).max(*own);
        Some(*node.end.get_or_init(|| end))
    }
}
