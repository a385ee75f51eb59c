//! A launch only queues a kernel. With separate memories the download did the waiting, and managed
//! memory has no download. On a GPU the mistake comes and goes with timing; the emulator holds work
//! back until something waits for it, so there it shows every time.

use anyhow::Result;
use common::{Lab, cover};
use cudarc::driver::UnifiedSlice;
use kernels::exercises::GIVEN;

pub fn too_early(lab: &Lab, a: &mut UnifiedSlice<f32>) -> Result<Vec<f32>> {
    let (stream, n) = (lab.stream(), a.len());
    let step = lab.kernel(GIVEN, "step")?;
    let address = a.as_mut_slice()?.as_mut_ptr() as u64;

    // SAFETY: there are `n` elements at `address`.
    unsafe { step.on(&stream).arg(&address).arg(&n).launch(cover(n, 256)) }?;
    stream.synchronize()?;
    Ok(a.as_slice()?.to_vec())
}
