//! `host` has rows of `nx` elements. Upload the first `columns` of each row, packed with no gaps,
//! in one two-dimensional copy.
//!
//! Two of the fields are wrong.

use std::ptr::null_mut;

use anyhow::Result;
use common::Lab;
use cudarc::driver::sys::CUmemorytype::{CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_HOST};
use cudarc::driver::sys::{CUDA_MEMCPY2D, cuMemcpy2DAsync_v2};
use cudarc::driver::{CudaSlice, DevicePtrMut};

pub fn left_columns(lab: &Lab, host: &[f32], nx: usize, columns: usize) -> Result<CudaSlice<f32>> {
    let (stream, rows) = (lab.stream(), host.len() / nx);
    let mut packed = stream.alloc_zeros(rows * columns)?;
    // TODO: check the unit of each field, and which array it is about.
    let copy = CUDA_MEMCPY2D {
        WidthInBytes: columns,
        Height: rows,
        srcMemoryType: CU_MEMORYTYPE_HOST,
        srcHost: host.as_ptr().cast(),
        srcPitch: nx * size_of::<f32>(),
        dstMemoryType: CU_MEMORYTYPE_DEVICE,
        dstDevice: packed.device_ptr_mut(&stream).0,
        dstPitch: nx * size_of::<f32>(),
        srcXInBytes: 0,
        srcY: 0,
        srcDevice: 0,
        srcArray: null_mut(),
        dstXInBytes: 0,
        dstY: 0,
        dstHost: null_mut(),
        dstArray: null_mut(),
    };
    // SAFETY: the rectangle lies inside both arrays, which outlive the wait.
    unsafe { cuMemcpy2DAsync_v2(&copy, stream.cu_stream()) }.result()?;
    stream.synchronize()?;
    Ok(packed)
}
