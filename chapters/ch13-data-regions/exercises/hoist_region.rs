//! Each turn does y[i] += a x[i] on the device. Neither array is present there, so each parallel
//! loop uploads both and downloads y.
//!
//! Add data regions, so that there are three copies in all.

use anyhow::Result;
use common::Lab;
use kernels::exercises::GIVEN;
use regions::Offload;

pub fn hoist_region(lab: &Lab, acc: &Offload, x: &[f32], y: &mut [f32]) -> Result<()> {
    let axpy = lab.kernel(GIVEN, "axpy_loop")?;
    // TODO: the loop itself can stay as it is.
    for a in [1f32, 2.0, 3.0, 4.0] {
        // SAFETY: the kernel takes (size_t n, float a, const float* x, float* y).
        unsafe { acc.parallel_loop(&axpy, x.len(), (a, &x[..], &mut y[..])) }?;
    }
    Ok(())
}
