//! The calls of Windows.

use std::ffi::{CString, c_void};
use std::path::Path;
use std::ptr::{self, NonNull};

use windows_sys::Win32::System::LibraryLoader::{
    GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GetModuleHandleExW, GetProcAddress,
};
use windows_sys::Win32::System::Memory::{
    MEM_COMMIT, MEM_RELEASE, MEM_RESERVE, MEM_RESET, PAGE_READWRITE, VirtualAlloc, VirtualFree,
};

/// The file that a C program names with these bytes. It is none unless they are UTF-8.
pub fn path_of(bytes: &[u8]) -> &Path {
    str::from_utf8(bytes).unwrap_or_default().as_ref()
}

/// Never calls `handler`. Windows ends all other threads before it tells a library of the exit, and
/// starts no new one, so work that is still queued cannot run. It stays counted as unrun.
pub fn at_exit(_handler: extern "C" fn()) {}

/// A symbol of this library, even if another driver is loaded too.
pub fn own_symbol(name: &str) -> Option<*mut c_void> {
    let (name, mut library) = (CString::new(name).ok()?, ptr::null_mut());
    // SAFETY: with this flag, the call takes an address in place of a name.
    let symbol = unsafe {
        GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, own_symbol as _, &mut library);
        GetProcAddress(library, name.as_ptr().cast())
    };
    Some(symbol? as *mut c_void)
}

/// Zeroed pages, at the address `wanted` if that is not 0 and is free.
pub(super) fn map(len: usize, wanted: usize) -> Option<NonNull<u8>> {
    let map_at = |address| {
        let address = ptr::without_provenance(address);
        // SAFETY: the call fails if any of the range is in use.
        NonNull::new(unsafe {
            VirtualAlloc(address, len, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE)
        })
    };
    Some(map_at(wanted).or_else(|| map_at(0))?.cast())
}

/// # Safety
/// The range must be one that [`map`] gave, whose contents are no longer needed.
pub(super) unsafe fn discard(start: NonNull<u8>, len: usize) {
    // SAFETY: the caller answers for the range.
    unsafe { VirtualAlloc(start.as_ptr().cast(), len, MEM_RESET, PAGE_READWRITE) };
}

/// # Safety
/// The range must be one that [`map`] gave, and must not be used again.
pub(super) unsafe fn unmap(start: NonNull<u8>, _len: usize) {
    // SAFETY: the caller answers for the range. A length of 0 means all of it.
    unsafe { VirtualFree(start.as_ptr().cast(), 0, MEM_RELEASE) };
}
