//! The line that says why a call was refused, for a beginner's mistakes with plain cudarc.

use std::ptr::null_mut;
use std::sync::Arc;

use cudarc::driver::sys::CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_GLOBAL;
use cudarc::driver::sys::*;
use cudarc::driver::{CudaContext, CudaModule, DriverError, LaunchConfig, PushKernelArg};
use emulator::settings::CHECK;

use crate::rig::*;

fn context() -> Arc<CudaContext> {
    CudaContext::new(0).unwrap()
}

/// A module of empty kernels.
fn module_of(names: &[&str]) -> Arc<CudaModule> {
    let entries = names.iter().map(|name| format!(".visible .entry {name}() {{ ret; }}\n"));
    let text =
        format!(".version 8.4 .target sm_90 .address_size 64 {}", String::from_iter(entries));
    context().load_module(text.into()).unwrap()
}

fn launch_reverse(grid: u32, block: u32, shared_mem_bytes: u32) -> Result<(), DriverError> {
    let stream = context().default_stream();
    let kernel = stream.context().load_module(ptx().into())?.load_function("reverse")?;
    let config =
        LaunchConfig { grid_dim: (grid, 1, 1), block_dim: (block, 1, 1), shared_mem_bytes };
    let mut data = stream.alloc_zeros::<i32>(1024)?;
    // SAFETY: the kernel takes one buffer, of an element for each thread.
    unsafe { stream.launch_builder(&kernel).arg(&mut data).launch(config) }.map(drop)
}

fn time(flags: Option<CUevent_flags>) -> Result<f32, DriverError> {
    let stream = context().default_stream();
    stream.record_event(flags)?.elapsed_ms(&stream.record_event(flags)?)
}

fn capture_a_memset(tracks_events: bool) -> Result<(), DriverError> {
    let stream = context().new_stream()?;
    if !tracks_events {
        // SAFETY: there is one stream.
        unsafe { stream.context().disable_event_tracking() };
    }
    let mut data = stream.alloc_zeros::<i32>(N)?;
    stream.begin_capture(CU_STREAM_CAPTURE_MODE_GLOBAL)?;
    stream.memset_zeros(&mut data)?;
    stream.end_capture(CUgraphInstantiate_flags_enum(0)).map(drop)
}

/// Makes a test of each mistake, which must fail and print one line that has these words.
macro_rules! mistakes {
    ($($name:ident: $result:expr => $words:literal;)*) => {$(
        #[test]
        fn $name() {
            emulated(&[], || assert!($result.is_err())).assert_lines(&[$words]);
        }
    )*};
}

