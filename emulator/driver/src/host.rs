//! What a running kernel gets of the machine: clocks, processors, sources and the terminal.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::num::NonZero;
use std::sync::{LazyLock, Mutex, OnceLock};
use std::time::{Duration, Instant};

use engine::{Host, Launch, volume};
use indicatif::{ProgressBar, ProgressStyle};
use report::settings::Settings;

use crate::mutex::lock;
use crate::platform::processor_time;

/// A launch shows its progress once it has run for this long.
const SILENCE: Duration = Duration::from_secs(2);

/// The host of one launch.
pub struct LaunchHost<'a> {
    launch: &'a Launch,
    settings: &'a Settings,
    /// See [`Host::blocks_to_trace`].
    traced: Option<Vec<[u32; 3]>>,
    start: Instant,
    /// A line on standard error, if that is a terminal.
    progress: OnceLock<ProgressBar>,
}

impl<'a> LaunchHost<'a> {
    pub fn new(launch: &'a Launch, settings: &'a Settings, traced: Option<Vec<[u32; 3]>>) -> Self {
        Self { launch, settings, traced, start: Instant::now(), progress: OnceLock::new() }
    }

    fn clear_progress(&self) {
        self.progress.get().inspect(|bar| bar.finish_and_clear());
    }
}

impl Host for LaunchHost<'_> {
    fn time(&self) -> Duration {
        now()
    }

    fn processor_time(&self) -> Duration {
        processor_time()
    }

    fn processors(&self) -> usize {
        static COUNT: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));
        *COUNT
    }

    fn source(&self, file: &str) -> Option<String> {
        self.settings.source(file)
    }

    fn print(&self, output: &[u8]) {
        self.clear_progress();
        // Like C's `printf`, a kernel's carries on when nobody is reading.
        let mut stdout = io::stdout();
        _ = stdout.write_all(output).and_then(|()| stdout.flush());
    }

    fn tell(&self, line: &str) {
        self.clear_progress();
        tell(line);
    }

    fn blocks_to_trace(&self) -> Option<&[[u32; 3]]> {
        self.traced.as_deref()
    }

    fn progress(&self, finished_blocks: u64) {
        if self.start.elapsed() < SILENCE {
            return;
        }
        let template =
            "emulator: `{msg}` has run for {elapsed}; {pos} of {len} blocks have finished";
        let bar = self.progress.get_or_init(|| {
            ProgressBar::new(volume(self.launch.grid))
                .with_style(ProgressStyle::with_template(template).expect("the template is valid"))
                .with_message(self.launch.kernel.name.clone())
                .with_elapsed(self.start.elapsed())
        });
        bar.set_position(finished_blocks);
    }
}

/// The host's clock, which kernels read and events measure. It starts when it is first read.
pub fn now() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

/// Writes a line to standard error. Unlike `eprintln!`, it survives a closed stream.
pub fn tell(text: &str) {
    _ = io::stderr().write_all(format!("{text}\n").as_bytes());
}

/// The same, unless this line has been written before.
pub fn tell_once(line: &str) {
    static TOLD: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if lock(&TOLD).insert(line.into()) {
        tell(line);
    }
}
