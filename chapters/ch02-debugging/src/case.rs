//! The case that `debug`, `memcheck` and `initcheck` share: add 3 to the numbers 1 to 801.

use anyhow::Result;
use common::{Lab, Sizes, cover};
use cudarc::driver::CudaViewMut;
use kernels::ch01::INCREMENT;

pub const B: i32 = 3;
pub const BLOCK: usize = 160;

/// One more than five blocks, so that the sixth has a single thread with work to do.
const N: usize = 5 * BLOCK + 1;

/// The numbers 1 to n.
pub fn input(lab: &Lab) -> Result<Vec<i32>> {
    let n = lab.size(Sizes { gpu: N, emulator: N, max: 1 << 20 })?;
    Ok((1..=n as i32).collect())
}

pub fn reference(input: &[i32]) -> Vec<i32> {
    input.iter().map(|a| a + B).collect()
}

/// Queues the first chapter's kernel, which has nothing wrong with it.
pub fn increment(lab: &Lab, mut a_dev: CudaViewMut<i32>) -> Result<()> {
    let (stream, n) = (lab.stream(), a_dev.len());
    let kernel = lab.kernel(INCREMENT, "increment_multiblock")?;
    // SAFETY: the kernel touches the first `n` elements.
    unsafe { kernel.on(&stream).arg(&mut a_dev).arg(&n).arg(&B).launch(cover(n, BLOCK)) }
}
