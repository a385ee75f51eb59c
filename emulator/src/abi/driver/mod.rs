//! `libcuda`, in the groups of NVIDIA's reference.

mod context;
mod copy;
mod device;
mod graph;
mod launch;
mod lookup;
mod managed;
mod memory;
mod missing;
mod module;
mod pool;
mod stream;
mod tables;

use std::ffi::c_char;
use std::ptr;

use super::pointer::Out;
use super::{exports, tell_missing};
use crate::runtime::{Error, Result, runtime, started};

/// CUDA 13.0.
const VERSION: i32 = 13000;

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

    fn cuProfilerStart | cuProfilerStop() {
        started()?.context_device(0).map(drop)
    }
}
