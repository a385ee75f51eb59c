//! A loop has been ported one call at a time, so each turn uploads the array and downloads it
//! again. The host never looks at it in between.
//!
//! Use one copy in each direction, however many steps there are.

use anyhow::Result;
use common::{Lab, cover};
use kernels::exercises::GIVEN;

pub fn stay_on_device(lab: &Lab, a: &mut [f32], steps: usize) -> Result<()> {
    let (stream, n) = (lab.stream(), a.len());
    let step = lab.kernel(GIVEN, "step")?;
    // TODO: only one line of this loop has to be in it.
    for _ in 0..steps {
        let mut a_dev = stream.clone_htod(a)?;
        // SAFETY: `a_dev` has `n` elements.
        unsafe { step.on(&stream).arg(&mut a_dev).arg(&n).launch(cover(n, 256)) }?;
        stream.memcpy_dtoh(&a_dev, a)?;
    }
    Ok(())
}
