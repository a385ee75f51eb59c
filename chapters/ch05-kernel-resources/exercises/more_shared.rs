//! This kernel reverses `a` with one block, by staging all n elements in dynamic shared memory:
//!
//!     reverse(float* a, size_t n)
//!
//! The launch has two mistakes. Make it work for up to 16 000 elements.

use anyhow::Result;
use common::{Lab, shape};
use cudarc::driver::sys::CUfunction_attribute::*;
use cudarc::driver::{CudaSlice, LaunchConfig};
use kernels::exercises::GIVEN;

pub fn more_shared(lab: &Lab, a: &mut CudaSlice<f32>) -> Result<()> {
    let (stream, n) = (lab.stream(), a.len());
    let reverse = lab.kernel(GIVEN, "reverse")?;
    // TODO: the first mistake shows at any size, and the second only at large ones.
    let config = LaunchConfig { shared_mem_bytes: n as u32, ..shape(1, 256) };
    // SAFETY: `a` has `n` elements, and so has the shared array.
    unsafe { reverse.on(&stream).arg(a).arg(&n).launch(config) }
}
