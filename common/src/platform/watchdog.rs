//! Ends a process that runs away, without reading a clock.
//!
//! A clock goes on while the process is stopped by Ctrl-Z or kept from the processor by others.
//! Neither is the fault of its code.

use std::process::ExitStatus;
use std::thread;
use std::time::Duration;

use emulator::settings::Settings;

use super::linux::{busy_threads, has_unread_output};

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
    /// Why the watchdog ended a process with this `status`, if it did.
    pub fn of(status: ExitStatus) -> Option<Self> {
        let signal = super::signal_of(status)?;
        [Self::Working, Self::Waiting].into_iter().find(|runaway| runaway.signal() == signal)
    }

    /// Unlike a message, a signal needs no lock that the runaway might hold. These leave no core.
    fn signal(self) -> i32 {
        match self {
            Self::Working => libc::SIGPROF,
            Self::Waiting => libc::SIGALRM,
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
            // This thread is always busy. Waiting for `learn` to read the output does not count.
            waits += u32::from(!has_unread_output() && busy_threads() == 1);
        }
        let runaway = if waits < MOST_WAITS { Runaway::Working } else { Runaway::Waiting };
        // SAFETY: nothing handles the signal, which thus ends the process.
        unsafe { libc::raise(runaway.signal()) };
    });
}

fn processor_time() -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `time` is valid for writing.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}
