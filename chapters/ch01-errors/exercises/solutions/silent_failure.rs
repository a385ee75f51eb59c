//! A block has at most 1024 threads, so the driver refused the launch, and `let _` threw the
//! refusal away. Waiting does not bring it back: nothing was queued, so nothing failed. Every
//! launch needs its `?`.

use anyhow::Result;
use common::{Lab, cover};
use cudarc::driver::CudaSlice;
use kernels::exercises::GIVEN;

pub fn silent_failure(lab: &Lab, a: &mut CudaSlice<f32>) -> Result<()> {
    let (stream, n) = (lab.stream(), a.len());
    let step = lab.kernel(GIVEN, "step")?;
    // SAFETY: `a` has `n` elements.
    unsafe { step.on(&stream).arg(a).arg(&n).launch(cover(n, 256)) }?;
    Ok(stream.synchronize()?)
}
