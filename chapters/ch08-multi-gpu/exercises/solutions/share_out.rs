//! Memory, modules and streams all belong to one device, and cudarc takes the device from the
//! stream. The downloads have a loop of their own because each makes the host wait: in the first
//! loop, they would let only one device work at a time.

use std::sync::Arc;

use anyhow::Result;
use common::{Module, cover};
use cudarc::driver::CudaStream;
use kernels::exercises::GIVEN;

pub fn share_out(streams: &[Arc<CudaStream>], a: &mut [f32]) -> Result<()> {
    let share = a.len().div_ceil(streams.len());
    let mut started = Vec::new();
    for (stream, part) in streams.iter().zip(a.chunks_mut(share)) {
        let step = Module::load(stream.context(), GIVEN)?.kernel("step")?;
        let (mut part_dev, n) = (stream.clone_htod(part)?, part.len());
        // SAFETY: `part_dev` has `n` elements.
        unsafe { step.on(stream).arg(&mut part_dev).arg(&n).launch(cover(n, 256)) }?;
        // The kernel is kept too, since unloading its module would wait for it.
        started.push((part_dev, part, step));
    }
    for (part_dev, part, _) in started {
        part_dev.stream().memcpy_dtoh(&part_dev, part)?;
    }
    Ok(())
}
