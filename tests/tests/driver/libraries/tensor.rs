use std::ptr;

use cudarc::cutensor::result::*;
use cudarc::cutensor::sys::cutensorOperator_t::CUTENSOR_OP_IDENTITY as SAME;
use cudarc::cutensor::sys::{self, cudaDataType_t::CUDA_R_64F};

use super::{numbers, raw, stream};
use crate::rig::emulated;

#[test]
fn a_contraction_takes_batch_modes_strides_and_any_order() {
    emulated(&[], || {
        // d[n, z, m] = 2 a[k, m, z] b[z, n, k] - c[n, z, m], with gaps between the rows of a.
        let (a, b, c) = (numbers(60, 0), numbers(40, 1), numbers(24, 2));
        let expected: Vec<f64> = Vec::from_iter((0..24).map(|at| {
            let (n, z, m) = (at % 4, at / 4 % 2, at / 8);
            let term = |k| a[k + 7 * m + 30 * z] * b[z + 2 * n + 8 * k];
            2.0 * (0..5usize).map(term).sum::<f64>() - c[at]
        }));

        let (stream, handle) = (stream(), create_handle().unwrap());
        let buffers = [&a, &b, &c, &vec![0.0; 24]].map(|host| stream.clone_htod(host).unwrap());
        let modes = [b"kmz", b"znk", b"nzm"].map(|labels| labels.map(i32::from));
        let [of_a, of_b, of_c] = modes.each_ref().map(|modes| modes.as_ptr());
        let [alpha, beta] = [&2f64, &-1f64].map(|factor| ptr::from_ref(factor).cast());
        let layouts = [([5, 3, 2], [1, 7, 30]), ([2, 4, 5], [1, 2, 8]), ([4, 2, 3], [1, 4, 8])];
        // SAFETY: each tensor has three modes and lies within its buffer.
        unsafe {
            let [a, b, c] = layouts.map(|(extents, strides)| {
                create_tensor_descriptor(
                    handle,
                    3,
                    extents.as_ptr(),
                    strides.as_ptr(),
                    CUDA_R_64F,
                    8,
                )
                .unwrap()
            });
            let compute = **sys::culib().get::<*const _>("CUTENSOR_COMPUTE_DESC_64F").unwrap();
            let operation = create_contraction(
                handle, a, of_a, SAME, b, of_b, SAME, c, of_c, SAME, c, of_c, compute,
            );
            let plan = create_plan(handle, operation.unwrap(), ptr::null_mut(), 0).unwrap();
            let ([a, b, c, d], on) = (buffers.each_ref().map(raw), stream.cu_stream().cast());
            contract(handle, plan, alpha, a, b, beta, c, d, ptr::null_mut(), 0, on).unwrap();
        }
        assert_eq!(stream.clone_dtoh(&buffers[3]).unwrap(), expected);
    });
}
