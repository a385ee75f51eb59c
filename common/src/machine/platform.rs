//! Everything that depends on Linux.

use std::ffi::{CStr, OsStr, c_char};
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::os::fd::{AsFd, AsRawFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::{CommandExt, ExitStatusExt, parent_id};
use std::path::{Path, PathBuf};
use std::process::{self, Command, ExitStatus};

use anyhow::Context;
use serde_json::Value;

const NOWHERE: &str = "/dev/null";

/// A file of JSON lines through which the emulator, a program and the runner talk.
///
/// It lives in memory, so nothing is left behind however they end.
pub struct Journal {
    path: PathBuf,
    reader: BufReader<File>,
}

impl Journal {
    /// An empty journal, which lasts as long as this process does, even across `exec`.
    pub fn create() -> io::Result<Self> {
        // SAFETY: the name is a C string.
        match unsafe { libc::memfd_create(c"workbook-journal".as_ptr(), 0) } {
            -1 => Err(io::Error::last_os_error()),
            descriptor => Self::open(format!("/proc/{}/fd/{descriptor}", process::id()).into()),
        }
    }

    pub(crate) fn open(path: PathBuf) -> io::Result<Self> {
        Ok(Self { reader: BufReader::new(File::open(&path)?), path })
    }

    /// The name by which other processes open it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn append(&self, record: &Value) -> io::Result<()> {
        OpenOptions::new()
            .append(true)
            .open(&self.path)?
            .write_all(format!("{record}\n").as_bytes())
    }

    /// The records that have arrived since the last call.
    pub fn new_records(&mut self) -> io::Result<Vec<Value>> {
        let (mut records, mut line) = (Vec::new(), Vec::new());
        while self.reader.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            records.push(serde_json::from_slice(&line)?);
            line.clear();
        }
        // Another process may be halfway through a line.
        self.reader.seek(io::SeekFrom::Current(-(line.len() as i64)))?;
        Ok(records)
    }
}

/// The bytes that the host can still give a process, within the limit of its container or job.
pub fn free_memory() -> Option<usize> {
    free_memory_according_to(|path| fs::read_to_string(path).ok())
}

fn free_memory_according_to(read: impl Fn(&Path) -> Option<String>) -> Option<usize> {
    let field = |file: &str, key: &str| {
        let text = read(file.as_ref())?;
        text.lines().find_map(|line| line.strip_prefix(key)).map(|value| value.trim().to_owned())
    };
    let kib: usize = field("/proc/meminfo", "MemAvailable:")?.strip_suffix(" kB")?.parse().ok()?;
    let group = PathBuf::from(field("/proc/self/cgroup", "0::/").unwrap_or_default());
    let limits = group.ancestors().filter_map(|group| {
        read(&Path::new("/sys/fs/cgroup").join(group).join("memory.max"))?.trim().parse().ok()
    });
    limits.chain([kib << 10]).min()
}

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

/// Makes the process of `command` end when the thread that starts it does, however that happens.
pub fn end_with_parent(command: &mut Command) -> &mut Command {
    let parent = process::id();
    // SAFETY: these are plain system calls, which are allowed between `fork` and `exec`.
    unsafe {
        command.pre_exec(move || {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGTERM);
            // The parent may have ended just before that.
            if parent_id() != parent {
                libc::_exit(1);
            }
            Ok(())
        })
    }
}

/// Ends the process without running any destructor or exit handler.
pub(crate) fn exit_at_once(status: u8) -> ! {
    // SAFETY: `_exit` touches no memory.
    unsafe { libc::_exit(status.into()) }
}

/// Why a library did not load.
pub(crate) enum NotLoaded {
    Absent,
    /// The file is there, but the loader says this of it or of a library that it needs.
    Refused(String),
}

impl NotLoaded {
    fn explain(file: &Path, error: anyhow::Error) -> Self {
        let said = error.root_cause().to_string();
        let is_empty = said.ends_with("file too short");
        if is_empty || said.starts_with(&format!("{}: cannot open", file.display())) {
            Self::Absent
        } else {
            Self::Refused(said)
        }
    }
}

/// Loads a library for good, and gives the path at which the loader found it.
///
/// # Safety
///
/// The library's initialisers run.
pub(crate) unsafe fn load(file: &Path) -> Result<PathBuf, NotLoaded> {
    /// The start of the loader's `struct link_map`.
    #[repr(C)]
    struct LinkMap {
        base: usize,
        name: *const c_char,
    }
    // SAFETY: the caller answers for the library. Its map and name last while it is loaded.
    let open = || unsafe {
        let handle = libloading::os::unix::Library::new(file.as_os_str())?.into_raw();
        let mut map: *const LinkMap = std::ptr::null();
        libc::dlinfo(handle, libc::RTLD_DI_LINKMAP, (&raw mut map).cast());
        let name = CStr::from_ptr(map.as_ref().context("the loader has no map of it")?.name);
        Ok(std::path::absolute(OsStr::from_bytes(name.to_bytes()))?)
    };
    open().map_err(|error| NotLoaded::explain(file, error))
}

/// Replaces this process with `command`, so that a debugger follows. It returns only on failure.
pub(crate) fn become_command(command: &mut Command) -> io::Error {
    command.exec()
}

/// Writes out what kernels have printed, which the driver leaves in C's buffer.
pub(crate) fn flush_device_output() {
    // SAFETY: a null stream means all of them.
    unsafe { libc::fflush(std::ptr::null_mut()) };
}

/// Whether standard output goes nowhere.
pub(crate) fn output_is_discarded() -> bool {
    fs::read_link("/proc/self/fd/1").is_ok_and(|file| file == Path::new(NOWHERE))
}

/// While this lives, what is written to a standard stream goes elsewhere.
pub(crate) struct Diversion {
    stream: RawFd,
    original: OwnedFd,
}

impl Diversion {
    pub fn new(stream: impl AsFd, to: impl AsFd) -> io::Result<Self> {
        let (original, stream) = (stream.as_fd().try_clone_to_owned()?, stream.as_fd().as_raw_fd());
        // SAFETY: both descriptors are open, and stay so.
        match unsafe { libc::dup2(to.as_fd().as_raw_fd(), stream) } {
            -1 => Err(io::Error::last_os_error()),
            _ => Ok(Self { stream, original }),
        }
    }

    /// Discards what is written.
    pub fn to_nowhere(stream: impl AsFd) -> io::Result<Self> {
        Self::new(stream, File::create(NOWHERE)?)
    }
}

impl Drop for Diversion {
    fn drop(&mut self) {
        // SAFETY: as in `new`.
        unsafe { libc::dup2(self.original.as_raw_fd(), self.stream) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn free_memory_is_within_the_limit_of_each_enclosing_group() {
        let free = |job_limit: &'static str| {
            free_memory_according_to(|path| {
                let text = match path.to_str()? {
                    "/proc/meminfo" => "MemFree:   1 kB\nMemAvailable:   8 kB\n",
                    "/proc/self/cgroup" => "0::/job/step\n",
                    "/sys/fs/cgroup/job/step/memory.max" => "max\n",
                    "/sys/fs/cgroup/job/memory.max" => job_limit,
                    _ => return None,
                };
                Some(text.into())
            })
        };
        assert_eq!([free("max\n"), free("9000\n"), free("4096\n")], [8192, 8192, 4096].map(Some));
    }
}
