//! How long a worker waits for a block to finish, and what the terminal shows meanwhile.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::Grid;
use crate::clock::processor_time;
use crate::machine::geometry::volume;

/// Threads are first watched for spinning after this long, and again whenever the time has doubled.
const FIRST_WATCH: Duration = Duration::from_millis(100);
/// Each phase of a watch takes this fraction of the time so far.
const PHASE_FRACTION: u32 = 32;
/// A launch shows its progress once it has run for this long.
const SILENCE: Duration = Duration::from_secs(2);

/// Measures the processor time for which no cluster has finished.
pub struct Stall {
    /// The count of finished clusters when it began.
    pub finished: u64,
    since: Duration,
    next_phase: Duration,
}

impl Stall {
    pub fn new(finished: u64) -> Self {
        Self { finished, since: processor_time(), next_phase: FIRST_WATCH }
    }

    pub fn elapsed(&self) -> Duration {
        processor_time() - self.since
    }

    pub fn phase_is_due(&self) -> bool {
        self.elapsed() >= self.next_phase
    }

    /// Sets the time for the next phase of a watch that goes on, or else for the next watch.
    pub fn plan(&mut self, watch_goes_on: bool) {
        let elapsed = self.elapsed();
        self.next_phase = elapsed + if watch_goes_on { elapsed / PHASE_FRACTION } else { elapsed };
    }
}

/// A line on standard error, if that is a terminal. It goes when this is dropped.
pub struct Progress {
    start: Instant,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub fn start() -> Self {
        Self { start: Instant::now(), bar: None }
    }

    pub fn show(&mut self, grid: &Grid, finished_clusters: u64) {
        if self.start.elapsed() < SILENCE {
            return;
        }
        let bar = self.bar.get_or_insert_with(|| {
            let template =
                "emulator: `{msg}` has run for {elapsed}; {pos} of {len} blocks have finished";
            ProgressBar::new(volume(grid.launch.grid))
                .with_style(ProgressStyle::with_template(template).expect("the template is valid"))
                .with_message(grid.launch.kernel.name.clone())
                .with_elapsed(self.start.elapsed())
        });
        bar.set_position(finished_clusters * volume(grid.launch.cluster_shape()));
    }
}
