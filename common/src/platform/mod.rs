//! Every call of the operating system that `common`, the xtask and the grader make, beyond what
//! `std` has on all of them.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;
#[cfg(unix)]
mod unix;

use std::io::{self, Seek};

use emulator::platform::nameless_file;
pub use emulator::platform::{
    Journal, LOADER_PATH, Temporary, become_command, end_with_parent, exit_code, folder_lock,
    replace_file, symlink, uninterrupted,
};
pub use system::*;
#[cfg(unix)]
pub use unix::*;

/// Why a library did not load.
pub(crate) enum NotLoaded {
    Absent,
    /// The file is there, but the loader says this of it or of a library that it needs.
    Refused(String),
}

/// Ends the process without running any destructor or exit handler.
pub(crate) fn exit_at_once(status: u8) -> ! {
    // SAFETY: `_exit` touches no memory.
    unsafe { libc::_exit(status.into()) }
}

/// Writes out what kernels have printed, which the driver leaves in C's buffer.
pub(crate) fn flush_device_output() {
    // SAFETY: a null stream means all of them.
    unsafe { libc::fflush(std::ptr::null_mut()) };
}

/// Runs `work`, and gives all that was printed meanwhile, by kernels too.
///
/// The driver prints through C's `stdout`, which Rust cannot see. So for that time the process's
/// standard output goes to a file.
pub fn stdout_of(work: impl FnOnce() -> anyhow::Result<()>) -> anyhow::Result<String> {
    let mut file = nameless_file()?;
    let redirection = Redirection::of_stdout(&file)?;
    work()?;
    drop(redirection);
    file.rewind()?;
    Ok(io::read_to_string(file)?)
}
