//! Dynamic shared memory is counted in bytes. A kernel gets at most 48 KiB of it unless the host
//! opts in to more, because the rest of that memory would otherwise serve as cache.

use anyhow::Result;
use common::{Lab, shape};
use cudarc::driver::sys::CUfunction_attribute::*;
use cudarc::driver::{CudaSlice, LaunchConfig};
use kernels::exercises::GIVEN;

pub fn more_shared(lab: &Lab, a: &mut CudaSlice<f32>) -> Result<()> {
    let (stream, n) = (lab.stream(), a.len());
    let reverse = lab.kernel(GIVEN, "reverse")?;
    let bytes = n * size_of::<f32>();
    reverse.set_attribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, bytes.try_into()?)?;
    let config = LaunchConfig { shared_mem_bytes: bytes.try_into()?, ..shape(1, 256) };
    // SAFETY: `a` has `n` elements, and so has the shared array.
    unsafe { reverse.on(&stream).arg(a).arg(&n).launch(config) }
}
