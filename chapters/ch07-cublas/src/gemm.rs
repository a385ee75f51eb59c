//! The matrix product of cuBLAS, made safe by matrices that know their shapes.

use algorithms::dense::{DeviceMatrix, Matrix};
use anyhow::Result;
use common::Real;
use cudarc::cublas::sys::cublasOperation_t::CUBLAS_OP_N;
use cudarc::cublas::{CudaBlas, Gemm, GemmConfig};

/// Queues `c = alpha a b + beta c` with cuBLAS, whose pointer mode must be the default.
pub fn gemm<T: Real>(
    blas: &CudaBlas,
    alpha: T,
    a: &DeviceMatrix<T>,
    b: &DeviceMatrix<T>,
    beta: T,
    c: &mut DeviceMatrix<T>,
) -> Result<()>
where
    CudaBlas: Gemm<T>,
{
    let [m, n, k] = Matrix::product_shape(a, b, c)?.map(i32::try_from);
    let (m, n, k) = (m?, n?, k?);
    let (transa, transb) = (CUBLAS_OP_N, CUBLAS_OP_N);
    // A leading dimension is the distance between columns: here, the number of rows.
    let config = GemmConfig { transa, transb, m, n, k, alpha, lda: m, ldb: k, beta, ldc: m };
    // SAFETY: the shapes agree, and each matrix holds as many elements as its shape says.
    Ok(unsafe { blas.gemm(config, a.elements(), b.elements(), &mut c.elements_mut()) }?)
}
