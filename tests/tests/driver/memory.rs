//! Allocation, copies and memsets.

use std::ptr::null_mut;

use cudarc::driver::sys::CUmem_advise::*;
use cudarc::driver::sys::CUmem_range_attribute::*;
use cudarc::driver::sys::CUmemPool_attribute::*;
use cudarc::driver::sys::CUpointer_attribute::*;
use cudarc::driver::sys::*;

use crate::rig::*;

#[test]
fn bad_allocations_and_frees_are_refused() {
    anywhere(4, || {
        open(0);
        expect!(INVALID_VALUE, cuMemAlloc_v2(&mut 0, 0));
        expect!(INVALID_VALUE, cuMemAlloc_v2(null_mut(), 4));
        expect!(OUT_OF_MEMORY, cuMemAlloc_v2(&mut 0, 1 << 40));
        expect!(INVALID_VALUE, cuMemAllocManaged(&mut 0, 4, 0));
        expect!(INVALID_VALUE, cuMemAllocManaged(&mut 0, 0, 1));
        expect!(INVALID_VALUE, cuMemAllocPitch_v2(&mut 0, &mut 0, 4, 4, 3));
        assert_eq!(get!(cuMemAllocAsync(0, DEFAULT)), 0);
        assert!(get!(cuMemHostAlloc(0, 0)).is_null());
        ok!(cuMemFree_v2(0));
        ok!(cuMemFreeAsync(0, DEFAULT));
        ok!(cuMemFreeHost(null_mut()));
        expect!(NOT_SUPPORTED, cuMemFreeAsync(get!(cuMemAllocManaged(4, 1)), DEFAULT));

        let (device, pinned) = (buffer(0), get!(cuMemAllocHost_v2(BYTES)));
        expect!(INVALID_VALUE, cuMemFree_v2(device + 4));
        expect!(INVALID_VALUE, cuMemFreeHost(device as _));
        expect!(INVALID_VALUE, cuMemFree_v2(pinned as u64));
        ok!(cuMemFreeAsync(device, DEFAULT));
        ok!(cuCtxSynchronize());
        expect!(INVALID_VALUE, cuMemFree_v2(device));
    });
}

#[test]
fn bad_copies_and_memsets_are_refused() {
    anywhere(10, || {
        open(0);
        let (device, other, mut host) = (buffer(0), buffer(0), [0; 2 * N]);
        let (host, pinned) = (host.as_mut_ptr().cast(), get!(cuMemAllocHost_v2(BYTES / 2)));
        expect!(INVALID_VALUE, cuMemcpyHtoD_v2(device, host, BYTES + 1));
        expect!(INVALID_VALUE, cuMemcpyDtoH_v2(host, device + 4, BYTES));
        expect!(INVALID_VALUE, cuMemcpyDtoH_v2(pinned, device, BYTES));
        expect!(INVALID_VALUE, cuMemcpyHtoD_v2(0, host, BYTES));
        expect!(INVALID_VALUE, cuMemcpyHtoD_v2(device, null_mut(), BYTES));
        expect!(INVALID_VALUE, cuMemcpyDtoD_v2(device, host as u64, BYTES));
        expect!(INVALID_VALUE, cuMemcpy2D_v2(&plane((device, 8), (other, 16), [16, 2])));
        let tight = plane((device, 0), (other, 16), [16, 2]);
        ok!(cuMemcpy2D_v2(&tight));
        expect!(INVALID_VALUE, cuMemcpy2D_v2(&CUDA_MEMCPY2D { srcXInBytes: 8, ..tight }));
        expect!(INVALID_VALUE, cuMemsetD32_v2(device, 0, N + 1));
        expect!(INVALID_VALUE, cuMemsetD32_v2(device + 2, 0, 1));
        ok!(cuMemcpyHtoD_v2(0, null_mut(), 0));
        ok!(cuMemsetD8_v2(0, 0, 0));
        ok!(cuMemcpyHtoD_v2(device, other as _, BYTES));
    });
}

