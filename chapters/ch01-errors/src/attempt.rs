//! A launch whose two results are kept apart, where other lessons pass both on with `?`.

use anyhow::Result;
use common::{Lab, shape};
use cudarc::driver::sys::{CUdeviceptr, CUresult};
use cudarc::driver::{DevicePtrMut, DriverError};
use kernels::ch01::INCREMENT;

/// What the driver said at each of the two moments.
#[derive(Debug, PartialEq)]
pub struct Attempt {
    /// At once: could the kernel be queued?
    pub launch: CUresult,
    /// At the next wait: did it run to its end?
    pub synchronize: CUresult,
}

impl Attempt {
    pub const SUCCESS: Self =
        Self { launch: CUresult::CUDA_SUCCESS, synchronize: CUresult::CUDA_SUCCESS };
}

/// The driver's code for a result of cudarc's.
pub fn code<T>(result: Result<T, DriverError>) -> CUresult {
    result.map_or_else(|DriverError(code)| code, |_| CUresult::CUDA_SUCCESS)
}

/// Tries to add 3 to each element of `a_dev`, with one block that has a thread for each.
pub fn increment(lab: &Lab, a_dev: &mut impl DevicePtrMut<i32>) -> Result<Attempt> {
    let (stream, threads) = (lab.stream(), a_dev.len());
    let (address, _in_use) = a_dev.device_ptr_mut(&stream);
    // SAFETY: there is an element at `address` for each thread.
    unsafe { increment_at(lab, address, threads) }
}

/// The same for a bare address.
///
/// # Safety
///
/// `address` must hold an element for each thread, or be one at which the device faults.
pub unsafe fn increment_at(lab: &Lab, address: CUdeviceptr, threads: usize) -> Result<Attempt> {
    let stream = lab.stream();
    let kernel = lab.kernel(INCREMENT, "increment")?;

    // SAFETY: the caller answers for the address.
    let launch = match unsafe { kernel.on(&stream).arg(&address).arg(&3).launch(shape(1, threads)) }
    {
        Ok(()) => CUresult::CUDA_SUCCESS,
        Err(error) => error.downcast::<DriverError>()?.0,
    };
    let synchronize = code(stream.synchronize());

    println!("{threads} threads: launch {launch:?}, synchronize {synchronize:?}");
    Ok(Attempt { launch, synchronize })
}
