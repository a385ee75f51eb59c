//! C = A B, where A is m × k and B is k × n. All three are stored row by row, as is usual in Rust
//! and C.
//!
//! The call is the one from the manual, which assumes columns. Mend it without moving any data.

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
    // TODO: what does cuBLAS see when it reads these buffers by columns?
    let config = GemmConfig { transa, transb, m, n, k, alpha, lda: m, ldb: k, beta, ldc: m };
    // SAFETY: the buffers have the sizes that `config` implies.
    Ok(unsafe { blas.gemm(config, a, b, c) }?)
}
