//! A matrix stored by rows is its own transpose stored by columns. So cuBLAS sees Aᵀ and Bᵀ, and
//! must leave Cᵀ, which is Bᵀ Aᵀ. Swapping the operands, and m with n, is all that it takes.

use anyhow::Result;
use cudarc::cublas::sys::cublasOperation_t::CUBLAS_OP_N;
use cudarc::cublas::{CudaBlas, Gemm, GemmConfig};
use cudarc::driver::CudaSlice;

pub fn row_major(
    blas: &CudaBlas,
    [m, n, k]: [i32; 3],
    a: &CudaSlice<f32>,
    b: &CudaSlice<f32>,
    c: &mut CudaSlice<f32>,
) -> Result<()> {
    let (transa, transb, alpha, beta) = (CUBLAS_OP_N, CUBLAS_OP_N, 1.0, 0.0);
    let config = GemmConfig { transa, transb, m: n, n: m, k, alpha, lda: n, ldb: k, beta, ldc: n };
    // SAFETY: the buffers have the sizes that `config` implies.
    Ok(unsafe { blas.gemm(config, b, a, c) }?)
}
