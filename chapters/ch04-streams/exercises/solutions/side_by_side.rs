//! A stream is a promise of order, so work that needs no order belongs in different streams. The
//! three launches on one array do need it, and share a stream. Nothing waits inside the loop, or
//! the host would put back the order that the streams took away.

use anyhow::Result;
use common::{Lab, cover};
use cudarc::driver::CudaSlice;
use kernels::exercises::GIVEN;

pub fn side_by_side(lab: &Lab, arrays: &mut [CudaSlice<f32>]) -> Result<()> {
    let step = lab.kernel(GIVEN, "step")?;
    let streams = arrays.iter().map(|_| lab.context().new_stream());
    let streams = streams.collect::<Result<Vec<_>, _>>()?;
    for (a, stream) in arrays.iter_mut().zip(&streams) {
        let n = a.len();
        for _ in 0..3 {
            // SAFETY: `a` has `n` elements.
            unsafe { step.on(stream).arg(&mut *a).arg(&n).launch(cover(n, 256)) }?;
        }
    }
    Ok(lab.context().synchronize()?)
}
