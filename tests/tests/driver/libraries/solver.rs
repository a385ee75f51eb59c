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
