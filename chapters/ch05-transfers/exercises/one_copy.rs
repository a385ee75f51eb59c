//! This puts rows of different lengths end to end in one device buffer. Each copy has a fixed cost
//! of some microseconds, in which the bus could have moved tens of kilobytes.
//!
//! Do it with one copy.

use anyhow::Result;
use common::Lab;
use cudarc::driver::CudaSlice;

pub fn one_copy(lab: &Lab, rows: &[Vec<f32>]) -> Result<CudaSlice<f32>> {
    let stream = lab.stream();
    let mut packed = stream.alloc_zeros(rows.iter().map(Vec::len).sum())?;
    // TODO: the device need not know that there ever were rows.
    let mut start = 0;
    for row in rows {
        stream.memcpy_htod(row, &mut packed.slice_mut(start..start + row.len()))?;
        start += row.len();
    }
    Ok(packed)
}
