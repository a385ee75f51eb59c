//! `cuLibrary*` and `cuKernel*`: code that belongs to no context.

use std::ffi::{CStr, CString};
use std::ptr::null_mut;

use cudarc::driver::sys::CUfunction_attribute::*;
use cudarc::driver::sys::*;

use crate::fatbins;
use crate::rig::*;

const DYNAMIC_SHARED: CUfunction_attribute = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;

/// `tally` adds 1 to two variables.
const TALLY: &str = ".version 8.4 .target sm_75 .address_size 64
    .visible .global .u32 own = 10;
    .visible .global .attribute(.managed) .u32 everyones = 20;
    .visible .entry tally() { red.global.add.u32 [own], 1; red.global.add.u32 [everyones], 1; }
    .visible .entry idle(.param .u8 small, .param .u64 large) { ret; }";

fn library(text: &str) -> CUlibrary {
    let text = CString::new(text).unwrap();
    load_library(text.as_ptr().cast())
}

fn kernel_of(library: CUlibrary, name: &CStr) -> CUkernel {
    get!(cuLibraryGetKernel(library, name.as_ptr()))
}

fn read(address: CUdeviceptr) -> usize {
    let mut value = 0_u32;
    ok!(cuMemcpyDtoH_v2((&raw mut value).cast(), address, 4));
    value as usize
}

#[test]
fn a_kernel_goes_wherever_a_function_does() {
    anywhere(0, || {
        ok!(cuInit(0));
        let path = fatbins::path("zstd");
        let library =
            get!(cuLibraryLoadFromFile(path.as_ptr(), 0 as _, 0 as _, 0, 0 as _, 0 as _, 0));
        let kernel = kernel_of(library, c"target");
        expect!(INVALID_CONTEXT, cuKernelGetFunction(&mut null_mut(), kernel));

        open(0);
        let (function, module) =
            (get!(cuKernelGetFunction(kernel)), get!(cuLibraryGetModule(library)));
        assert_eq!(get!(cuModuleGetFunction(module, c"target".as_ptr())), function);
        for handle in [kernel.cast(), function] {
            let out = buffer(0);
            launch(handle, DEFAULT, &[out]);
            assert_eq!(download(out), [750; N]);
            assert_eq!(get!(cuOccupancyMaxActiveBlocksPerMultiprocessor(handle, 1024, 0)), 2);
        }
        expect!(NOT_PERMITTED, cuModuleUnload(module));
        ok!(cuLibraryUnload(library));
    });
}

#[test]
fn a_library_says_what_it_holds() {
    anywhere(0, || {
        open(0);
        let (library, mut all) = (library(TALLY), [null_mut(); 2]);
        let [tally, idle] = [c"tally", c"idle"].map(|name| kernel_of(library, name));
        assert_eq!(get!(cuLibraryGetKernelCount(library)), 2);
        ok!(cuLibraryEnumerateKernels(all.as_mut_ptr(), 2, library));
        assert!(all.contains(&tally) && all.contains(&idle));

        let name = get!(cuKernelGetName(idle));
        // SAFETY: the name lasts as long as the library.
        assert_eq!(unsafe { CStr::from_ptr(name) }, c"idle");
        // SAFETY: this is its type in `cuda.h`.
        let library_of: unsafe extern "C" fn(*mut CUlibrary, CUkernel) -> CUresult =
            unsafe { look_up(c"cuKernelGetLibrary", 0) };
        assert_eq!(get!(library_of(idle)), library);
        let (mut offset, mut size) = (0, 0);
        ok!(cuKernelGetParamInfo(idle, 1, &mut offset, &mut size));
        assert_eq!((offset, size), (8, 8));
        expect!(INVALID_VALUE, cuKernelGetParamInfo(idle, 2, &mut offset, &mut size));
        expect!(NOT_FOUND, cuLibraryGetKernel(&mut null_mut(), library, c"nothing".as_ptr()));
        expect!(NOT_FOUND, cuLibraryGetGlobal(&mut 0, &mut 0, library, c"nothing".as_ptr()));
        expect!(NOT_FOUND, cuLibraryGetManaged(&mut 0, &mut 0, library, c"own".as_ptr()));
    });
}

