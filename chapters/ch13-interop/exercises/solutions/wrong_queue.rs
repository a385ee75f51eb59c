//! A queue is a stream. Work that does not come from the regions joins it by using that stream, and
//! then needs no wait of its own.

use anyhow::Result;
use common::{Lab, cover};
use kernels::exercises::GIVEN;
use regions::Offload;

pub fn wrong_queue(lab: &Lab, acc: &Offload, x: &[f32], y: &mut [f32]) -> Result<()> {
    let (axpy, step) = (lab.kernel(GIVEN, "axpy_loop")?, lab.kernel(GIVEN, "step")?);
    let (n, queue) = (x.len(), acc.queue(1)?);
    let (x, mut y) = (acc.copy_in(x)?, acc.copy(y)?);

    // SAFETY: the kernel takes (size_t n, float a, const float* x, float* y).
    unsafe { queue.parallel_loop(&axpy, n, (2f32, &x[..], &mut y[..])) }?;
    let y_address = acc.use_device_mut(&mut y)?.address();
    // SAFETY: there are `n` elements at the address.
    unsafe { step.on(queue.stream()).arg(&y_address).arg(&n).launch(cover(n, 256)) }?;
    Ok(queue.wait()?)
}
