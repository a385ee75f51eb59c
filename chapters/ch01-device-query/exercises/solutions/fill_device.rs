//! Divide for one multiprocessor and then multiply, because the room that is left over on two of
//! them cannot be joined to hold another block. Small blocks meet the limit on blocks first, which
//! is why blocks of 32 threads leave a device half empty.

use anyhow::Result;
use cudarc::driver::CudaContext;
use cudarc::driver::sys::CUdevice_attribute::*;

/// `block` is a multiple of 32.
pub fn fill_device(device: &CudaContext, block: i32) -> Result<i32> {
    let most_blocks = device.attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR)?;
    let most_threads = device.attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR)?;
    let multiprocessors = device.attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?;
    Ok((most_threads / block).min(most_blocks) * multiprocessors)
}