#[test]
fn each_context_has_its_own_variables_but_for_the_managed_ones() {
    anywhere(0, || {
        let contexts = [open(0), get!(cuCtxCreate_v2(0, 0))];
        let library = library(TALLY);
        let streams = contexts.map(|context| {
            ok!(cuCtxSetCurrent(context));
            get!(cuStreamCreate(0))
        });
        // The stream chooses the context, whichever is current.
        for (stream, threads) in streams.into_iter().zip([3, 5]) {
            let tally = kernel_of(library, c"tally").cast();
            ok!(launch_shaped(tally, ([1; 3], [threads, 1, 1], 0), stream, &[]));
            ok!(cuStreamSynchronize(stream));
        }
        let own = contexts.map(|context| {
            ok!(cuCtxSetCurrent(context));
            read(get!(cuLibraryGetGlobal(null_mut(), library, c"own".as_ptr())))
        });
        assert_eq!(own, [13, 15]);

        ok!(cuCtxDestroy_v2(contexts[1]));
        ok!(cuCtxSetCurrent(contexts[0]));
        assert_eq!(read(get!(cuLibraryGetManaged(null_mut(), library, c"everyones".as_ptr()))), 28);
        ok!(cuLibraryUnload(library));
    });
}

#[test]
fn a_library_outlives_a_reset() {
    anywhere(0, || {
        open(0);
        let library = library(TALLY);
        for _ in 0..2 {
            launch(kernel_of(library, c"tally").cast(), DEFAULT, &[]);
            let own = get!(cuLibraryGetGlobal(null_mut(), library, c"own".as_ptr()));
            assert_eq!(read(own), 10 + N);
            ok!(cuDevicePrimaryCtxReset_v2(0));
            open(0);
        }
    });
}

#[test]
fn a_function_has_its_kernels_attributes_until_it_is_given_its_own() {
    anywhere(0, || {
        open(0);
        let kernel = kernel_of(library(TALLY), c"tally");
        let with_shared =
            |bytes| launch_shaped(kernel.cast(), ([1; 3], [1; 3], bytes), DEFAULT, &[]);
        ok!(cuKernelSetAttribute(DYNAMIC_SHARED, 60_000, kernel, 0));
        ok!(with_shared(60_000));
        expect!(INVALID_VALUE, with_shared(70_000));
        ok!(cuKernelSetAttribute(DYNAMIC_SHARED, 70_000, kernel, 0));
        ok!(with_shared(70_000));

        let function = get!(cuKernelGetFunction(kernel));
        ok!(cuFuncSetAttribute(function, DYNAMIC_SHARED, 50_000));
        ok!(cuKernelSetAttribute(DYNAMIC_SHARED, 80_000, kernel, 0));
        assert_eq!(get!(cuFuncGetAttribute(DYNAMIC_SHARED, function)), 50_000);
        assert_eq!(get!(cuKernelGetAttribute(DYNAMIC_SHARED, kernel, 0)), 80_000);
        expect!(INVALID_VALUE, cuKernelSetAttribute(DYNAMIC_SHARED, 1 << 20, kernel, 0));
        expect!(INVALID_VALUE, cuKernelSetAttribute(CU_FUNC_ATTRIBUTE_NUM_REGS, 1, kernel, 0));
        expect!(INVALID_DEVICE, cuKernelGetAttribute(&mut 0, DYNAMIC_SHARED, kernel, 99));
    });
}

#[test]
fn unloading_a_library_finishes_its_work_and_ends_its_handles() {
    emulated(&[], || {
        open(0);
        let (library, data) = (library(ptx()), buffer(5));
        let kernel = kernel_of(library, c"scale");
        let function = get!(cuKernelGetFunction(kernel));
        launch(function, DEFAULT, &[data]);
        ok!(cuLibraryUnload(library));
        assert_eq!(download(data), [10; N]);
        for handle in [kernel.cast(), function] {
            expect!(INVALID_HANDLE, launch_shaped(handle, ([1; 3], [1; 3], 0), DEFAULT, &[data]));
        }
        expect!(INVALID_HANDLE, cuLibraryUnload(library));
    });
}
