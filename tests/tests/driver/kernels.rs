//! Modules, launches and occupancy.

use std::ffi::{CStr, CString};
use std::ptr::null_mut;

use cudarc::driver::sys::CUfunction_attribute::*;
use cudarc::driver::sys::CUjit_option::*;
use cudarc::driver::sys::*;

use crate::rig::*;

#[test]
fn bad_modules_are_refused_with_a_reason() {
    anywhere(0, || {
        open(0);
        let module = &mut null_mut();
        expect!(FILE_NOT_FOUND, cuModuleLoad(module, c"no such file.ptx".as_ptr()));
        expect!(INVALID_VALUE, cuModuleLoadData(module, null_mut()));
        expect!(INVALID_IMAGE, cuModuleLoadData(module, c"int main() {}".as_ptr().cast()));

        let future = c".version 9.9 .target sm_75 .address_size 64";
        expect!(UNSUPPORTED_PTX_VERSION, cuModuleLoadData(module, future.as_ptr().cast()));

        let broken = CString::new(ptx().replacen("ret;", "frobnicate;", 1)).unwrap();
        let mut log = [0_u8; 500];
        let mut options = [CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES];
        let mut values = [log.as_mut_ptr().cast(), log.len() as _];
        let (image, options) = (broken.as_ptr().cast(), options.as_mut_ptr());
        expect!(INVALID_PTX, cuModuleLoadDataEx(module, image, 2, options, values.as_mut_ptr()));
        let log = CStr::from_bytes_until_nul(&log).unwrap().to_string_lossy();
        assert!(log.contains("frobnicate") && log.contains("line"), "{log}");
    });
}

#[test]
fn a_file_from_windows_loads_and_machine_code_does_not() {
    let said = emulated(&[], || {
        open(0);
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("mon noyau à moi.ptx");
        std::fs::write(&path, format!("\u{feff}{}", ptx().replace('\n', "\r\n"))).unwrap();
        let path = CString::new(path.to_str().unwrap()).unwrap();
        ok!(cuModuleGetFunction(
            &mut null_mut(),
            get!(cuModuleLoad(path.as_ptr())),
            c"add".as_ptr()
        ));
        expect!(NO_BINARY_FOR_GPU, cuModuleLoadData(&mut null_mut(), c"\x7fELF".as_ptr().cast()));
    });
    assert!(said.stderr.contains("the emulator runs only PTX"));
}

#[test]
fn host_and_kernel_share_a_modules_variables() {
    anywhere(0, || {
        open(0);
        let (module, data, mut size, mut launches) = (module(), buffer(5), 0, 0);
        let factor = get!(cuModuleGetGlobal_v2(&mut size, module, c"factor".as_ptr()));
        let counter = get!(cuModuleGetGlobal_v2(null_mut(), module, c"launches".as_ptr()));
        let scale = get!(cuModuleGetFunction(module, c"scale".as_ptr()));
        launch(scale, DEFAULT, &[data]);
        ok!(cuMemcpyHtoD_v2(factor, [7].as_ptr().cast(), size));
        launch(scale, DEFAULT, &[data]);
        ok!(cuMemcpyDtoH_v2((&raw mut launches).cast(), counter, 4));
        assert_eq!((download(data), launches), ([70; N], 2));
        expect!(NOT_FOUND, cuModuleGetFunction(&mut null_mut(), module, c"factor".as_ptr()));
        expect!(INVALID_VALUE, cuModuleGetFunction(&mut null_mut(), module, c"".as_ptr()));
        expect!(INVALID_VALUE, cuModuleGetGlobal_v2(0 as _, 0 as _, module, c"factor".as_ptr()));
        expect!(NOT_FOUND, cuModuleGetGlobal_v2(&mut 0, &mut 0, module, c"nothing".as_ptr()));
        expect!(INVALID_VALUE, cuModuleGetGlobal_v2(&mut 0, &mut 0, module, c"scale".as_ptr()));
    });
}

#[test]
fn bad_shapes_are_refused_and_spoil_nothing() {
    anywhere(0, || {
        open(0);
        let (reverse, count, data) = (kernel(c"reverse"), kernel(c"count"), buffer(0));
        let attempt = |kernel, shape| launch_shaped(kernel, shape, DEFAULT, &[data]);
        let one = [1; 3];
        expect!(INVALID_VALUE, attempt(count, ([0, 1, 1], one, 0)));
        expect!(INVALID_VALUE, attempt(count, ([1, 65536, 1], one, 0)));
        expect!(INVALID_VALUE, attempt(count, (one, [1, 1, 65], 0)));
        expect!(INVALID_VALUE, attempt(count, (one, [33, 32, 1], 0)));
        expect!(INVALID_VALUE, attempt(reverse, (one, [129, 1, 1], 0)));
        expect!(INVALID_HANDLE, attempt(null_mut(), (one, one, 0)));
        ok!(attempt(reverse, (one, one, 44 << 10)));
        expect!(INVALID_VALUE, attempt(reverse, (one, one, (44 << 10) + 1)));
        let limit = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
        expect!(INVALID_VALUE, cuFuncSetAttribute(reverse, limit, (223 << 10) + 1));
        ok!(cuFuncSetAttribute(reverse, limit, 223 << 10));
        ok!(attempt(reverse, (one, one, 223 << 10)));
        ok!(cuCtxCreate_v2(&mut null_mut(), 0, 0));
        expect!(INVALID_HANDLE, attempt(count, (one, one, 0)));
        ok!(cuCtxPopCurrent_v2(&mut null_mut()));
        ok!(cuCtxSynchronize());
    });
}

