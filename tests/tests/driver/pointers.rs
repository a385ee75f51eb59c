//! What the driver knows about an address: registration, attributes and advice.

use cudarc::driver::sys::CUmem_advise::*;
use cudarc::driver::sys::CUmem_range_attribute::*;
use cudarc::driver::sys::CUpointer_attribute::*;
use cudarc::driver::sys::*;

use crate::rig::*;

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
        expect!(INVALID_VALUE, cuMemHostRegister_v2(0x10000 as _, BYTES, 0));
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
        expect!(INVALID_VALUE, cuMemHostGetDevicePointer_v2(&mut 0, managed as _, 0));
        let mut pageable = 0_u64;
        let place = &mut (&raw mut pageable).cast();
        ok!(cuPointerGetAttributes(1, &mut { host }, place, value as u64));
        assert_eq!(pageable, value as u64);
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

/// A page of ones that the process can only read.
#[cfg(target_os = "linux")]
fn read_only_page() -> *mut std::ffi::c_void {
    let (access, kind) =
        (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
    // SAFETY: the mapping is new, and holds `N` integers.
    unsafe {
        let page = libc::mmap(std::ptr::null_mut(), BYTES, access, kind, -1, 0);
        page.cast::<[i32; N]>().write([1; N]);
        assert_eq!(libc::mprotect(page, BYTES, libc::PROT_READ), 0);
        page
    }
}

tests::ignored_off_linux!(memory_that_is_registered_as_read_only_takes_no_writes);

#[test]
#[cfg(target_os = "linux")]
fn memory_that_is_registered_as_read_only_takes_no_writes() {
    anywhere(3, || {
        open(0);
        let (page, data, mut access) = (read_only_page(), buffer(1), 0_u32);
        expect!(INVALID_VALUE, cuMemHostRegister_v2(page, BYTES, 0));
        ok!(cuMemHostRegister_v2(page, BYTES, CU_MEMHOSTREGISTER_READ_ONLY));
        let flags = CUpointer_attribute::CU_POINTER_ATTRIBUTE_ACCESS_FLAGS;
        ok!(cuPointerGetAttribute((&raw mut access).cast(), flags, page as u64));
        assert_eq!(access, 1);
        launch(kernel(c"add"), DEFAULT, &[data, page as u64]);
        assert_eq!(download(data), [2; N]);
        expect!(INVALID_VALUE, cuMemcpyDtoH_v2(page, data, BYTES));
        expect!(INVALID_VALUE, cuMemsetD8_v2(page as u64, 0, 1));
        launch(kernel(c"fill"), DEFAULT, &[page as u64, 7]);
        expect!(ILLEGAL_ADDRESS, cuCtxSynchronize());
    });
}

#[test]
fn a_numa_node_reads_back_as_one() {
    use CUmem_range_attribute::*;
    emulated(&[], || {
        open(0);
        let managed = get!(cuMemAllocManaged(BYTES, 1));
        let node =
            |id| CUmemLocation { type_: CUmemLocationType::CU_MEM_LOCATION_TYPE_HOST_NUMA, id };
        let prefer = CUmem_advise::CU_MEM_ADVISE_SET_PREFERRED_LOCATION;
        expect!(INVALID_VALUE, cuMemAdvise_v2(managed, BYTES, prefer, node(99)));
        ok!(cuMemAdvise_v2(managed, BYTES, prefer, node(0)));
        ok!(cuMemPrefetchAsync_v2(managed, BYTES, node(0), 0, DEFAULT));
        for (attribute, expected) in [
            (CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION, -1),
            (CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_TYPE, node(0).type_ as i32),
            (CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_ID, 0),
            (CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_TYPE, node(0).type_ as i32),
            (CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_ID, 0),
        ] {
            let mut value = i32::MAX;
            ok!(cuMemRangeGetAttribute((&raw mut value).cast(), 4, attribute, managed, BYTES));
            assert_eq!(value, expected, "{attribute:?}");
        }
    });
}
