//! This should run `step` on managed memory and return the new values, but it returns the old ones.
//!
//! The kernel is given a bare address, as a C library would be, so cudarc does not know that the
//! launch has anything to do with `a`. Keep that, and mend the function.

use anyhow::Result;
use common::{Lab, cover};
use cudarc::driver::UnifiedSlice;
use kernels::exercises::GIVEN;

pub fn too_early(lab: &Lab, a: &mut UnifiedSlice<f32>) -> Result<Vec<f32>> {
    let (stream, n) = (lab.stream(), a.len());
    let step = lab.kernel(GIVEN, "step")?;
    let address = a.as_mut_slice()?.as_mut_ptr() as u64;

    // TODO: one line is missing from what follows.
    // SAFETY: there are `n` elements at `address`.
    unsafe { step.on(&stream).arg(&address).arg(&n).launch(cover(n, 256)) }?;
    Ok(a.as_slice()?.to_vec())
}