mistakes! {
    a_misspelt_kernel: module_of(&["add", "transpose", "scale"]).load_function("Transpos")
        => "cuModuleGetFunction failed: the module has no kernel `Transpos`: it has `transpose`, ";
    a_mangled_kernel: module_of(&["_Z4fillPi", "_Z5scalePf"]).load_function("scale")
        => "renamed it to `_Z5scalePf`; declare it `extern \"C\" __global__`";
    a_kernel_in_a_namespace: module_of(&["_ZN4mine5scaleEPf"]).load_function("scale")
        => "renamed it to `_ZN4mine5scaleEPf`";
    a_longer_name_is_another_kernel: module_of(&["_Z15scale_and_shiftPf"]).load_function("scale")
        => "it has `_Z15scale_and_shiftPf`; check the spelling";
    a_template: module_of(&["_Z5scaleIfEvPT_"]).load_function("scale") => "it is a template";
    no_kernel_at_all: module_of(&[]).load_function("scale") => "it has none at all";
    source_in_place_of_ptx: context().load_module("__global__ void k() {}".into())
        => "compile CUDA C++ with NVRTC";
    a_second_device: CudaContext::new(1) => "there is no device 1; they count from 0 to 0";
    too_much_memory: context().default_stream().alloc_zeros::<f32>(1 << 40)
        => "asks for 4398046511104 bytes, and the device has only 8589934592 bytes free";
    a_grid_that_was_rounded_down: launch_reverse(0, 32, 0) => "has no blocks; round their number up";
    a_block_beyond_its_bounds: launch_reverse(1, 256, 0)
        => "cannot launch `reverse`: its blocks can have 128 threads, not 256; use more and smaller \
            blocks, or raise its `__launch_bounds__`";
    one_block_for_everything: launch_reverse(1, 5000, 0) => "use more and smaller blocks";
    shared_memory_that_needs_asking: launch_reverse(1, 32, 100 << 10) => "raise its attribute";
    shared_memory_that_no_block_has: launch_reverse(1, 32, 300 << 10) => "use smaller tiles";
    no_arguments: {
        let stream = context().default_stream();
        let fill = stream.context().load_module(ptx().into()).unwrap().load_function("fill").unwrap();
        // SAFETY: the emulator refuses this launch.
        unsafe { stream.launch_builder(&fill).launch(LaunchConfig::for_num_elems(1)) }
    } => "argument 1 of the 2 that `fill` takes is missing";
    a_list_of_arguments_that_ends_early: {
        open(0);
        let (fill, mut list) = (kernel(c"fill"), [c"8 bytes".as_ptr().cast_mut().cast(), 0x21 as _]);
        // SAFETY: the emulator refuses this launch.
        unsafe { cuLaunchKernel(fill, 1, 1, 1, 1, 1, 1, 0, DEFAULT, list.as_mut_ptr(), null_mut()) }.result()
    } => "argument 2 of the 2 that `fill` takes is missing";
    timing_with_default_events: time(None) => "make both with `CU_EVENT_DEFAULT`";
    capturing_the_default_stream: context().default_stream().begin_capture(CU_STREAM_CAPTURE_MODE_GLOBAL)
        => "create a stream";
    a_raw_call_without_a_context: {
        ok!(cuInit(0));
        // SAFETY: the call stores one address.
        unsafe { cuMemAlloc_v2(&mut 0, 4) }.result()
    } => "cuMemAlloc failed: this thread has no current context";
}

#[test]
fn a_capture_meets_cudarcs_own_events() {
    let said = emulated(&[], || assert!(capture_a_memset(true).is_err())).stderr;
    assert!(said.lines().next().unwrap().contains("`disable_event_tracking`"), "{said}");
}

#[test]
fn the_cures_work() {
    let said = emulated(&[], || {
        time(Some(CUevent_flags::CU_EVENT_DEFAULT)).unwrap();
        capture_a_memset(false).unwrap();
        launch_reverse(1, 128, 0).unwrap();
    });
    assert_eq!(said.stderr, "");
}

#[test]
fn a_refusal_is_explained_even_with_its_check_off() {
    let said = emulated(&[(CHECK, "none")], || {
        open(0);
        let (data, mut host) = (buffer(0), [0; N]);
        expect!(INVALID_VALUE, cuMemcpyHtoD_v2(host.as_mut_ptr() as u64, data as _, BYTES));
        expect!(INVALID_VALUE, cuMemFreeHost(data as _));
        launch(kernel(c"fill"), DEFAULT, &[0, 1]);
        (0..2).for_each(|_| expect!(ILLEGAL_ADDRESS, cuCtxSynchronize()));
    });
    said.assert_lines(&[
        "is not on the device",
        "is for `cuMemFree` to free",
        "through a null pointer",
    ]);
}

#[test]
fn normal_answers_are_quiet() {
    let said = emulated(&[], || {
        expect!(NOT_INITIALIZED, cuCtxGetCurrent(&mut null_mut()));
        ok!(cuInit(0));
        expect!(INVALID_CONTEXT, cuCtxGetDevice(&mut 0));
        open(0);
        let ([stream], mut word) = (streams(NON_BLOCKING), 0_u64);
        let (host, kind) = (&raw mut word, CUpointer_attribute::CU_POINTER_ATTRIBUTE_MEMORY_TYPE);
        expect!(INVALID_VALUE, cuPointerGetAttribute(host.cast(), kind, host as u64));
        expect!(INVALID_VALUE, cuMemHostGetFlags(&mut 0, host.cast()));
        expect!(NOT_FOUND, cuMemGetAddressRange_v2(&mut 0, &mut 0, host as u64));
        expect!(INVALID_VALUE, cuFuncGetParamInfo(kernel(c"fill"), 2, &mut 0, &mut 0));
        let _closed = gate(stream);
        expect!(NOT_READY, cuStreamQuery(stream));
    });
    assert_eq!(said.stderr, "");
}
