//! `libcuda`, in the groups of NVIDIA's reference.

mod array;
mod context;
mod copy;
mod cudart;
mod device;
mod export;
mod graph;
mod image;
mod jit;
mod launch;
mod library;
mod linker;
mod lookup;
mod managed;
mod memory;
mod missing;
mod module;
mod pool;
mod releases;
mod stream;
mod tensor_map;
mod texture;
mod watch;

use std::ffi::c_char;
use std::fmt::Display;
use std::ptr;

use export::calls;

use super::pointer::Out;
use super::tell_missing;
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
        require(self.kind == Self::DEVICE, "give a location of the type DEVICE")?;
        started()?.device(self.id)
    }
}

/// Fails because the emulator lacks `what`, and says so.
fn lacking<T>(what: &str) -> Result<T> {
    tell_missing(what);
    Err(Error::NotSupported)
}

/// Refuses flags other than the `known` ones.
fn check_flags(flags: impl Into<u64>, known: u64) -> Result<()> {
    let unknown = flags.into() & !known;
    require(unknown == 0, format_args!("it does not take the flags {unknown:#x}; leave them out"))
}

/// Refuses an argument, for the reason given, unless it `is_valid`.
fn require(is_valid: bool, why: impl Display) -> Result<()> {
    Error::InvalidValue.require(is_valid, why)
}

/// Refuses a number that is past the `last` of the enumeration `name`.
fn check_choice(name: &str, number: u32, last: u32) -> Result<()> {
    if number <= last { Ok(()) } else { Err(Error::no_such(name, number)) }
}

calls! {
    fn cuInit(flags: u32) {
        check_flags(flags, 0)?;
        runtime().map(drop)
    }

    fn cuDriverGetVersion(version: Out<i32>) {
        version.set(VERSION)
    }

    fn cuGetErrorName(code: i32, name: Out<*const c_char>) {
        name.set(ptr::null())?;
        name.set(Error::words(code).ok_or_else(|| Error::no_such("CUresult", code))?.0.as_ptr())
    }

    fn cuGetErrorString(code: i32, text: Out<*const c_char>) {
        text.set(ptr::null())?;
        text.set(Error::words(code).ok_or_else(|| Error::no_such("CUresult", code))?.1.as_ptr())
    }

    fn cuProfilerStart | cuProfilerStop() {
        started()?.context_device(0).map(drop)
    }
}
