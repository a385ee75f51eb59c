//! The original program did three things to `a`: a step, `on_host`, and another step. The steps
//! have been ported. `on_host` cannot be, and may change any element.
//!
//! Now the result is as if `on_host` had never run.

use anyhow::Result;
use common::{Lab, cover};
use cudarc::driver::CudaSlice;
use kernels::exercises::GIVEN;

pub fn stale_copy(lab: &Lab, a: &mut [f32], on_host: fn(&mut [f32])) -> Result<()> {
    let (stream, n) = (lab.stream(), a.len());
    let kernel = lab.kernel(GIVEN, "step")?;
    // SAFETY: the buffer has `n` elements.
    let step = |a_dev: &mut CudaSlice<f32>| unsafe {
        kernel.on(&stream).arg(a_dev).arg(&n).launch(cover(n, 256))
    };

    // TODO: after each line, which of `a` and `a_dev` is up to date?
    let mut a_dev = stream.clone_htod(a)?;
    step(&mut a_dev)?;
    on_host(a);
    step(&mut a_dev)?;
    Ok(stream.memcpy_dtoh(&a_dev, a)?)
}
