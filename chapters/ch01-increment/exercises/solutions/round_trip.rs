//! A kernel sees only the device's memory, so the input goes there and the output is made there.
//! `cover` rounds the number of blocks up. The launch returns at once, but the download is behind
//! it in the same stream, and the host waits for that.

use anyhow::Result;
use common::{Lab, cover};
use kernels::exercises::GIVEN;

pub fn round_trip(lab: &Lab, input: &[f32]) -> Result<Vec<f32>> {
    let (stream, n) = (lab.stream(), input.len());
    let square = lab.kernel(GIVEN, "square")?;
    let mut out_dev = stream.alloc_zeros::<f32>(n)?;

    let in_dev = stream.clone_htod(input)?;
    // SAFETY: both buffers have `n` elements.
    unsafe { square.on(&stream).arg(&mut out_dev).arg(&in_dev).arg(&n).launch(cover(n, 256)) }?;
    Ok(stream.clone_dtoh(&out_dev)?)
}
