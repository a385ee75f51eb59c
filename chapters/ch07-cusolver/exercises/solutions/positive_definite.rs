//! The status comes back before the arithmetic has run, so it can only speak of the arguments. The
//! outcome is left on the device, in `info`: 0, or the order of the first corner that has no
//! factor. Downloading it is also the wait that keeps the workspaces alive for long enough.

use std::ptr::null_mut;

use anyhow::Result;
use cudarc::cusolver::DnHandle;
use cudarc::cusolver::sys::cublasFillMode_t::CUBLAS_FILL_MODE_UPPER as UPPER;
use cudarc::cusolver::sys::cudaDataType_t::CUDA_R_64F as F64;
use cudarc::cusolver::sys::{cusolverDnXpotrf as factor, cusolverDnXpotrf_bufferSize as measure};
use cudarc::driver::{CudaSlice, DevicePtrMut};

pub fn positive_definite(solver: &DnHandle, a: &mut CudaSlice<f64>, n: i64) -> Result<bool> {
    let (cu, stream, usual) = (solver.cu(), solver.stream(), null_mut());
    let (a, mut bytes, mut len) = (a.device_ptr_mut(stream).0 as *mut _, 0, 0);
    // SAFETY: `a` is an n × n matrix of f64.
    unsafe { measure(cu, usual, UPPER, n, F64, a, n, F64, &mut bytes, &mut len) }.result()?;

    let (mut work_dev, mut work) = (stream.alloc_zeros::<u8>(bytes.max(1))?, vec![0u8; len]);
    let (device, host) = (work_dev.device_ptr_mut(stream).0 as _, work.as_mut_ptr().cast());
    let mut info_dev = stream.alloc_zeros::<i32>(1)?;
    let info = info_dev.device_ptr_mut(stream).0 as _;
    // SAFETY: both workspaces are as large as asked, and outlive the wait.
    let status =
        unsafe { factor(cu, usual, UPPER, n, F64, a, n, F64, device, bytes, host, len, info) };

    status.result()?;
    Ok(stream.clone_dtoh(&info_dev)?[0] == 0)
}
