//! Limits on a process, and watching it, on Linux and macOS.

use std::io::{self, Read};
use std::net::Shutdown;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};

use super::{Limits, State};

/// Something of which a process can be allowed only so much.
#[derive(Clone, Copy)]
pub(super) enum Resource {
    /// Seconds of processor time.
    Time,
    /// Bytes that it has allocated.
    Memory,
    /// Bytes in each file that it writes.
    #[cfg(target_os = "linux")]
    FileSize,
}

/// Allows the process of `command` only this `amount`, and no core dump when it has used that up.
pub(super) fn limit(command: &mut Command, resource: Resource, amount: u64) {
    let limit = match resource {
        // The first limit sends the signal that tells why. The second cannot be ignored.
        Resource::Time => (libc::RLIMIT_CPU, amount, amount + 1),
        Resource::Memory => (libc::RLIMIT_DATA, amount, amount),
        #[cfg(target_os = "linux")]
        Resource::FileSize => (libc::RLIMIT_FSIZE, amount, amount),
    };
    // SAFETY: this is a plain system call, which is allowed between `fork` and `exec`.
    unsafe {
        command.pre_exec(move || {
            for (resource, rlim_cur, rlim_max) in [limit, (libc::RLIMIT_CORE, 0, 0)] {
                // It fails only where the user's own limit is lower still.
                libc::setrlimit(resource, &libc::rlimit { rlim_cur, rlim_max });
            }
            Ok(())
        })
    };
}

/// Has the system hold the process of `command` to `limits`.
pub fn restrain(command: &mut Command, limits: Limits) {
    limit(command, Resource::Time, limits.seconds);
    // macOS would count addresses that are only reserved, so there memory is watched instead.
    if cfg!(target_os = "linux") {
        limit(command, Resource::Memory, limits.bytes);
    }
}

/// Whether a process was ended by its limit of time or of a file's size.
pub fn met_its_limit(status: ExitStatus) -> bool {
    matches!(status.signal(), Some(libc::SIGXCPU | libc::SIGXFSZ))
}

/// A child process, and what it prints.
pub struct Watched {
    process: u32,
    limits: Limits,
    /// A process that the child starts may outlive it, and would keep a pipe open for ever.
    output: UnixStream,
    /// The end to which the child writes.
    theirs: UnixStream,
}

impl Watched {
    /// Its standard output counts as printed, unless it is given a place.
    pub fn start(
        command: &mut Command,
        stdout: Option<Stdio>,
        limits: Limits,
    ) -> io::Result<(Child, Self)> {
        let (output, theirs) = UnixStream::pair()?;
        let copy = || theirs.try_clone().map(OwnedFd::from);
        let child = command.stdout(stdout.unwrap_or(copy()?.into())).stderr(copy()?).spawn()?;
        let process = child.id();
        Ok((child, Self { process, limits, output, theirs }))
    }

    pub fn output(&self) -> impl Read {
        &self.output
    }

    /// Lets the reader of the output come to an end. If the reader's own end were shut down, macOS
    /// would throw away what has not been read yet.
    pub fn finish(&self) -> io::Result<()> {
        self.theirs.shutdown(Shutdown::Write)
    }

    /// Waiting for its output to be read does not count as waiting.
    pub fn state(&self) -> State {
        let mut unread: libc::c_int = 0;
        // SAFETY: this request writes one `int`.
        unsafe { libc::ioctl(self.output.as_raw_fd(), libc::FIONREAD, &mut unread) };
        match super::system::state(self.process, self.limits) {
            State::Waiting if unread > 0 => State::Busy,
            state => state,
        }
    }

    pub fn kill(&self) {
        // SAFETY: this only sends a signal.
        unsafe { libc::kill(self.process as i32, libc::SIGKILL) };
    }
}
