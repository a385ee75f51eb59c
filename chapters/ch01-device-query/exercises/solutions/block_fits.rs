//! Each axis has a limit, and so has their product: 32 × 32 × 2 is within the first three and over
//! the fourth. An axis of 0 is refused too. The axes are tested first, so the product cannot
//! overflow.

use anyhow::Result;
use cudarc::driver::CudaContext;
use cudarc::driver::sys::CUdevice_attribute::*;

pub fn block_fits(device: &CudaContext, [x, y, z]: [i32; 3]) -> Result<bool> {
    let max_x = device.attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X)?;
    let max_y = device.attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y)?;
    let max_z = device.attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)?;
    let max_threads = device.attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK)?;
    let axes_fit = [(x, max_x), (y, max_y), (z, max_z)].iter().all(|&(n, max)| 1 <= n && n <= max);
    Ok(axes_fit && x * y * z <= max_threads)
}
