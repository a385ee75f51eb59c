//! The driver knows nothing of element types: the width and both pitches are in bytes, and only the
//! height counts rows. A pitch is the distance from one row to the next in its own array, so the
//! source and the destination each have theirs.

use std::ptr::null_mut;

use anyhow::Result;
use common::Lab;
use cudarc::driver::sys::CUmemorytype::{CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_HOST};
use cudarc::driver::sys::{CUDA_MEMCPY2D, cuMemcpy2DAsync_v2};
use cudarc::driver::{CudaSlice, DevicePtrMut};

pub fn left_columns(lab: &Lab, host: &[f32], nx: usize, columns: usize) -> Result<CudaSlice<f32>> {
    let (stream, rows) = (lab.stream(), host.len() / nx);
    let mut packed = stream.alloc_zeros(rows * columns)?;
    let copy = CUDA_MEMCPY2D {
        WidthInBytes: columns * size_of::<f32>(),
        Height: rows,
        srcMemoryType: CU_MEMORYTYPE_HOST,
        srcHost: host.as_ptr().cast(),
        srcPitch: nx * size_of::<f32>(),
        dstMemoryType: CU_MEMORYTYPE_DEVICE,
        dstDevice: packed.device_ptr_mut(&stream).0,
        dstPitch: columns * size_of::<f32>(),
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
