//! Inside a region there are two copies of y, and the loop changes only the device's. An update is
//! the way to look in between. It takes any part of a present array, so one element is all that has
//! to move.

use anyhow::Result;
use common::Lab;
use kernels::exercises::GIVEN;
use regions::Offload;

pub fn progress_report(lab: &Lab, acc: &Offload, x: &[f32], y: &mut [f32]) -> Result<Vec<f32>> {
    let (axpy, mut notes) = (lab.kernel(GIVEN, "axpy_loop")?, Vec::new());
    let (x, mut y) = (acc.copy_in(x)?, acc.copy(y)?);
    for _ in 0..3 {
        // SAFETY: the kernel takes (size_t n, float a, const float* x, float* y).
        unsafe { acc.parallel_loop(&axpy, x.len(), (1f32, &x[..], &mut y[..])) }?;
        acc.update_host(&mut y[..1])?;
        notes.push(y[0]);
    }
    Ok(notes)
}
