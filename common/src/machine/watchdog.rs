//! Ends a process that runs away, without reading a clock.
//!
//! A clock goes on while the process is stopped by Ctrl-Z or kept from the processor by others.
//! Neither is the fault of its code.

use std::time::Duration;
use std::{fs, thread};

use emulator::settings::Settings;

/// How many times as long as one kernel may work, the whole process may.
const KERNELS: u32 = 3;
/// How often the watchdog looks.
const PAUSE: Duration = Duration::from_millis(100);
/// How many times it may find every thread waiting: ten seconds' worth.
const MOST_WAITS: u32 = 100;

/// Why the watchdog has ended a process.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runaway {
    /// It used too much processor time.
    Working,
    /// It slept, or waited for something, for too long in all.
    Waiting,
}

impl Runaway {
    /// The cause behind the runner's `reason`, which names the signal.
    pub fn named_in(reason: &str) -> Option<Self> {
        let names = |runaway: &Self| reason.ends_with(&format!("({}))", runaway.signal().1));
        [Self::Working, Self::Waiting].into_iter().find(names)
    }

    /// Unlike a message, a signal needs no lock that the runaway might hold. These leave no core.
    fn signal(self) -> (i32, &'static str) {
        match self {
            Self::Working => (libc::SIGPROF, "SIGPROF"),
            Self::Waiting => (libc::SIGALRM, "SIGALRM"),
        }
    }
}

/// Watches over this process from now on.
pub fn start_watchdog() {
    let limit = Settings::from_env().unwrap_or_default().time_limit.saturating_mul(KERNELS);
    thread::spawn(move || {
        let mut waits = 0;
        while waits < MOST_WAITS && processor_time() < limit {
            thread::sleep(PAUSE);
            // The one that is always busy is this thread.
            waits += u32::from(!has_unread_output() && busy_threads() == 1);
        }
        let runaway = if waits < MOST_WAITS { Runaway::Working } else { Runaway::Waiting };
        // SAFETY: nothing handles the signal, which thus ends the process.
        unsafe { libc::raise(runaway.signal().0) };
    });
}

fn processor_time() -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `time` is valid for writing.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

/// A process that prints faster than `learn` reads has to wait, through no fault of its own.
fn has_unread_output() -> bool {
    let mut bytes: libc::c_int = 0;
    // SAFETY: this request writes one `int`.
    unsafe { libc::ioctl(libc::STDERR_FILENO, libc::TIOCOUTQ, &mut bytes) };
    bytes > 0
}

/// How many threads are running, ready to run, or held up by the disk.
fn busy_threads() -> usize {
    let threads = fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    let statuses = threads.filter_map(|task| fs::read_to_string(task.path().join("status")).ok());
    statuses.filter(|status| status.contains("State:\tR") || status.contains("State:\tD")).count()
}
