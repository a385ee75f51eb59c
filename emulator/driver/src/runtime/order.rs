//! Which operations happen before which.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::clock::{Clock, Ticket, Track};

/// Some operations and all that happen before them.
#[derive(Clone, Default)]
pub struct Frontier {
    all: Clock,
    /// Those of them that another of them waits for.
    awaited: Clock,
    /// The id of the last host function among them, or 0.
    pub host_function: u64,
}

impl Frontier {
    pub fn holds(&self, ticket: &Ticket) -> bool {
        self.all.last_in(ticket.track) >= ticket.id
    }

    pub fn includes(&self, other: &Self) -> bool {
        self.all.includes(&other.all)
    }

    pub fn join(&mut self, other: &Self) {
        self.all = self.all.join(&other.all);
        self.awaited = self.awaited.join(&other.awaited);
        self.host_function = self.host_function.max(other.host_function);
    }

    /// All of it, and then one more operation.
    pub fn then(&self, ticket: &Arc<Ticket>) -> Self {
        Self { all: self.all.with(ticket.track, ticket), awaited: self.all.clone(), ..*self }
    }

    /// When the last of it ended, if all of it has run.
    pub fn finished(&self) -> Option<Duration> {
        self.all.finished()
    }

    /// The operations that none of the others waits for, oldest first.
    pub fn last(&self) -> Vec<Arc<Ticket>> {
        let mut last = Vec::new();
        self.all.beyond(&self.awaited, &mut last);
        last.sort_unstable_by_key(|ticket| ticket.id);
        last
    }
}

/// Hands out tracks and tickets.
#[derive(Default)]
pub struct Tracks {
    count: usize,
    /// Tracks that were given back, each with the id of its last operation. Reusing them keeps the
    /// clocks small.
    closed: VecDeque<(Track, u64)>,
    tickets: u64,
    /// The work that the host has seen finish, which comes before all that it submits later.
    /// Threads share it, because how they order one another is invisible from here.
    pub seen: Frontier,
}

impl Tracks {
    /// A track whose earlier work, if it had any, the host has seen finish.
    pub fn open(&mut self) -> Track {
        match self.closed.pop_front() {
            Some((track, last)) if self.seen.all.last_in(track) >= last => return track,
            busy => self.closed.extend(busy),
        }
        self.count += 1;
        self.count - 1
    }

    /// Takes back a track whose operations are all in `work`.
    pub fn close(&mut self, track: Track, work: &Frontier) {
        self.closed.push_back((track, work.all.last_in(track)));
    }

    /// The id of the operation that was submitted last.
    pub fn last_ticket(&self) -> u64 {
        self.tickets
    }

    /// A ticket for the next operation of `track`, whose previous one must be in `position`, and
    /// all that it comes after.
    pub fn ticket(&mut self, track: Track, position: &Frontier) -> (Arc<Ticket>, Frontier) {
        let mut after = self.seen.clone();
        after.join(position);
        self.tickets += 1;
        (Arc::new(Ticket { id: self.tickets, track, end: OnceLock::new() }), after)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    const TRACKS: usize = 20;

    proptest! {
        /// At each step a track waits for another, and may then do an operation.
        #[test]
        fn frontiers_agree_with_sets_of_operations(
            steps in prop::collection::vec((0..TRACKS, 0..TRACKS, any::<bool>()), 0..200),
        ) {
            let mut tracks = Tracks::default();
            let mut work = vec![(Frontier::default(), BTreeSet::new()); TRACKS];
            let mut operations = Vec::new();
            for (track, other, does_work) in steps {
                let ((theirs, their_set), (ours, set)) = (work[other].clone(), &mut work[track]);
                prop_assert_eq!(ours.includes(&theirs), set.is_superset(&their_set));
                ours.join(&theirs);
                set.extend(their_set);
                if does_work {
                    let (ticket, after) = tracks.ticket(track, ours);
                    operations.push((ticket.clone(), set.clone()));
                    *ours = after.then(&ticket);
                    set.insert(ticket.id);
                }
                let mut last = set.clone();
                for (ticket, earlier) in &operations {
                    prop_assert_eq!(ours.holds(ticket), set.contains(&ticket.id));
                    last.retain(|id| !(set.contains(&ticket.id) && earlier.contains(id)));
                }
                prop_assert!(ours.last().iter().map(|ticket| ticket.id).eq(last));
            }
        }
    }

    #[test]
    fn a_track_is_reused_only_once_the_host_has_seen_its_work() {
        let (mut tracks, none) = (Tracks::default(), Frontier::default());
        let track = tracks.open();
        let work = none.then(&tracks.ticket(track, &none).0);
        tracks.close(track, &work);
        assert_ne!(tracks.open(), track);
        tracks.seen.join(&work);
        assert_eq!(tracks.open(), track);
    }
}
