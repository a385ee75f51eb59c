//! This should say whether the device accepts a block of x × y × z threads, but it says yes to some
//! that the driver refuses.
//!
//! `cargo run -p ch01-device-query -- device-query` prints the limits.

use anyhow::Result;
use cudarc::driver::CudaContext;
use cudarc::driver::sys::CUdevice_attribute::*;

pub fn block_fits(device: &CudaContext, [x, y, z]: [i32; 3]) -> Result<bool> {
    let max_x = device.attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X)?;
    let max_y = device.attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y)?;
    let max_z = device.attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)?;
    // TODO: this lets two kinds of bad block through.
    Ok(x <= max_x && y <= max_y && z <= max_z)
}
