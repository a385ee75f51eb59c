//! `libcuda`, in the groups of NVIDIA's reference.

mod context;
mod copy;
mod device;
mod graph;
mod launch;
mod managed;
mod memory;
mod missing;
mod module;
mod pool;
mod stream;

use std::ffi::{CString, c_char, c_void};
use std::{mem, ptr};

use super::pointer::{In, Out};
use super::{exports, tell_missing};
use crate::runtime::{Error, Result, runtime, started};

/// CUDA 13.0.
const VERSION: i32 = 13000;

/// The revisions that replaced a function later than CUDA 11.0, newest first, with their release.
const REVISIONS: [(&str, i32); 11] = [
    ("cuCtxCreate_v4", 12050),
    ("cuCtxCreate_v3", 11040),
    ("cuCtxGetDevice_v2", 13000),
    ("cuCtxSynchronize_v2", 13000),
    ("cuGetProcAddress_v2", 12000),
    ("cuLaunchHostFunc_v2", 13020),
    ("cuMemAdvise_v2", 12020),
    ("cuMemPrefetchAsync_v2", 12020),
    ("cuStreamGetCaptureInfo_v3", 12030),
    ("cuStreamGetCaptureInfo_v2", 11030),
    ("cuStreamGetCtx_v2", 12050),
];

/// `CUmemLocation`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Location {
    kind: u32,
    id: i32,
}

impl Location {
    const DEVICE: u32 = 1;
    const HOST: u32 = 2;

    fn device(self) -> Result<usize> {
        Error::InvalidValue.unless(self.kind == Self::DEVICE)?;
        started()?.device(self.id)
    }
}

/// Fails because the emulator lacks `what`, and says so.
fn lacking<T>(what: &'static str) -> Result<T> {
    tell_missing(what);
    Err(Error::NotSupported)
}

/// Refuses flags other than the `known` ones.
fn check_flags(flags: u32, known: u32) -> Result<()> {
    Error::InvalidValue.unless(flags & !known == 0)
}

/// The export that a program built for CUDA `version` means by `name`, or null.
fn find_export(name: In<c_char>, version: i32, flags: u64) -> Result<*mut c_void> {
    const PER_THREAD_DEFAULT_STREAM: u64 = 2;
    Error::InvalidValue.unless(version <= VERSION && flags <= PER_THREAD_DEFAULT_STREAM)?;
    if flags == PER_THREAD_DEFAULT_STREAM {
        return lacking("looking up calls whose default stream is per thread");
    }
    let name = name.text()?;
    let revisions = ["_v4", "_v3", "_v2", ""].map(|suffix| format!("{name}{suffix}"));
    let is_too_new = |name: &str| REVISIONS.iter().any(|new| new.0 == name && new.1 > version);
    let candidates =
        revisions.into_iter().filter(|name| name.starts_with("cu") && !is_too_new(name));
    let mut exports = candidates.filter_map(|name| CString::new(name).ok()).map(|name| {
        // SAFETY: `dladdr` fills `info` with the path of this library, which is loaded already.
        unsafe {
            let mut info: libc::Dl_info = mem::zeroed();
            libc::dladdr(find_export as *const c_void, &mut info);
            libc::dlsym(libc::dlopen(info.dli_fname, libc::RTLD_LAZY), name.as_ptr())
        }
    });
    Ok(exports.find(|export| !export.is_null()).unwrap_or_default())
}

exports! { failing with Error::Unknown;
    fn cuInit(flags: u32) {
        check_flags(flags, 0)?;
        runtime().map(drop)
    }

    fn cuDriverGetVersion(version: Out<i32>) {
        version.set(VERSION)
    }

    fn cuGetErrorName(code: i32, name: Out<*const c_char>) {
        name.set(ptr::null())?;
        name.set(Error::words(code).ok_or(Error::InvalidValue)?.0.as_ptr())
    }

    fn cuGetErrorString(code: i32, text: Out<*const c_char>) {
        text.set(ptr::null())?;
        text.set(Error::words(code).ok_or(Error::InvalidValue)?.1.as_ptr())
    }

    fn cuGetProcAddress(name: In<c_char>, export: Out<*mut c_void>, version: i32, flags: u64) {
        let found = find_export(name, version, flags)?;
        export.set(found)?;
        Error::NotFound.unless(!found.is_null())
    }

    fn cuGetProcAddress_v2(
        name: In<c_char>, export: Out<*mut c_void>, version: i32, flags: u64, is_missing: Out<u32>,
    ) {
        let found = find_export(name, version, flags)?;
        export.set(found)?;
        is_missing.set_if_given(found.is_null().into())
    }

    fn cuProfilerStart | cuProfilerStop() {
        started()?.context_device(0).map(drop)
    }
}
