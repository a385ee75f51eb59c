//! alpha and beta fold the subtraction into the product, so there is no temporary vector. The
//! leading dimension is the distance from one column to the next, which for a packed matrix is its
//! number of rows.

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
    let config =
        GemvConfig { trans: CUBLAS_OP_N, m, n, alpha: -1.0, lda: m, incx: 1, beta: 1.0, incy: 1 };
    // SAFETY: `a` is m × n, `x` has n elements and `b` has m.
    Ok(unsafe { blas.gemv(config, a, x, b) }?)
}
