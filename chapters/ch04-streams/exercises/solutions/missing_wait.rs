//! An event marks a point in one stream, and another stream can wait for it while the host carries
//! on. It is recorded after the kernel that makes x, and waited for as late as possible: just
//! before the kernel that needs x.

use std::sync::Arc;

use anyhow::Result;
use common::{Lab, cover};
use cudarc::driver::{CudaSlice, CudaStream};
use kernels::exercises::GIVEN;

pub fn missing_wait(
    lab: &Lab,
    [first, second]: &[Arc<CudaStream>; 2],
    x: &mut CudaSlice<f32>,
    y: &mut CudaSlice<f32>,
) -> Result<()> {
    let (step, axpy) = (lab.kernel(GIVEN, "step")?, lab.kernel(GIVEN, "axpy")?);
    let (n, config) = (x.len(), cover(x.len(), 256));
    // SAFETY: both buffers have `n` elements.
    unsafe {
        step.on(first).arg(&mut *x).arg(&n).launch(config)?;
        let x_is_ready = first.record_event(None)?;
        step.on(second).arg(&mut *y).arg(&n).launch(config)?;
        second.wait(&x_is_ready)?;
        axpy.on(second).arg(y).arg(&*x).arg(&n).arg(&1f32).launch(config)
    }
}
