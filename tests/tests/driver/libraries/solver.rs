//! cuSOLVER's Cholesky factors and solves.

use std::ptr::null_mut;

use cudarc::cusolver::DnHandle;
use cudarc::cusolver::sys::cublasFillMode_t::CUBLAS_FILL_MODE_LOWER as LOWER;
use cudarc::cusolver::sys::{self, cudaDataType_t::CUDA_R_32F as F32};

use super::{assert_close, raw, stream};
use crate::rig::anywhere;

#[test]
fn a_solve_reads_only_the_named_triangle() {
    anywhere(0, || {
        let stream = stream();
        let solver = DnHandle::new(stream.clone()).unwrap();
        // L = [[2, 0], [3, 4]], in columns that lie 3 apart.
        let l = stream.clone_htod(&[2.0, 3.0, f32::NAN, f32::NAN, 4.0, f32::NAN]).unwrap();
        let (b, info) =
            (stream.clone_htod(&[16f32, 56.0]).unwrap(), stream.clone_htod(&[9]).unwrap());
        let (handle, l, x, outcome) = (solver.cu(), raw(&l), raw(&b), raw(&info));
        // SAFETY: the factor and the side lie within their buffers.
        let status = unsafe {
            sys::cusolverDnXpotrs(handle, null_mut(), LOWER, 2, 1, F32, l, 3, F32, x, 2, outcome)
        };
        status.result().unwrap();
        let x: Vec<f64> = stream.clone_dtoh(&b).unwrap().into_iter().map(f64::from).collect();
        assert_close(&x, &[1.0, 2.0], 1e-6);
        assert_eq!(stream.clone_dtoh(&info).unwrap(), [0]);
    });
}

#[test]
fn a_bad_argument_leaves_its_number_in_info() {
    anywhere(0, || {
        let stream = stream();
        let solver = DnHandle::new(stream.clone()).unwrap();
        let [a, b] = [(); 2].map(|()| stream.clone_htod(&[1f32; 4]).unwrap());
        let info = stream.alloc_zeros::<i32>(1).unwrap();
        let (handle, plain, a, b, at) = (solver.cu(), null_mut(), raw(&a), raw(&b), raw(&info));
        let (factor, solve) = (sys::cusolverDnXpotrf, sys::cusolverDnXpotrs);

        for (n, lda, number) in [(-1, 2, -2), (2, 1, -4)] {
            let host = null_mut();
            expect!(
                INVALID_VALUE,
                factor(handle, plain, LOWER, n, F32, a, lda, F32, b, 16, host, 0, at)
            );
            assert_eq!(stream.clone_dtoh(&info).unwrap(), [number]);
        }
        for (sides, lda, ldb, number) in [(-1, 2, 2, -3), (1, 1, 2, -5), (1, 2, 1, -7)] {
            expect!(
                INVALID_VALUE,
                solve(handle, plain, LOWER, 2, sides, F32, a, lda, F32, b, ldb, at)
            );
            assert_eq!(stream.clone_dtoh(&info).unwrap(), [number]);
        }
        // A solve can do without it.
        ok!(solve(handle, plain, LOWER, 2, 1, F32, a, 2, F32, b, 2, null_mut()));
        stream.synchronize().unwrap();
    });
}
