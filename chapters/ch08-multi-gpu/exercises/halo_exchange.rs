//! A row of cells is split between two devices. Each part has one extra cell at each end, its halo,
//! for a copy of the cell that lies beyond:
//!
//!     left:  [halo, a, b, c, halo]     right:  [halo, d, e, halo]
//!
//! Fill the two halos in the middle, so that the left one gets d and the right one c. Leave all
//! else as it is.

use anyhow::Result;
use cudarc::driver::CudaSlice;

pub fn halo_exchange(left: &mut CudaSlice<f32>, right: &mut CudaSlice<f32>) -> Result<()> {
    let last = left.len() - 1;
    // TODO: mark these four cells in the picture above.
    copy_cell(right, 0, left, last)?;
    copy_cell(left, last, right, 0)
}

fn copy_cell(from: &CudaSlice<f32>, i: usize, to: &mut CudaSlice<f32>, j: usize) -> Result<()> {
    let stream = to.stream().clone();
    from.stream().synchronize()?;
    stream.memcpy_dtod(&from.slice(i..=i), &mut to.slice_mut(j..=j))?;
    Ok(stream.synchronize()?)
}
