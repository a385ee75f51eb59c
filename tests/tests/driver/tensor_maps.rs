//! What `cuTensorMapEncodeTiled` takes and refuses.

use std::mem::{MaybeUninit, transmute};

use cudarc::driver::sys::*;

use crate::rig::*;

/// The arguments for a matrix of `u32`, in the order of the call.
#[derive(Clone, Copy)]
struct Request {
    rank: u32,
    offset: u64,
    lens: [u64; 2],
    stride: u64,
    extents: [u32; 2],
    steps: [u32; 2],
    swizzle: u32,
    fill: u32,
}

const SOUND: Request = Request {
    rank: 2,
    offset: 0,
    lens: [16, 2],
    stride: 64,
    extents: [16, 2],
    steps: [1, 1],
    swizzle: 2,
    fill: 0,
};

/// Each with what the emulator says of it.
const REFUSED: [(Request, &str); 9] = [
    (Request { rank: 0, ..SOUND }, "the rank is 0"),
    (Request { offset: 4, ..SOUND }, "must start at a multiple of 16 bytes"),
    (Request { lens: [16, 0], ..SOUND }, "`globalDim[1]` is 0"),
    (Request { stride: 68, ..SOUND }, "the stride of dimension 1 is 68"),
    (Request { extents: [16, 257], ..SOUND }, "`boxDim[1]` is 257"),
    (Request { extents: [3, 2], ..SOUND }, "a row of the box has 12 bytes"),
    (Request { steps: [1, 9], ..SOUND }, "`elementStrides[1]` is 9"),
    (Request { swizzle: 1, ..SOUND }, "the swizzle takes at most 32"),
    (Request { fill: 1, ..SOUND }, "only floats can be filled with NaN"),
];

unsafe fn encode(map: *mut CUtensorMap, address: u64, it: Request) -> CUresult {
    // SAFETY: the arrays have as many elements as the rank needs, and the enumerators exist.
    unsafe {
        cuTensorMapEncodeTiled(
            map,
            CUtensorMapDataType::CU_TENSOR_MAP_DATA_TYPE_UINT32,
            it.rank,
            (address + it.offset) as _,
            it.lens.as_ptr(),
            &it.stride,
            it.extents.as_ptr(),
            it.steps.as_ptr(),
            CUtensorMapInterleave::CU_TENSOR_MAP_INTERLEAVE_NONE,
            transmute::<u32, CUtensorMapSwizzle>(it.swizzle),
            CUtensorMapL2promotion::CU_TENSOR_MAP_L2_PROMOTION_NONE,
            transmute::<u32, CUtensorMapFloatOOBfill>(it.fill),
        )
    }
}

#[test]
fn a_map_against_the_rules_is_refused_in_words() {
    let said = emulated(&[], || {
        open(0);
        let (address, mut map) = (buffer(0), MaybeUninit::uninit());
        ok!(encode(map.as_mut_ptr(), address, SOUND));
        for (request, _) in REFUSED {
            expect!(INVALID_VALUE, encode(map.as_mut_ptr(), address, request));
        }
    });
    said.assert_lines(&REFUSED.map(|(_, cause)| cause));
}

#[test]
fn a_map_with_its_address_replaced_is_that_of_the_new_address() {
    emulated(&[], || {
        open(0);
        let (old, new) = (buffer(0), buffer(0));
        let mut map = get!(encode(old, SOUND));
        ok!(cuTensorMapReplaceAddress(&mut map, new as _));
        assert_eq!(map.opaque, get!(encode(new, SOUND)).opaque);
        map.opaque.fill(0);
        expect!(INVALID_VALUE, cuTensorMapReplaceAddress(&mut map, new as _));
    });
}
