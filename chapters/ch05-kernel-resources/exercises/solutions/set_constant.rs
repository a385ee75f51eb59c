//! A __constant__ variable belongs to the loaded module, and the host reaches it by name as a
//! buffer of bytes. The copy is queued on the kernel's stream, so it lands before this launch and
//! after any earlier one.

use anyhow::Result;
use common::{Lab, cover};
use cudarc::driver::CudaSlice;
use kernels::exercises::GIVEN;

pub fn set_constant(lab: &Lab, a: &mut CudaSlice<f32>, slope: f32, intercept: f32) -> Result<()> {
    let (stream, n, module) = (lab.stream(), a.len(), lab.module(GIVEN)?);
    let bytes = [slope.to_ne_bytes(), intercept.to_ne_bytes()].concat();
    stream.memcpy_htod(&bytes, &mut module.get_global("line", &stream)?)?;

    let kernel = module.kernel("apply_line")?;
    // SAFETY: `a` has `n` elements.
    unsafe { kernel.on(&stream).arg(a).arg(&n).launch(cover(n, 256)) }
}
