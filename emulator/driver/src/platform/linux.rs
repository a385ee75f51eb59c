//! What is where in this process, on Linux.

use std::ffi::{CStr, c_int, c_void};

/// Whether this process has memory at all of the `len` bytes from `address`.
pub fn is_mapped(address: u64, len: usize) -> bool {
    // SAFETY: this only asks a question.
    let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64;
    let start = address - address % page;
    let Some(end) = address.checked_add(len as u64).filter(|&end| end <= i64::MAX as u64) else {
        return false;
    };
    // SAFETY: with `MS_ASYNC` the kernel touches nothing, and fails if the range has a hole.
    unsafe { libc::msync(start as *mut _, (end - start) as usize, libc::MS_ASYNC) == 0 }
}

/// Whether this process may read all of the `len` bytes from `address`, and write them if `writes`.
pub fn permits(address: u64, len: usize, writes: bool) -> bool {
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap_or_default();
    let is_in_the_way = |line: &str| {
        let (range, rights) = line.split_once(' ')?;
        let (start, end) = range.split_once('-')?;
        let [start, end] = [start, end].map(|digits| u64::from_str_radix(digits, 16).ok());
        let is_allowed = rights.starts_with(if writes { "rw" } else { "r" });
        Some(!is_allowed && start? < address + len as u64 && address < end?)
    };
    is_mapped(address, len) && !maps.lines().any(|line| is_in_the_way(line) == Some(true))
}

/// The paths of the libraries in this process, in the order in which they were loaded.
pub fn loaded_libraries() -> Vec<String> {
    unsafe extern "C" fn note(file: *mut libc::dl_phdr_info, _: usize, all: *mut c_void) -> c_int {
        // SAFETY: the loader gives each file's path, and passes on the vector below.
        let (path, all) =
            unsafe { (CStr::from_ptr((*file).dlpi_name), &mut *all.cast::<Vec<_>>()) };
        all.push(path.to_string_lossy().into_owned());
        0
    }
    let mut paths: Vec<String> = Vec::new();
    // SAFETY: `note` takes this vector.
    unsafe { libc::dl_iterate_phdr(Some(note), (&raw mut paths).cast()) };
    paths
}
