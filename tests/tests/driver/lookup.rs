//! `cuGetProcAddress`, and the calls whose default stream is per thread.

use std::ffi::{CStr, c_void};
use std::ptr::null_mut;

use cudarc::driver::sys::CUdriverProcAddressQueryResult::*;
use cudarc::driver::sys::*;

use crate::rig::*;

const PER_THREAD: u64 = 2;

fn find(
    name: &CStr,
    version: i32,
    flags: u64,
) -> Result<*mut c_void, CUdriverProcAddressQueryResult> {
    let (mut call, mut status) = (null_mut(), CU_GET_PROC_ADDRESS_SUCCESS);
    ok!(cuGetProcAddress_v2(name.as_ptr(), &mut call, version, flags, &mut status));
    assert_eq!(call.is_null(), status != CU_GET_PROC_ADDRESS_SUCCESS);
    if call.is_null() { Err(status) } else { Ok(call) }
}

#[test]
fn the_version_and_the_flags_choose_the_call() {
    anywhere(0, || {
        let too_new = Err(CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT);
        assert_eq!(find(c"cuMemAllocAsync", 11010, 0), too_new);
        assert_eq!(find(c"cuLaunchKernel", 6000, PER_THREAD), too_new);
        assert_eq!(find(c"cuMemAlloc_v2", 12000, 0), Err(CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND));
        let found = |name, version, flags| find(name, version, flags).unwrap();
        assert_ne!(found(c"cuMemAlloc", 3010, 0), found(c"cuMemAlloc", 3020, 0));
        assert_eq!(found(c"cuMemAlloc", 3020, 0), found(c"cuMemAlloc", 12000, PER_THREAD));
        assert_ne!(found(c"cuCtxCreate", 11030, 0), found(c"cuCtxCreate", 11040, 0));
        assert_ne!(found(c"cuMemcpy", 12000, 1), found(c"cuMemcpy", 12000, PER_THREAD));
        let attempt = |version, flags| {
            // SAFETY: the call stores one pointer.
            unsafe {
                cuGetProcAddress_v2(c"cuInit".as_ptr(), &mut null_mut(), version, flags, null_mut())
            }
        };
        expect!(INVALID_VALUE, attempt(99000, 0));
        expect!(INVALID_VALUE, attempt(12000, 4));
    });
}

#[test]
fn a_per_thread_call_takes_null_for_this_threads_stream() {
    anywhere(1, || {
        open(0);
        type Memset = extern "C" fn(u64, u32, usize, CUstream) -> CUresult;
        // SAFETY: those are their types.
        let (set, wait): (Memset, extern "C" fn(CUstream) -> CUresult) = unsafe {
            (look_up(c"cuMemsetD32Async", PER_THREAD), look_up(c"cuStreamSynchronize", PER_THREAD))
        };
        let ([blocking], [ordered, raced]) = (streams(BLOCKING), [0; 2].map(buffer));
        assert!(waits_for(2 as _, || ok!(wait(DEFAULT))));
        assert!(!waits_for(blocking, || ok!(wait(DEFAULT))));
        ok!(set(ordered, 1, N, DEFAULT));
        ok!(cuMemsetD32Async(ordered, 2, N, DEFAULT));
        assert_eq!(download(ordered), [2; N]);
        ok!(set(raced, 1, N, DEFAULT));
        ok!(cuMemsetD32Async(raced, 2, N, blocking));
    });
}
