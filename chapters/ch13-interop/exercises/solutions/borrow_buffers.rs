//! `use_device` looks a host slice up in the present table and gives its twin as a cudarc buffer,
//! as `host_data use_device` does in OpenACC. Launching on the regions' own stream puts the kernel
//! after their uploads and before their downloads.

use anyhow::Result;
use common::{Lab, cover};
use kernels::exercises::GIVEN;
use regions::Offload;

pub fn borrow_buffers(lab: &Lab, acc: &Offload, input: &[f32], out: &mut [f32]) -> Result<()> {
    let (square, n) = (lab.kernel(GIVEN, "square")?, input.len());
    let (in_dev, mut out_dev) = (acc.use_device(input)?, acc.use_device_mut(out)?);
    let launch = square.on(acc.stream()).arg(&mut out_dev).arg(&in_dev).arg(&n);
    // SAFETY: both arrays have `n` elements.
    unsafe { launch.launch(cover(n, 256)) }
}
