//! Files of which nothing is left behind, and locks.

use std::fs::{self, File};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use crate::platform::files::create_temporary_file;

/// Waits for the end of its input. A compiler that is being stopped may spoil the first try.
const SWEEP: &str =
    r#"read -r _; for _ in 1 2; do command -p rm -rf -- "$0" && exit; sleep 1; done"#;

/// A file or folder that goes away however this process ends.
///
/// A process that is killed runs no destructor, but the system closes its pipes. So the removal is
/// left to a shell that waits at the other end of one.
pub struct Temporary {
    path: PathBuf,
    sweeper: Child,
}

impl Temporary {
    /// An empty file. It has a name, so even a process that inherits no descriptor can open it.
    pub fn file() -> io::Result<Self> {
        Self::at(create_temporary_file()?)
    }

    /// Takes charge of what is at `path`.
    pub fn at(path: PathBuf) -> io::Result<Self> {
        let sweeper = Command::new("/bin/sh")
            .args(["-c", SWEEP])
            .arg(&path)
            // Ctrl-C must not reach it.
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Self { path, sweeper })
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        // This closes the pipe first.
        _ = self.sweeper.wait();
    }
}

/// An empty file that is in no folder, and so goes away when it is closed.
pub fn nameless_file() -> io::Result<File> {
    let path = create_temporary_file()?;
    let file = File::options().read(true).append(true).open(&path);
    fs::remove_file(path).and(file)
}

/// Such a file, and the name by which child processes open it.
pub(crate) fn file_for_children() -> io::Result<(File, PathBuf)> {
    let file = nameless_file()?;
    // SAFETY: this only lets the descriptor stay open across `exec`.
    unsafe { libc::fcntl(file.as_raw_fd(), libc::F_SETFD, 0) };
    let path = format!("/dev/fd/{}", file.as_raw_fd());
    Ok((file, path.into()))
}

/// Fills `bytes` from `offset` on, wherever other processes have left the file's position.
pub(crate) fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(bytes, offset)
}

/// Opens the file whose lock stands for `folder`.
pub fn folder_lock(folder: &Path) -> io::Result<File> {
    File::open(folder)
}
