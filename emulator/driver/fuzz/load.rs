//! Loads arbitrary text as a module. It may be refused, but must not panic, hang or fill memory.

#![no_main]

use std::ffi::{CString, c_char, c_void};
use std::ptr::null_mut;

use workbook_driver as _;

type Handle = *mut c_void;

unsafe extern "C" {
    safe fn cuInit(flags: u32) -> i32;
    safe fn cuDevicePrimaryCtxRetain(context: &mut Handle, device: i32) -> i32;
    fn cuCtxSetCurrent(context: Handle) -> i32;
    fn cuModuleLoadData(module: &mut Handle, text: *const c_char) -> i32;
    fn cuModuleUnload(module: Handle) -> i32;
}

fn open_device() {
    let mut context = null_mut();
    assert_eq!((cuInit(0), cuDevicePrimaryCtxRetain(&mut context, 0)), (0, 0));
    // SAFETY: the driver has just made this context.
    assert_eq!(unsafe { cuCtxSetCurrent(context) }, 0);
}

fn load(bytes: &[u8]) {
    let (Ok(text), mut module) = (CString::new(bytes), null_mut()) else { return };
    // SAFETY: the text ends with a zero, and only a module that was loaded is unloaded.
    unsafe {
        if cuModuleLoadData(&mut module, text.as_ptr()) == 0 {
            assert_eq!(cuModuleUnload(module), 0);
        }
    }
}

libfuzzer_sys::fuzz_target!(init: open_device(), |bytes: &[u8]| load(bytes));
