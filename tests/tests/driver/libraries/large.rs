//! Calls that are too large for the stand-ins to do in one piece.

use std::ptr::null_mut;

use cudarc::cublas::sys::cublasOperation_t::{CUBLAS_OP_N as N, CUBLAS_OP_T as T};
use cudarc::cublas::{CudaBlas, Gemm, GemmConfig, sys as cublas};
use cudarc::cufft::sys::{cufftExecC2C, cufftPlan1d, cufftPlan2d, cufftType::CUFFT_C2C};
use cudarc::cusolver::sys::cublasFillMode_t::CUBLAS_FILL_MODE_LOWER as LOWER;
use cudarc::cusolver::sys::cudaDataType_t::CUDA_R_32F as F32;
use cudarc::cusolver::{DnHandle, sys as cusolver};

use super::blas::host_gemm;
use super::{assert_close, numbers, raw, stream};
use crate::growth::allow_addresses;
use crate::rig::{anywhere, emulated};

#[test]
fn a_product_may_be_long_in_any_direction() {
    anywhere(0, || {
        let stream = stream();
        let blas = CudaBlas::new(stream.clone()).unwrap();
        for (transa, transb) in [(N, T), (T, N)] {
            for [m, n, k] in [[600, 2, 601], [2, 600, 601], [600, 601, 2]] {
                let (alpha, beta, [lda, ldb, ldc]) = (2.0, -1.0, [602; 3]);
                let config = GemmConfig { transa, transb, m, n, k, alpha, lda, ldb, beta, ldc };
                let [a, b, mut c] = [0, 1, 2].map(|seed| numbers(602 * 602, seed));
                let [dev_a, dev_b, mut dev_c] = [&a, &b, &c].map(|x| stream.clone_htod(x).unwrap());
                // SAFETY: the product lies within the buffers.
                unsafe { blas.gemm(config, &dev_a, &dev_b, &mut dev_c) }.unwrap();
                host_gemm(config, &a, &b, &mut c);
                assert!(stream.clone_dtoh(&dev_c).unwrap() == c, "{config:?}");
            }
        }
    });
}

#[test]
fn a_long_vector_can_be_walked_backwards() {
    anywhere(0, || {
        let stream = stream();
        let blas = CudaBlas::new(stream.clone()).unwrap();
        let (handle, x, y) = (*blas.handle(), numbers(2000, 0), numbers(2000, 1));
        let [dev_x, dev_y] = [&x, &y].map(|host| stream.clone_htod(host).unwrap());
        let [mut dot, mut norm] = [0.0; 2];
        ok!(cublas::cublasDdot_v2(handle, 2000, raw(&dev_x), -1, raw(&dev_y), 1, &mut dot));
        ok!(cublas::cublasDnrm2_v2(handle, 2000, raw(&dev_x), 1, &mut norm));
        ok!(cublas::cublasDaxpy_v2(handle, 2000, &1.0, raw(&dev_x), -1, raw(&dev_y), 1));

        let pairs = || x.iter().rev().zip(&y);
        assert_eq!(dot, pairs().map(|(x, y)| x * y).sum::<f64>());
        assert_close(&[norm], &[x.iter().map(|x| x * x).sum::<f64>().sqrt()], 1e-12);
        assert_eq!(stream.clone_dtoh(&dev_y).unwrap(), Vec::from_iter(pairs().map(|(x, y)| x + y)));
    });
}

#[test]
fn every_transform_of_a_long_batch_is_done() {
    anywhere(0, || {
        let stream = stream().context().default_stream();
        let signals: Vec<_> = (0..50_000).map(|i| [i as f32, 0.0, 1.0, 0.0]).collect();
        let data = stream.clone_htod(&signals).unwrap();
        let plan = get!(cufftPlan1d(2, CUFFT_C2C, 50_000));
        ok!(cufftExecC2C(plan, raw(&data), raw(&data), 1));
        let expected = signals.iter().map(|&[a, _, b, _]| [a + b, 0.0, a - b, 0.0]);
        assert!(stream.clone_dtoh(&data).unwrap().into_iter().eq(expected));
    });
}

#[test]
fn a_call_needs_little_of_the_hosts_memory_or_is_refused() {
    let said = emulated(&[], || {
        let stream = stream();
        let (blas, solver) = (CudaBlas::new(stream.clone()), DnHandle::new(stream.clone()));
        let (blas, solver, n) = (blas.unwrap(), solver.unwrap(), 6000);
        let matrix = stream.clone_htod(&vec![1f32; 6000 * 6000]).unwrap();
        let (a, mut sum, mut plan) = (raw(&matrix), 0.0, get!(cufftPlan2d(3000, 6000, CUFFT_C2C)));
        allow_addresses(100 << 20);

        ok!(cublas::cublasSscal_v2(*blas.handle(), 6000 * 6000, &2.0, a, 1));
        ok!(cublas::cublasSasum_v2(*blas.handle(), 6000 * 6000, a, 1, &mut sum));
        assert_eq!(sum, 7.2e7);

        expect!(ALLOC_FAILED, cufftExecC2C(plan, a.cast(), a.cast(), 1));
        expect!(ALLOC_FAILED, cufftPlan1d(&mut plan, 1 << 24, CUFFT_C2C, 1));
        let (solve, handle, a) = (cusolver::cusolverDnXpotrs, solver.cu(), a.cast());
        expect!(
            ALLOC_FAILED,
            solve(handle, null_mut(), LOWER, n, 1, F32, a, n, F32, a, n, null_mut())
        );
        stream.synchronize().unwrap();
    });
    assert_eq!(said.stderr.matches("the host cannot spare").count(), 3, "{}", said.stderr);
}
