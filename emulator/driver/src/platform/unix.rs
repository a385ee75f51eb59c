//! The calls that Linux and macOS share.

use std::ffi::{CString, OsStr, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr::NonNull;
use std::{mem, ptr};

/// The file that a C program names with these bytes.
pub fn path_of(bytes: &[u8]) -> &Path {
    OsStr::from_bytes(bytes).as_ref()
}

/// Calls `handler` when the process exits.
pub fn at_exit(handler: extern "C" fn()) {
    // SAFETY: the handler is a safe function, and so may run at any time.
    unsafe { libc::atexit(handler) };
}

/// A symbol of this library, even if another `libcuda` is loaded too.
pub fn own_symbol(name: &str) -> Option<*mut c_void> {
    let name = CString::new(name).ok()?;
    // SAFETY: `dladdr` fills `info` with the path of this library, which is loaded already.
    let symbol = unsafe {
        let mut info: libc::Dl_info = mem::zeroed();
        libc::dladdr(own_symbol as *const c_void, &mut info);
        libc::dlsym(libc::dlopen(info.dli_fname, libc::RTLD_LAZY), name.as_ptr())
    };
    (!symbol.is_null()).then_some(symbol)
}

/// Zeroed pages, at the address `wanted` if that is not 0 and is free.
pub(super) fn map(len: usize, wanted: usize) -> Option<NonNull<u8>> {
    let wanted = ptr::without_provenance_mut(wanted);
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
    // SAFETY: a new anonymous mapping disturbs nothing.
    let start =
        unsafe { libc::mmap(wanted, len, libc::PROT_READ | libc::PROT_WRITE, flags, -1, 0) };
    NonNull::new(start.cast()).filter(|_| start != libc::MAP_FAILED)
}

/// # Safety
/// The range must be one that [`map`] gave, whose contents are no longer needed.
pub(super) unsafe fn discard(start: NonNull<u8>, len: usize) {
    let advice = if cfg!(target_os = "linux") { libc::MADV_DONTNEED } else { libc::MADV_FREE };
    // SAFETY: the caller answers for the range.
    unsafe { libc::madvise(start.as_ptr().cast(), len, advice) };
}

/// # Safety
/// The range must be one that [`map`] gave, and must not be used again.
pub(super) unsafe fn unmap(start: NonNull<u8>, len: usize) {
    // SAFETY: the caller answers for the range.
    unsafe { libc::munmap(start.as_ptr().cast(), len) };
}