#[test]
fn pitched_copies_and_memsets_leave_the_rest_alone() {
    anywhere(0, || {
        open(0);
        let (device, ramp) = (buffer(-1), std::array::from_fn::<i32, N, _>(|i| i as i32));
        let mut copy = plane((device, 32), (ramp.as_ptr() as u64, 16), [8, 2]);
        (copy.srcXInBytes, copy.srcY, copy.dstXInBytes, copy.dstY) = (4, 1, 8, 2);
        ok!(cuMemcpy2DAsync_v2(&copy, DEFAULT));
        ok!(cuMemsetD2D16_v2(device, 32, 7, 2, 2));
        let mut expected = [-1; N];
        [expected[18], expected[19], expected[26], expected[27]] = [5, 6, 9, 10];
        [expected[0], expected[8]] = [0x0007_0007; 2];
        assert_eq!(download(device), expected);

        let mut pitch = 0;
        ok!(cuMemAllocPitch_v2(&mut 0, &mut pitch, 513, 2, 4));
        assert_eq!(pitch, 1024);
    });
}

#[test]
fn a_box_is_cut_from_a_volume() {
    anywhere(1, || {
        open(0);
        let (device, ramp) = (buffer(0), std::array::from_fn::<i32, N, _>(|i| i as i32));
        ok!(cuMemcpyHtoD_v2(device, ramp.as_ptr().cast(), BYTES));
        let mut cut = [0; 4];
        let copy = CUDA_MEMCPY3D {
            srcXInBytes: 4,
            srcY: 1,
            srcZ: 0,
            srcLOD: 0,
            srcMemoryType: CUmemorytype::CU_MEMORYTYPE_DEVICE,
            srcHost: null_mut(),
            srcDevice: device,
            srcArray: null_mut(),
            reserved0: null_mut(),
            srcPitch: 16,
            srcHeight: 4,
            dstXInBytes: 0,
            dstY: 0,
            dstZ: 0,
            dstLOD: 0,
            dstMemoryType: CUmemorytype::CU_MEMORYTYPE_HOST,
            dstHost: cut.as_mut_ptr().cast(),
            dstDevice: 0,
            dstArray: null_mut(),
            reserved1: null_mut(),
            dstPitch: 4,
            dstHeight: 2,
            WidthInBytes: 4,
            Height: 2,
            Depth: 2,
        };
        ok!(cuMemcpy3D_v2(&copy));
        assert_eq!(cut, [5, 9, 21, 25]);
        expect!(INVALID_VALUE, cuMemcpy3D_v2(&CUDA_MEMCPY3D { srcHeight: 2, ..copy }));
    });
}

#[test]
fn a_pageable_source_can_be_reused_at_once() {
    anywhere(0, || {
        open(0);
        let [stream] = streams(NON_BLOCKING);
        for len in [N, 1 << 20] {
            let (device, mut host) = (get!(cuMemAlloc_v2(4 * len)), vec![1; len]);
            ok!(cuMemcpyHtoDAsync_v2(device, host.as_ptr().cast(), 4 * len, stream));
            host.fill(2);
            ok!(cuMemcpyDtoHAsync_v2(host.as_mut_ptr().cast(), device, 4 * len, stream));
            assert!(host.iter().all(|&value| value == 1));
        }
    });
}

#[test]
fn registered_memory_is_the_programs_own() {
    anywhere(0, || {
        open(0);
        let mut host = vec![0; N];
        let address = host.as_mut_ptr().cast();
        expect!(HOST_MEMORY_NOT_REGISTERED, cuMemHostUnregister(address));
        expect!(INVALID_VALUE, cuMemHostGetDevicePointer_v2(&mut 0, address, 0));
        ok!(cuMemHostRegister_v2(address, BYTES, 0));
        expect!(HOST_MEMORY_ALREADY_REGISTERED, cuMemHostRegister_v2(address, BYTES, 0));
        ok!(cuMemsetD32_v2(get!(cuMemHostGetDevicePointer_v2(address, 0)), 3, N));
        assert_eq!(peek(address as u64), [3; N]);
        ok!(cuMemHostUnregister(address));
    });
}

