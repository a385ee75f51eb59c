//! SGEMM through an explicit handle, with alpha and beta first on the host and then on the device.
//!
//! `cargo run -p ch07-cublas -- sgemm-new`

use std::sync::Arc;

use algorithms::dense::{DeviceMatrix, Matrix};
use anyhow::{Result, ensure};
use common::Lab;
use cudarc::cublas::sys::cublasOperation_t::CUBLAS_OP_N as AS_IS;
use cudarc::cublas::sys::cublasPointerMode_t::CUBLAS_POINTER_MODE_DEVICE;
use cudarc::cublas::{CudaBlas, result};
use cudarc::driver::{CudaSlice, CudaStream, DevicePtr, DevicePtrMut};

use crate::cases::Case;
use crate::gemm::gemm;

/// A handle that reads its factors from device memory. It has a type of its own because a call
/// that gave it a host address would fault.
struct DeviceFactors {
    blas: CudaBlas,
    stream: Arc<CudaStream>,
}

impl DeviceFactors {
    fn new(stream: Arc<CudaStream>) -> Result<Self> {
        let blas = CudaBlas::new(stream.clone())?;
        blas.set_pointer_mode(CUBLAS_POINTER_MODE_DEVICE)?;
        Ok(Self { blas, stream })
    }

    /// Queues `c = factors[0] a b + factors[1] c`. The factors are read when the product runs.
    fn sgemm(
        &self,
        factors: &CudaSlice<f32>,
        a: &DeviceMatrix<f32>,
        b: &DeviceMatrix<f32>,
        c: &mut DeviceMatrix<f32>,
    ) -> Result<()> {
        ensure!(factors.len() == 2, "a product takes 2 factors, not {}", factors.len());
        let [m, n, k] = Matrix::product_shape(a, b, c)?.map(i32::try_from);
        let (m, n, k, mut c) = (m?, n?, k?, c.elements_mut());

        // Each guard tells cudarc, as it drops, that this stream has used the buffer.
        let (alpha, _factors_in_use) = factors.device_ptr(&self.stream);
        let (a, _a_in_use) = a.elements().device_ptr(&self.stream);
        let (b, _b_in_use) = b.elements().device_ptr(&self.stream);
        let (c, _c_in_use) = c.device_ptr_mut(&self.stream);
        let [alpha, a, b, c] = [alpha, a, b, c].map(|address| address as *mut f32);
        let (handle, beta) = (*self.blas.handle(), alpha.wrapping_add(1));
        // SAFETY: the shapes agree, and both factors are on the device, as the pointer mode says.
        Ok(unsafe { result::sgemm(handle, AS_IS, AS_IS, m, n, k, alpha, a, m, b, k, beta, c, m) }?)
    }
}

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.require_library("cublas")?;
    let stream = lab.stream();
    let host_factors = CudaBlas::new(stream.clone())?;
    let device_factors = DeviceFactors::new(stream.clone())?;

    for case in Case::both(lab)? {
        let (a_dev, b_dev) = (case.a.to_device(&stream)?, case.b.to_device(&stream)?);

        let mut c_dev = case.c.to_device(&stream)?;
        gemm(&host_factors, case.alpha, &a_dev, &b_dev, case.beta, &mut c_dev)?;
        case.check(lab, "with factors on the host", &c_dev.to_host()?);

        let mut c_dev = case.c.to_device(&stream)?;
        let factors_dev = stream.clone_htod(&[case.alpha, case.beta])?;
        device_factors.sgemm(&factors_dev, &a_dev, &b_dev, &mut c_dev)?;
        case.check(lab, "with factors on the device", &c_dev.to_host()?);
    }
    Ok(())
}
