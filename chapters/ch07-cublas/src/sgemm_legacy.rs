//! A BLAS-style `sgemm` with no handle in sight. The type of the matrices decides where it runs.
//!
//! `cargo run -p ch07-cublas -- sgemm-legacy`

use std::sync::OnceLock;

use algorithms::dense::{DeviceMatrix, HostMatrix, Matrix};
use anyhow::Result;
use common::Lab;
use cudarc::cublas::CudaBlas;
use cudarc::cublas::result::CublasError;

use crate::cases::Case;
use crate::gemm::gemm;

trait Sgemm {
    /// `c = alpha a b + beta c`.
    fn sgemm(alpha: f32, a: &Self, b: &Self, beta: f32, c: &mut Self) -> Result<()>;
}

impl Sgemm for HostMatrix<f32> {
    fn sgemm(alpha: f32, a: &Self, b: &Self, beta: f32, c: &mut Self) -> Result<()> {
        let [m, n, k] = Matrix::product_shape(a, b, c)?;
        *c = Self::from_fn([m, n], |i, j| {
            let sum: f32 = (0..k).map(|l| a[[i, l]] * b[[l, j]]).sum();
            // In BLAS, a beta of zero ignores what `c` held, even NaN.
            alpha * sum + if beta == 0.0 { 0.0 } else { beta * c[[i, j]] }
        });
        Ok(())
    }
}

impl Sgemm for DeviceMatrix<f32> {
    fn sgemm(alpha: f32, a: &Self, b: &Self, beta: f32, c: &mut Self) -> Result<()> {
        // A handle is slow to make, so the first call makes one for all, on its own stream.
        static HANDLE: OnceLock<Result<CudaBlas, CublasError>> = OnceLock::new();
        let blas = HANDLE.get_or_init(|| CudaBlas::new(c.elements().stream().clone()));
        gemm(blas.as_ref().map_err(|&error| error)?, alpha, a, b, beta, c)
    }
}

pub fn run(lab: &mut Lab) -> Result<()> {
    lab.require_library("cublas")?;
    let stream = lab.stream();
    for case in Case::both(lab)? {
        let mut c = case.c.clone();
        Sgemm::sgemm(case.alpha, &case.a, &case.b, case.beta, &mut c)?;
        case.check(lab, "on the host", &c);

        let (a_dev, b_dev) = (case.a.to_device(&stream)?, case.b.to_device(&stream)?);
        let mut c_dev = case.c.to_device(&stream)?;
        Sgemm::sgemm(case.alpha, &a_dev, &b_dev, case.beta, &mut c_dev)?;
        case.check(lab, "on the device", &c_dev.to_host()?);
    }
    Ok(())
}
