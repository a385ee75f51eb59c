//! Tensor maps, which tell the TMA how an array lies in global memory.

use std::fmt::{self, Debug};
use std::mem::MaybeUninit;

use anyhow::{Result, ensure};
use cudarc::driver::sys::{
    self, CUtensorMapDataType, CUtensorMapFloatOOBfill, CUtensorMapInterleave,
    CUtensorMapL2promotion, CUtensorMapSwizzle,
};
use cudarc::driver::{CudaSlice, DevicePtr, DeviceRepr};
use half::bf16;

/// The elements in a row of a box. They are 128 bytes, which is the width of the swizzle.
const BOX_COLUMNS: u32 = 64;

/// The argument for a kernel's `TensorMap`. It holds its array's address but does not borrow it, so
/// whoever launches the kernel must keep the array alive.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct TensorMap(sys::CUtensorMap);

impl Debug for TensorMap {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a tensor map")
    }
}

// SAFETY: a map is 128 plain bytes.
unsafe impl DeviceRepr for TensorMap {}

impl TensorMap {
    /// Describes an array whose `extents` are given from the contiguous axis on, as in
    /// `[columns, rows]`. One copy moves a box of `box_rows` rows of 64 elements, and swizzles it.
    pub fn new<const AXES: usize>(
        array: &CudaSlice<bf16>,
        extents: [usize; AXES],
        box_rows: usize,
    ) -> Result<Self> {
        assert!(AXES >= 2 && array.len() == extents.iter().product::<usize>());
        ensure!(
            extents[0].is_multiple_of(8),
            "the rows of a tensor map must be whole pieces of 16 bytes, and {} elements are not",
            extents[0]
        );
        let extents = extents.map(|extent| extent as u64);
        // The bytes from one row to the next, then from one matrix to the next, and so on.
        let strides = (1..AXES).map(|axis| 2 * extents[..axis].iter().product::<u64>());
        let strides = Vec::from_iter(strides);
        let mut box_extents = [1; AXES];
        box_extents[..2].copy_from_slice(&[BOX_COLUMNS, box_rows.try_into()?]);

        let (address, _in_use) = array.device_ptr(array.stream());
        let mut map = MaybeUninit::uninit();
        // SAFETY: each list has the length that the driver reads, and it fills the map if it succeeds.
        unsafe {
            sys::cuTensorMapEncodeTiled(
                map.as_mut_ptr(),
                CUtensorMapDataType::CU_TENSOR_MAP_DATA_TYPE_BFLOAT16,
                AXES as u32,
                address as *mut _,
                extents.as_ptr(),
                strides.as_ptr(),
                box_extents.as_ptr(),
                [1; AXES].as_ptr(), // Take every element along each axis.
                CUtensorMapInterleave::CU_TENSOR_MAP_INTERLEAVE_NONE,
                CUtensorMapSwizzle::CU_TENSOR_MAP_SWIZZLE_128B,
                CUtensorMapL2promotion::CU_TENSOR_MAP_L2_PROMOTION_L2_256B,
                CUtensorMapFloatOOBfill::CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE, // Zeros past the edges.
            )
            .result()?;
            Ok(Self(map.assume_init()))
        }
    }
}
