//! C[m, n, p] is the sum over k of A[m, k] B[k, n, p], with the first mode of each contiguous. This
//! makes a matrix product for each p.
//!
//! cuTENSOR's planner would see that a single product is enough. Do the same.

use anyhow::Result;
use cudarc::cublas::sys::cublasOperation_t::CUBLAS_OP_N;
use cudarc::cublas::{CudaBlas, Gemm, GemmConfig};
use cudarc::driver::CudaSlice;

pub fn fold_modes(
    blas: &CudaBlas,
    [m, n, p, k]: [i32; 4],
    [a, b]: [&CudaSlice<f32>; 2],
    c: &mut CudaSlice<f32>,
) -> Result<()> {
    let (transa, transb, alpha, beta) = (CUBLAS_OP_N, CUBLAS_OP_N, 1.0, 0.0);
    let config = GemmConfig { transa, transb, m, n, k, alpha, lda: m, ldb: k, beta, ldc: m };
    // TODO: where does each slice of B begin, compared with the last column of the one before?
    for slice in 0..p {
        let b = b.slice((slice * k * n) as usize..);
        let mut c = c.slice_mut((slice * m * n) as usize..);
        // SAFETY: each slice has a whole matrix.
        unsafe { blas.gemm(config, a, &b, &mut c) }?;
    }
    Ok(())
}
