//! After a port, one name has become two arrays, and each change of side needs a copy: down, so
//! that the host works on current values, and up, so that the device sees what it did.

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

    let mut a_dev = stream.clone_htod(a)?;
    step(&mut a_dev)?;
    stream.memcpy_dtoh(&a_dev, a)?;
    on_host(a);
    stream.memcpy_htod(a, &mut a_dev)?;
    step(&mut a_dev)?;
    Ok(stream.memcpy_dtoh(&a_dev, a)?)
}
