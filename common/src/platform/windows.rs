//! The calls of Windows.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::os::windows::ffi::OsStringExt;
use std::os::windows::io::{AsRawHandle, RawHandle};
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

use libloading::os::windows::{LOAD_WITH_ALTERED_SEARCH_PATH, Library};
use windows_sys::Win32::System::Console::{STD_OUTPUT_HANDLE, SetStdHandle};
use windows_sys::Win32::System::LibraryLoader::GetModuleFileNameW;
use windows_sys::Win32::System::SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX};

use super::NotLoaded;
use crate::stop::skip;

/// The most 16-bit units that a path can have.
const LONGEST_PATH: usize = 1 << 15;

/// The bytes that the host can still give a process.
pub fn free_memory() -> Option<usize> {
    let size = size_of::<MEMORYSTATUSEX>() as u32;
    let mut memory = MEMORYSTATUSEX { dwLength: size, ..Default::default() };
    // SAFETY: the call fills a record that states its own size.
    let is_known = unsafe { GlobalMemoryStatusEx(&mut memory) } != 0;
    is_known.then_some(memory.ullAvailPhys.min(memory.ullAvailPageFile) as usize)
}

/// Loads a library for good, and gives the path at which the loader found it.
///
/// # Safety
///
/// The library's initialisers run.
pub(crate) unsafe fn load(file: &Path) -> Result<PathBuf, NotLoaded> {
    // With this flag, the libraries that it needs may lie beside it.
    let flags = if file.is_absolute() { LOAD_WITH_ALTERED_SEARCH_PATH } else { 0 };
    // SAFETY: the caller answers for the library.
    let library = unsafe { Library::load_with_flags(file.as_os_str(), flags) }.map_err(|why| {
        // The error is the same whether this library is missing, or one that it needs.
        let said = anyhow::Error::new(why).root_cause().to_string();
        if file.exists() { NotLoaded::Refused(said) } else { NotLoaded::Absent }
    })?;
    let mut path = [0; LONGEST_PATH];
    // SAFETY: the library is loaded, and the call writes no more than it is told.
    let len = unsafe {
        GetModuleFileNameW(library.into_raw() as _, path.as_mut_ptr(), path.len() as u32)
    };
    Ok(OsString::from_wide(&path[..len as usize]).into())
}

/// While this lives, what is written to standard output goes elsewhere.
pub(super) struct Redirection {
    original: RawHandle,
}

impl Redirection {
    /// `to` must outlive it.
    pub(super) fn of_stdout(to: &File) -> anyhow::Result<Self> {
        // A C library keeps the handle that it found at its start. Rust asks for it at each write.
        if !emulator::install::is_attached() {
            return skip("Windows cannot capture what a GPU prints; use --device emulator");
        }
        io::stdout().flush()?;
        let original = io::stdout().as_raw_handle();
        // SAFETY: the handle is open until the original is put back.
        match unsafe { SetStdHandle(STD_OUTPUT_HANDLE, to.as_raw_handle()) } {
            0 => Err(io::Error::last_os_error().into()),
            _ => Ok(Self { original }),
        }
    }
}

impl Drop for Redirection {
    fn drop(&mut self) {
        _ = io::stdout().flush();
        // SAFETY: nothing has closed the original.
        unsafe { SetStdHandle(STD_OUTPUT_HANDLE, self.original) };
    }
}

// Windows has no signals. A closed pipe is an error like any other, no process is killed for its
// memory, and an abort calls no handler, so the runner reports a worker without a verdict.

pub(crate) fn end_quietly_on_closed_pipe() {}

pub(crate) fn ended_on_closed_pipe(_status: ExitStatus) -> bool {
    false
}

pub(crate) fn was_killed(_status: ExitStatus) -> bool {
    false
}

pub(crate) fn on_abort(_handler: extern "C" fn(i32)) {}

/// Only the ranks of the MPI lesson discard theirs, and that lesson needs Unix.
pub(crate) fn output_is_discarded() -> bool {
    false
}
