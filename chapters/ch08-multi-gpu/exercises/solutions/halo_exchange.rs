//! A halo is filled from the neighbour's outermost own cell, which is one in from its end. The very
//! end is the neighbour's halo, and holds nothing new. cudarc sees that the buffers are on
//! different devices, and makes a peer copy.

use anyhow::Result;
use cudarc::driver::CudaSlice;

pub fn halo_exchange(left: &mut CudaSlice<f32>, right: &mut CudaSlice<f32>) -> Result<()> {
    let last = left.len() - 1;
    copy_cell(right, 1, left, last)?;
    copy_cell(left, last - 1, right, 0)
}

fn copy_cell(from: &CudaSlice<f32>, i: usize, to: &mut CudaSlice<f32>, j: usize) -> Result<()> {
    let stream = to.stream().clone();
    from.stream().synchronize()?;
    stream.memcpy_dtod(&from.slice(i..=i), &mut to.slice_mut(j..=j))?;
    Ok(stream.synchronize()?)
}
