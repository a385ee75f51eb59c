//! The caller has both arrays in data regions, and their current values are on the device only. Run
//! this ordinary kernel on the device's copies, and copy nothing:
//!
//!     square(float* out, const float* in, size_t n)

use anyhow::Result;
use common::{Lab, cover};
use kernels::exercises::GIVEN;
use regions::Offload;

pub fn borrow_buffers(lab: &Lab, acc: &Offload, input: &[f32], out: &mut [f32]) -> Result<()> {
    let (square, n) = (lab.kernel(GIVEN, "square")?, input.len());
    // TODO: get the device's copies from `acc`, and launch on its stream.
    todo!()
}