#[test]
fn pointers_describe_their_buffers() {
    anywhere(0, || {
        let context = open(0);
        let attribute = |attribute, address| {
            let mut value = 0_u64;
            ok!(cuPointerGetAttribute((&raw mut value).cast(), attribute, address));
            value
        };
        let (device, managed) = (buffer(0), get!(cuMemAllocManaged(BYTES, 1)));
        let pinned = get!(cuMemAllocHost_v2(BYTES)) as u64;
        let of_each =
            |which| [device, managed, pinned].map(|address| attribute(which, address + 8));
        assert_eq!(of_each(CU_POINTER_ATTRIBUTE_MEMORY_TYPE), [2, 2, 1]);
        assert_eq!(of_each(CU_POINTER_ATTRIBUTE_IS_MANAGED), [0, 1, 0]);
        assert_eq!(of_each(CU_POINTER_ATTRIBUTE_RANGE_START_ADDR), [device, managed, pinned]);
        assert_eq!(attribute(CU_POINTER_ATTRIBUTE_CONTEXT, device), context as u64);
        let value = &mut 0_u64 as *mut u64;
        let (kind, host) = (CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_HOST_POINTER);
        expect!(INVALID_VALUE, cuPointerGetAttribute(value.cast(), kind, value as u64));
        expect!(INVALID_VALUE, cuPointerGetAttribute(value.cast(), host, device));
        expect!(NOT_FOUND, cuMemGetAddressRange_v2(&mut 0, &mut 0, value as u64));
    });
}

#[test]
fn advice_on_managed_pages_is_read_back() {
    anywhere(0, || {
        const HALF: usize = 1 << 16;
        open(0);
        let managed = get!(cuMemAllocManaged(2 * HALF, 1));
        let attribute = |attribute, len| {
            let mut value = 9;
            ok!(cuMemRangeGetAttribute((&raw mut value).cast(), 4, attribute, managed, len));
            value
        };
        ok!(cuMemAdvise(managed, HALF, CU_MEM_ADVISE_SET_READ_MOSTLY, 0));
        ok!(cuMemAdvise(managed, HALF, CU_MEM_ADVISE_SET_PREFERRED_LOCATION, -1));
        ok!(cuMemPrefetchAsync(managed, HALF, 0, DEFAULT));
        ok!(cuCtxSynchronize());
        for (which, expected) in [
            (CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY, [1, 0]),
            (CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION, [-1, -2]),
            (CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION, [0, -2]),
        ] {
            assert_eq!([HALF, 2 * HALF].map(|len| attribute(which, len)), expected);
        }
        expect!(INVALID_VALUE, cuMemPrefetchAsync(buffer(0), BYTES, 0, DEFAULT));
        expect!(INVALID_DEVICE, cuMemPrefetchAsync(managed, HALF, 99, DEFAULT));
        expect!(INVALID_VALUE, cuStreamAttachMemAsync(DEFAULT, managed, 0, 4));
        ok!(cuStreamAttachMemAsync(streams::<1>(BLOCKING)[0], managed, 0, 4));
    });
}

#[test]
fn a_pool_counts_its_bytes() {
    anywhere(0, || {
        open(0);
        let pool = get!(cuDeviceGetMemPool(0));
        let usage = || {
            [CU_MEMPOOL_ATTR_USED_MEM_CURRENT, CU_MEMPOOL_ATTR_USED_MEM_HIGH].map(|attribute| {
                let mut bytes = 0_u64;
                ok!(cuMemPoolGetAttribute(pool, attribute, (&raw mut bytes).cast()));
                bytes
            })
        };
        let data = get!(cuMemAllocAsync(4096, DEFAULT));
        assert_eq!(usage(), [4096, 4096]);
        ok!(cuMemFreeAsync(data, DEFAULT));
        ok!(cuCtxSynchronize());
        assert_eq!(usage(), [0, 4096]);
        expect!(INVALID_VALUE, cuMemPoolDestroy(pool));
    });
}

#[test]
fn queued_frees_make_room() {
    emulated(&[], || {
        open(0);
        let total = get!(cuDeviceTotalMem_v2(0));
        for _ in 0..3 {
            ok!(cuMemFreeAsync(get!(cuMemAllocAsync(total / 4 * 3, DEFAULT)), DEFAULT));
        }
        assert_eq!(get!(cuMemGetInfo_v2(&mut 0)), total);
        buffer(0);
        assert_eq!(get!(cuMemGetInfo_v2(&mut 0)), total - BYTES);
    });
}
