//! Catches what kernels print, so that a program can check it.
//!
//! The driver prints through C's `stdout`, which Rust cannot see. So for a moment the process's
//! standard output is pointed at a file.

use std::io::{self, Read, Seek};
use std::os::fd::{AsFd, AsRawFd};

use anyhow::Result;

/// Runs `work`, and gives everything that was printed meanwhile.
pub fn stdout_of(work: impl FnOnce() -> Result<()>) -> Result<String> {
    let original = io::stdout().as_fd().try_clone_to_owned()?;
    let mut file = tempfile::tempfile()?;

    send_stdout_to(&file)?;
    let outcome = work();
    send_stdout_to(&original)?;
    outcome?;

    let mut text = String::new();
    file.rewind()?;
    file.read_to_string(&mut text)?;
    Ok(text)
}

/// What C has buffered so far still goes to the old place.
fn send_stdout_to(file: &impl AsRawFd) -> io::Result<()> {
    // SAFETY: a null stream means all of them, and both descriptors are open.
    let status = unsafe {
        libc::fflush(std::ptr::null_mut());
        libc::dup2(file.as_raw_fd(), libc::STDOUT_FILENO)
    };
    if status == -1 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
