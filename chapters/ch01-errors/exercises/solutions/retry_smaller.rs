//! A refused launch leaves the context as it was, so another try can succeed. A fault such as an
//! illegal address is sticky: each later call would fail in the same way, and trying again only
//! hides where it began.

use cudarc::driver::DriverError;
use cudarc::driver::sys::CUresult::{CUDA_ERROR_INVALID_VALUE, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES};

pub fn retry_smaller(
    launch: &mut dyn FnMut(usize) -> Result<(), DriverError>,
) -> Result<usize, DriverError> {
    let mut block = 1024;
    loop {
        match launch(block) {
            Err(DriverError(CUDA_ERROR_INVALID_VALUE | CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES))
                if block > 32 =>
            {
                block /= 2
            }
            result => return result.map(|()| block),
        }
    }
}
