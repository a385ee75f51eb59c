//! Packing on the host touches every byte once more, but memory is fast and calls are slow. For
//! small pieces that is always the better trade.

use anyhow::Result;
use common::Lab;
use cudarc::driver::CudaSlice;

pub fn one_copy(lab: &Lab, rows: &[Vec<f32>]) -> Result<CudaSlice<f32>> {
    Ok(lab.stream().clone_htod(&rows.concat())?)
}
