//! A GPU for the tests: the emulator under another name, with answers that the environment sets.
//!
//! `mock.rs` compiles this file on its own. The loader finds every other call in the emulator.

use std::ffi::{CStr, c_char, c_void};

unsafe extern "C" {
    fn dlsym(library: isize, name: *const c_char) -> *const c_void;
}

fn setting(name: &str) -> Option<i32> {
    std::env::var(format!("MOCK_{name}")).ok()?.parse().ok()
}

/// The emulator's function of this name.
fn real<F>(name: &CStr) -> F {
    const RTLD_NEXT: isize = -1;
    // SAFETY: each caller names the function's true type.
    unsafe { std::mem::transmute_copy(&dlsym(RTLD_NEXT, name.as_ptr())) }
}

/// Exports a function that gives the status `MOCK_{name}` if that is set, or else the emulator's.
macro_rules! failing {
    ($name:literal $symbol:literal $function:ident($($argument:ident),*)) => {
        #[unsafe(no_mangle)]
        extern "C" fn $function($($argument: usize),*) -> i32 {
            let real: extern "C" fn($($argument: usize),*) -> i32 = real($symbol);
            setting($name).unwrap_or_else(|| real($($argument),*))
        }
    };
}

failing!("INIT" c"cuInit" cuInit(flags));
failing!("OPEN" c"cuDevicePrimaryCtxRetain" cuDevicePrimaryCtxRetain(context, device));
failing!("LOAD" c"cuModuleLoadData" cuModuleLoadData(module, image));

#[unsafe(no_mangle)]
extern "C" fn cuDriverGetVersion(version: &mut i32) -> i32 {
    *version = setting("VERSION").unwrap_or(13_000);
    0
}

#[unsafe(no_mangle)]
extern "C" fn cuDeviceGetCount(count: &mut i32) -> i32 {
    *count = setting("DEVICES").unwrap_or(1);
    0
}

#[unsafe(no_mangle)]
extern "C" fn cuDeviceGetName(name: &mut [u8; 9], _length: i32, _device: i32) -> i32 {
    *name = *b"Mock GPU\0";
    0
}

#[unsafe(no_mangle)]
extern "C" fn cuDeviceGetAttribute(value: &mut i32, which: i32, device: i32) -> i32 {
    const MAJOR: i32 = 75;
    const MINOR: i32 = 76;
    let real: extern "C" fn(&mut i32, i32, i32) -> i32 = real(c"cuDeviceGetAttribute");
    *value = match (which, setting("CAPABILITY")) {
        (MAJOR, Some(capability)) => capability / 10,
        (MINOR, Some(capability)) => capability % 10,
        _ => return real(value, which, device),
    };
    0
}

#[unsafe(no_mangle)]
extern "C" fn cuMemAllocAsync(address: usize, bytes: usize, stream: usize) -> i32 {
    const OUT_OF_MEMORY: i32 = 2;
    let real: extern "C" fn(usize, usize, usize) -> i32 = real(c"cuMemAllocAsync");
    match setting("MEMORY") {
        Some(room) if bytes > room as usize => OUT_OF_MEMORY,
        _ => real(address, bytes, stream),
    }
}
