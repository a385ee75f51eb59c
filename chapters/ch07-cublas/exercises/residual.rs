//! Replace b by b - A x. The matrix has m rows and n columns and is stored column by column, as
//! cuBLAS expects.
//!
//! One call does it all: gemv computes y = alpha op(A) x + beta y.

use anyhow::Result;
use cudarc::cublas::sys::cublasOperation_t::CUBLAS_OP_N;
use cudarc::cublas::{CudaBlas, Gemv, GemvConfig};
use cudarc::driver::CudaSlice;

pub fn residual(
    blas: &CudaBlas,
    a: &CudaSlice<f32>,
    x: &CudaSlice<f32>,
    b: &mut CudaSlice<f32>,
) -> Result<()> {
    let (m, n) = (b.len() as i32, x.len() as i32);
    // TODO: fill in a `GemvConfig { trans, m, n, alpha, lda, incx, beta, incy }`, and call
    // `blas.gemv(config, a, x, b)`.
    todo!()
}