#[test]
fn arguments_can_come_packed() {
    anywhere(0, || {
        open(0);
        let (fill, data, mut offset, mut size) = (kernel(c"fill"), buffer(0), 0, 0);
        ok!(cuFuncGetParamInfo(fill, 1, &mut offset, &mut size));
        assert_eq!((offset, size), (8, 4));
        expect!(INVALID_VALUE, cuFuncGetParamInfo(fill, 2, &mut offset, &mut size));
        let packed = [data, 9, 0, 0];
        let attempt = |arguments, size: usize| {
            let mut extra = [1, packed.as_ptr() as usize, 2, &raw const size as usize, 0];
            let (extra, threads) = (extra.as_mut_ptr().cast(), N as u32);
            // SAFETY: `extra` describes the kernel's arguments.
            unsafe { cuLaunchKernel(fill, 1, 1, 1, threads, 1, 1, 0, DEFAULT, arguments, extra) }
        };
        expect!(INVALID_VALUE, attempt(pointers(&packed).as_mut_ptr(), 12));
        expect!(LAUNCH_OUT_OF_RESOURCES, attempt(null_mut(), 32));
        expect!(LAUNCH_OUT_OF_RESOURCES, attempt(null_mut(), 16));
        ok!(attempt(null_mut(), 12));
        expect!(INVALID_VALUE, cuLaunchKernel(fill, 1, 1, 1, 1, 1, 1, 0, DEFAULT, 0 as _, 0 as _));
        assert_eq!(download(data), [9; N]);
    });
}

#[test]
fn occupancy_follows_threads_and_shared_memory() {
    anywhere(0, || {
        open(0);
        let (fill, reverse) = (kernel(c"fill"), kernel(c"reverse"));
        let blocks = |kernel, threads, shared| {
            get!(cuOccupancyMaxActiveBlocksPerMultiprocessor(kernel, threads, shared))
        };
        let best = |kernel, limit| {
            let mut block = 0;
            ok!(cuOccupancyMaxPotentialBlockSize(&mut 0, &mut block, kernel, None, 0, limit));
            block
        };
        expect!(INVALID_VALUE, cuOccupancyMaxActiveBlocksPerMultiprocessor(&mut 0, fill, 0, 0));
        let figures = (
            [32, 100, 768, 1024, 1025].map(|threads| blocks(fill, threads, 0)),
            [0, 20_000, 44 << 10, 45 << 10].map(|shared| blocks(reverse, 32, shared)),
            blocks(reverse, 256, 0),
            [best(fill, 0), best(fill, 800), best(reverse, 0)],
            [1, 8].map(|n| get!(cuOccupancyAvailableDynamicSMemPerBlock(reverse, n, 128))),
            [CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES]
                .map(|attribute| get!(cuFuncGetAttribute(attribute, reverse))),
        );
        let expected =
            ([32, 16, 2, 2, 0], [32, 9, 4, 0], 8, [1024, 512, 128], [45056, 25088], [128, 4096]);
        assert_eq!(figures, expected);
    });
}

#[test]
fn a_cooperative_grid_must_fit() {
    anywhere(0, || {
        open(0);
        let meet = kernel(c"meet");
        let multiprocessors = CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
        let most = get!(cuDeviceGetAttribute(multiprocessors, 0)) as u32
            * get!(cuOccupancyMaxActiveBlocksPerMultiprocessor(meet, 512, 0)) as u32;
        // SAFETY: the kernel takes no arguments.
        let attempt = |blocks| unsafe {
            cuLaunchCooperativeKernel(meet, blocks, 1, 1, 512, 1, 1, 0, DEFAULT, null_mut())
        };
        expect!(COOPERATIVE_LAUNCH_TOO_LARGE, attempt(most + 1));
        ok!(attempt(most));
        ok!(cuCtxSynchronize());
    });
}

