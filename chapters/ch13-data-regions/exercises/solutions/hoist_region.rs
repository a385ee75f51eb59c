//! A loop copies only what it does not find in the present table. The regions put both arrays there
//! for as long as their guards live. x needs no download, so it is `copy_in`; y is read and
//! written, so it is `copy`.

use anyhow::Result;
use common::Lab;
use kernels::exercises::GIVEN;
use regions::Offload;

pub fn hoist_region(lab: &Lab, acc: &Offload, x: &[f32], y: &mut [f32]) -> Result<()> {
    let axpy = lab.kernel(GIVEN, "axpy_loop")?;
    let (x, mut y) = (acc.copy_in(x)?, acc.copy(y)?);
    for a in [1f32, 2.0, 3.0, 4.0] {
        // SAFETY: the kernel takes (size_t n, float a, const float* x, float* y).
        unsafe { acc.parallel_loop(&axpy, x.len(), (a, &x[..], &mut y[..])) }?;
    }
    Ok(())
}
