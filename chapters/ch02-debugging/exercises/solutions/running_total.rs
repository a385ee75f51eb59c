//! `alloc` gives whatever the memory last held. In a fresh process that is usually zeros, which is
//! why a short test passes. `+=` reads before it writes, so the total has to start from real zeros.

use anyhow::Result;
use common::{Lab, cover};
use cudarc::driver::CudaSlice;
use kernels::exercises::GIVEN;

pub fn running_total(lab: &Lab, arrays: &[&CudaSlice<f32>]) -> Result<CudaSlice<f32>> {
    let (stream, n) = (lab.stream(), arrays[0].len());
    let axpy = lab.kernel(GIVEN, "axpy")?;
    let mut total = stream.alloc_zeros::<f32>(n)?;
    for &x in arrays {
        let launch = axpy.on(&stream).arg(&mut total).arg(x).arg(&n).arg(&1f32);
        // SAFETY: both buffers have `n` elements.
        unsafe { launch.launch(cover(n, 256)) }?;
    }
    Ok(total)
}
