//! Runs a process that may run away, and ends it if it does, without reading a clock.
//!
//! A clock goes on while the process is stopped by Ctrl-Z or kept from the processor by others.
//! Neither is the fault of its code.

use std::io::{self, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::platform::{self, Limits, State, Watched};

/// How many bytes a process may allocate, so that an endless loop cannot starve the machine meanwhile.
const MOST_MEMORY: u64 = 4 << 30;
/// How many bytes are kept of what it prints.
const MOST_OUTPUT: u64 = 1 << 14;
/// How often the watchdog looks.
const PAUSE: Duration = Duration::from_millis(100);
/// How many times it may find every thread waiting: ten seconds' worth.
const MOST_WAITS: u32 = 100;

/// Why a process was stopped.
#[derive(Clone, Copy)]
pub enum Runaway {
    /// It used too much processor time.
    Working,
    /// It slept, or waited for something, for too long in all.
    Waiting,
}

/// What came of a process.
pub struct Ended {
    pub status: ExitStatus,
    pub runaway: Option<Runaway>,
    /// The beginning of what it printed.
    pub printed: String,
}

/// Gives the process of `command` so many `seconds` of processor time, and a bounded memory.
pub fn limit(command: &mut Command, seconds: u64) -> Limits {
    let limits = Limits { seconds, bytes: MOST_MEMORY };
    platform::restrain(command, limits);
    limits
}

/// Runs `command` to its end. Its standard output counts as printed, unless it is given a place.
pub fn run(command: &mut Command, stdout: Option<Stdio>, limits: Limits) -> io::Result<Ended> {
    let (mut child, watched) = Watched::start(command, stdout, limits)?;
    let (alive, ending) = mpsc::channel();
    thread::scope(|scope| {
        let watchdog = scope.spawn(|| watch(&watched, ending));
        let reader = scope.spawn(|| beginning(watched.output()));
        let status = child.wait();
        drop(alive);
        watched.finish()?;
        let (status, waited) = (status?, watchdog.join().expect("it does not panic"));
        Ok(Ended {
            status,
            runaway: waited.or(platform::met_its_limit(status).then_some(Runaway::Working)),
            printed: reader.join().expect("it does not panic")?,
        })
    })
}

/// Looks at `process` until `ending` closes, and kills it if it has waited or worked for too long.
fn watch(process: &Watched, ending: Receiver<()>) -> Option<Runaway> {
    let mut waits = 0;
    while ending.recv_timeout(PAUSE) == Err(RecvTimeoutError::Timeout) {
        match process.state() {
            State::Busy => {}
            State::Waiting => waits += 1,
            State::OverLimit => {
                process.kill();
                return Some(Runaway::Working);
            }
        }
        if waits == MOST_WAITS {
            process.kill();
            return Some(Runaway::Waiting);
        }
    }
    None
}

/// Reads to the end but keeps only the beginning, since an answer may print in an endless loop.
pub fn beginning(mut text: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    text.by_ref().take(MOST_OUTPUT).read_to_end(&mut bytes)?;
    let rest = io::copy(&mut text, &mut io::sink())?;
    let note = if rest > 0 { format!("\n(and {rest} bytes more)\n") } else { String::new() };
    Ok(String::from_utf8_lossy(&bytes).into_owned() + &note)
}
