//! `launch(block)` tries a kernel with blocks of that many threads. Start at 1024, halve the block
//! for as long as the driver says that it is too large, and return the size that worked.
//!
//! "Too large" is CUDA_ERROR_INVALID_VALUE or CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES. Return any other
//! error at once. If 32 threads are still too many, return that last error.

use cudarc::driver::DriverError;
use cudarc::driver::sys::CUresult::{CUDA_ERROR_INVALID_VALUE, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES};

pub fn retry_smaller(
    launch: &mut dyn FnMut(usize) -> Result<(), DriverError>,
) -> Result<usize, DriverError> {
    // TODO: `DriverError(code)` is a pattern that gets at the driver's code.
    todo!()
}
