//! Each refusal of a stand-in gets one line: the argument, its value, and what it must be.

use std::ptr::{null, null_mut};

use cudarc::cublas::{CudaBlas, sys as cublas};
use cudarc::cufft::sys as cufft;
use cudarc::curand::CudaRng;
use cudarc::cusolver::{DnHandle, sys as cusolver};
use cudarc::cusparse::sys as cusparse;
use cudarc::cutensor::sys as cutensor;

use super::{raw, stream};
use crate::rig::emulated;

#[track_caller]
fn check(expected: &[&str], program: fn()) {
    let stderr = emulated(&[], program).stderr;
    let lines = stderr.lines().filter(|line| !line.contains("is a stand-in"));
    assert_eq!(Vec::from_iter(lines.filter_map(|line| line.strip_prefix("emulator: "))), expected);
}

#[test]
fn cublas_names_the_argument() {
    let expected = [
        "cublasSgemm_v2: `lda` is 2, but must be at least 3, since the matrix is stored in columns of 3",
        "cublasSgemm_v2: `ldb` is 3, but must be at least 4, since the matrix is stored in columns of 4",
        "cublasSgemm_v2: `m` is -1, but must be at least 0",
        "cublasSgemm_v2: `alpha` is null, but must be an address",
        "cublasDestroy_v2: `handle` is 0x0, but must be one that has been created and not destroyed",
    ];
    check(&expected, || {
        use cublas::cublasOperation_t::{CUBLAS_OP_N as N, CUBLAS_OP_T as T};
        let stream = stream();
        let (blas, data) = (CudaBlas::new(stream.clone()).unwrap(), stream.alloc_zeros::<f32>(16));
        let (on, x, gemm) = (*blas.handle(), raw(data.as_ref().unwrap()), cublas::cublasSgemm_v2);
        expect!(INVALID_VALUE, gemm(on, N, N, 3, 4, 2, &1.0, x, 2, x, 2, &0.0, x, 3));
        expect!(INVALID_VALUE, gemm(on, N, T, 3, 4, 2, &1.0, x, 3, x, 3, &0.0, x, 3));
        expect!(INVALID_VALUE, gemm(on, N, N, -1, 4, 2, &1.0, x, 3, x, 2, &0.0, x, 3));
        expect!(INVALID_VALUE, gemm(on, N, N, 3, 4, 2, null(), x, 3, x, 2, &0.0, x, 3));
        expect!(NOT_INITIALIZED, cublas::cublasDestroy_v2(null_mut()));
    });
}

#[test]
fn cufft_and_curand_name_the_argument() {
    let expected = [
        "cufftPlan2d: `ny` is 0, but must be at least 1",
        "cufftExecC2C: `plan` is for CUFFT_R2C, but must be for CUFFT_C2C",
        "curandGenerateNormal: `n` is 3, but must be even, since normal values are made in pairs",
    ];
    check(&expected, || {
        let (stream, kind) = (stream(), cufft::cufftType::CUFFT_R2C);
        let mut data = stream.alloc_zeros::<f32>(3).unwrap();
        expect!(INVALID_SIZE, cufft::cufftPlan2d(&mut 0, 4, 0, kind));
        let mut plan = 0;
        ok!(cufft::cufftPlan1d(&mut plan, 1, kind, 1));
        expect!(INVALID_VALUE, cufft::cufftExecC2C(plan, raw(&data), raw(&data), 1));
        CudaRng::new(1, stream).unwrap().fill_with_normal(&mut data, 0.0, 1.0).unwrap_err();
    });
}

#[test]
fn the_other_libraries_name_the_argument() {
    let expected = [
        "cusolverDnXpotrs: `nrhs` is -1, but must be at least 0",
        "cusparseCreateDnVec: `values` is 0x4, but must be aligned to 8 bytes",
        "cutensorCreateTensorDescriptor: `extent[1]` is 0, but must be at least 1",
    ];
    check(&expected, || {
        let (solver, none) = (DnHandle::new(stream()).unwrap(), null_mut());
        let (lower, real) = (
            cusolver::cublasFillMode_t::CUBLAS_FILL_MODE_LOWER,
            cusolver::cudaDataType_t::CUDA_R_64F,
        );
        let (on, solve) = (solver.cu(), cusolver::cusolverDnXpotrs);
        expect!(
            INVALID_VALUE,
            solve(on, null_mut(), lower, 2, -1, real, none, 2, real, none, 2, null_mut())
        );

        let (odd, real) = (none.wrapping_byte_add(4), cusparse::cudaDataType_t::CUDA_R_64F);
        expect!(INVALID_VALUE, cusparse::cusparseCreateDnVec(&mut null_mut(), 1, odd, real));

        let on = cudarc::cutensor::result::create_handle().unwrap();
        let (describe, real) =
            (cutensor::cutensorCreateTensorDescriptor, cutensor::cudaDataType_t::CUDA_R_64F);
        expect!(INVALID_VALUE, describe(on, &mut null_mut(), 2, [3, 0].as_ptr(), null(), real, 8));
    });
}
