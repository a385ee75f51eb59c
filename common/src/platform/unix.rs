//! The calls that Linux and macOS share.

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, AsRawFd, OwnedFd, RawFd};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use super::flush_device_output;

const NOWHERE: &str = "/dev/null";

/// Makes `lesson | head` end as other Unix tools do, where Rust would panic in `println!`.
pub(crate) fn end_quietly_on_closed_pipe() {
    // SAFETY: restoring a signal's default action runs no code of ours.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };
}

pub(crate) fn ended_on_closed_pipe(status: ExitStatus) -> bool {
    status.signal() == Some(libc::SIGPIPE)
}

/// Whether a process ended as one does when the system has run out of memory.
pub(crate) fn was_killed(status: ExitStatus) -> bool {
    status.signal() == Some(libc::SIGKILL)
}

/// Calls `handler` when this process aborts, as Rust does after a failed allocation. If the handler
/// returns, the abort goes on.
pub(crate) fn on_abort(handler: extern "C" fn(i32)) {
    // SAFETY: all zeros are a valid action, and the handler has the type that it calls for.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        (action.sa_sigaction, action.sa_flags) = (handler as usize, libc::SA_RESETHAND);
        libc::sigaction(libc::SIGABRT, &action, std::ptr::null_mut());
    }
}

/// Whether standard output goes nowhere.
pub(crate) fn output_is_discarded() -> bool {
    let output = io::stdout().as_fd().try_clone_to_owned().and_then(|it| File::from(it).metadata());
    matches!((output, fs::metadata(NOWHERE)), (Ok(output), Ok(null)) if output.rdev() == null.rdev())
}

/// While this lives, what is written to a standard stream goes elsewhere.
pub struct Redirection {
    stream: RawFd,
    original: OwnedFd,
}

impl Redirection {
    pub fn new(stream: impl AsFd, to: impl AsFd) -> io::Result<Self> {
        flush_device_output();
        let (original, stream) = (stream.as_fd().try_clone_to_owned()?, stream.as_fd().as_raw_fd());
        // SAFETY: both descriptors are open, and stay so.
        match unsafe { libc::dup2(to.as_fd().as_raw_fd(), stream) } {
            -1 => Err(io::Error::last_os_error()),
            _ => Ok(Self { stream, original }),
        }
    }

    pub(super) fn of_stdout(to: &File) -> anyhow::Result<Self> {
        Ok(Self::new(io::stdout(), to)?)
    }

    /// Discards what is written.
    pub fn to_nowhere(stream: impl AsFd) -> io::Result<Self> {
        Self::new(stream, File::create(NOWHERE)?)
    }
}

impl Drop for Redirection {
    fn drop(&mut self) {
        flush_device_output();
        // SAFETY: as in `new`.
        unsafe { libc::dup2(self.original.as_raw_fd(), self.stream) };
    }
}
