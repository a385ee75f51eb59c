//! When a worker looks for a hang.

use std::time::Duration;

/// Threads are first watched for spinning after this long, and again whenever the time has doubled.
const FIRST_WATCH: Duration = Duration::from_millis(100);
/// Each phase of a watch takes this fraction of the time so far.
const PHASE_FRACTION: u32 = 32;

/// Measures the processor time for which no cluster has finished.
pub struct Stall {
    /// The count of finished clusters when it began.
    pub finished: u64,
    pub since: Duration,
    /// How long after that the next phase of a watch is due.
    pub next_phase: Duration,
}

impl Stall {
    pub fn new(finished: u64, now: Duration) -> Self {
        Self { finished, since: now, next_phase: FIRST_WATCH }
    }

    /// Sets the time for the next phase of a watch that goes on, or else for the next watch.
    pub fn plan(&mut self, now: Duration, watch_goes_on: bool) {
        let elapsed = now - self.since;
        self.next_phase = elapsed + if watch_goes_on { elapsed / PHASE_FRACTION } else { elapsed };
    }
}
