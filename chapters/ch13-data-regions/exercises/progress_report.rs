//! After each turn of the loop, this notes y's first element, to show how the run is going. The
//! final y is right, but every note is the same.
//!
//! Mend the notes. Keep the regions, so that nothing is uploaded twice.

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
        // TODO: which y is this?
        notes.push(y[0]);
    }
    Ok(notes)
}
