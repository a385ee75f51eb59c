//! n and p stand next to each other, in the same order, in both B and C. So they act as one mode of
//! extent n × p, and the tensors are matrices as they lie. One large product fills a GPU where many
//! small ones cannot.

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
    let n = n * p;
    let config = GemmConfig { transa, transb, m, n, k, alpha, lda: m, ldb: k, beta, ldc: m };
    // SAFETY: A is m × k, B is k × n and C is m × n.
    Ok(unsafe { blas.gemm(config, a, b, c) }?)
}
