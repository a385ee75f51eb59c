//! Porting a call at a time keeps a program correct all the way, and usually makes it slower at
//! first. The gain comes when the copies move out of the loop. The launches need no waits between
//! them, since a stream keeps its order.

use anyhow::Result;
use common::{Lab, cover};
use kernels::exercises::GIVEN;

pub fn stay_on_device(lab: &Lab, a: &mut [f32], steps: usize) -> Result<()> {
    let (stream, n) = (lab.stream(), a.len());
    let step = lab.kernel(GIVEN, "step")?;
    let mut a_dev = stream.clone_htod(a)?;
    for _ in 0..steps {
        // SAFETY: `a_dev` has `n` elements.
        unsafe { step.on(&stream).arg(&mut a_dev).arg(&n).launch(cover(n, 256)) }?;
    }
    stream.memcpy_dtoh(&a_dev, a)?;
    Ok(())
}