#[test]
fn clusters_must_be_small_and_tile_the_grid() {
    anywhere(0, || {
        open(0);
        let (count, counter) = (kernel(c"count"), buffer(0));
        let launch = |kernel, blocks, cluster: u32| {
            // SAFETY: zeros are a valid attribute, and the kernel gets its one argument.
            unsafe {
                let mut attribute: CUlaunchAttribute = std::mem::zeroed();
                attribute.id = CUlaunchAttributeID::CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
                let size = &mut attribute.value.clusterDim;
                (size.x, size.y, size.z) = (cluster, cluster.min(1), cluster.min(1));
                let mut config: CUlaunchConfig = std::mem::zeroed();
                (config.gridDimX, config.gridDimY, config.gridDimZ) = (blocks, 1, 1);
                (config.blockDimX, config.blockDimY, config.blockDimZ) = (1, 1, 1);
                (config.attrs, config.numAttrs) = (&mut attribute, 1);
                cuLaunchKernelEx(&config, kernel, pointers(&[counter]).as_mut_ptr(), null_mut())
            }
        };
        let attempt = |blocks, cluster| launch(count, blocks, cluster);
        ok!(attempt(8, 4));
        ok!(attempt(3, 0));
        expect!(INVALID_CLUSTER_SIZE, attempt(6, 4));
        expect!(INVALID_CLUSTER_SIZE, attempt(16, 16));
        ok!(cuFuncSetAttribute(count, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1));
        ok!(attempt(16, 16));
        assert_eq!(download(counter)[0], 27);

        let text = c".version 8.4 .target sm_90 .address_size 64
            .visible .entry pairs(.param .u64 unused) .maxclusterrank 2 { ret; }";
        let module = get!(cuModuleLoadData(text.as_ptr().cast()));
        let pairs = get!(cuModuleGetFunction(module, c"pairs".as_ptr()));
        ok!(launch(pairs, 4, 2));
        expect!(INVALID_CLUSTER_SIZE, launch(pairs, 4, 4));
    });
}

/// The answer of an occupancy call about a grid of 8 blocks of `threads`.
fn occupancy(
    ask: unsafe fn(*mut i32, CUfunction, *const CUlaunchConfig) -> CUresult,
    kernel: CUfunction,
    threads: u32,
) -> Result<i32, CUresult> {
    // SAFETY: zeros are a valid configuration, and the call stores one number.
    unsafe {
        let (mut config, mut answer): (CUlaunchConfig, _) = (std::mem::zeroed(), 0);
        (config.gridDimX, config.gridDimY, config.gridDimZ) = (8, 1, 1);
        (config.blockDimX, config.blockDimY, config.blockDimZ) = (threads, 1, 1);
        ask(&mut answer, kernel, &config).result().map(|()| answer).map_err(|error| error.0)
    }
}

const IN_FOURS: &str = "() .explicitcluster .reqnctapercluster 4, 1, 1 { ret; }";

#[test]
fn cluster_occupancy_needs_a_block_that_fits() {
    anywhere(0, || {
        open(0);
        let fixed = kernel_from(IN_FOURS);
        for ask in [cuOccupancyMaxActiveClusters, cuOccupancyMaxPotentialClusterSize] {
            assert_eq!(occupancy(ask, fixed, 0), Err(CUresult::CUDA_ERROR_INVALID_VALUE));
            assert_eq!(occupancy(ask, fixed, 2048), Ok(0));
        }
    });
}

#[test]
fn cluster_occupancy_follows_the_size_that_the_source_fixes() {
    emulated(&[], || {
        open(0);
        let (fixed, free) = (kernel_from(IN_FOURS), kernel(c"count"));
        assert_eq!(occupancy(cuOccupancyMaxActiveClusters, fixed, 1024), Ok(16 * 2 / 4));
        let largest = |kernel| occupancy(cuOccupancyMaxPotentialClusterSize, kernel, 128);
        assert_eq!([fixed, free].map(largest), [Ok(4), Ok(8)]);
    });
}

#[test]
#[cfg_attr(windows, ignore = "needs Unix")]
fn work_that_nothing_waits_for_runs_at_exit() {
    let said = emulated(&[], || {
        open(0);
        launch(kernel(c"greet"), DEFAULT, &[]);
    });
    assert_eq!(said.stdout.matches("hello from the device\n").count(), N);
}

#[test]
fn packed_arguments_that_end_early_are_a_finding() {
    anywhere(1, || {
        open(0);
        let (kernel, first) = (kernel_from("(.param .u64 a, .param .u32 b) { ret; }"), 0_u64);
        let size = size_of_val(&first);
        let mut extra = [1, &raw const first as usize, 2, &raw const size as usize, 0];
        ok!(cuLaunchKernel(
            kernel,
            1,
            1,
            1,
            1,
            1,
            1,
            0,
            DEFAULT,
            0 as _,
            extra.as_mut_ptr().cast()
        ));
    });
}
