//! cuTENSOR's contractions.

use std::ptr::{from_ref, null_mut};

use cudarc::cutensor::result::*;
use cudarc::cutensor::sys::cutensorAlgo_t::CUTENSOR_ALGO_DEFAULT as ANY;
use cudarc::cutensor::sys::cutensorJitMode_t::CUTENSOR_JIT_MODE_NONE as NO_JIT;
use cudarc::cutensor::sys::cutensorOperator_t::CUTENSOR_OP_IDENTITY as SAME;
use cudarc::cutensor::sys::cutensorStatus_t::{
    CUTENSOR_STATUS_INTERNAL_ERROR, CUTENSOR_STATUS_INVALID_VALUE,
};
use cudarc::cutensor::sys::{self, cudaDataType_t::CUDA_R_64F};

use super::{numbers, raw, stream};
use crate::rig::anywhere;

const WORKSPACE_BYTES: u64 = 32 << 20;

/// The label, extent and stride of each mode.
type Modes<'a> = &'a [(char, i64, i64)];

/// `alpha a b - c`.
fn contracted(alpha: f64, tensors: [(Modes, &[f64]); 3]) -> Result<Vec<f64>, CutensorError> {
    let (stream, handle) = (stream(), create_handle()?);
    let buffers = tensors.map(|(_, values)| stream.clone_htod(values).unwrap());
    let result = stream.alloc_zeros::<f64>(buffers[2].len()).unwrap();
    let workspace = stream.alloc_zeros::<u8>(WORKSPACE_BYTES as usize).unwrap();
    let labels = tensors.map(|(modes, _)| Vec::from_iter(modes.iter().map(|mode| mode.0 as i32)));
    let [of_a, of_b, of_c] = labels.each_ref().map(|labels| labels.as_ptr());
    let [alpha, beta] = [&alpha, &-1f64].map(|factor| from_ref(factor).cast());
    let [a, b, c] = tensors.map(|(modes, _)| {
        let (extents, strides): (Vec<_>, Vec<_>) = modes.iter().map(|&(_, n, by)| (n, by)).unzip();
        let (count, extents, strides) = (modes.len() as u32, extents.as_ptr(), strides.as_ptr());
        // SAFETY: there is an extent and a stride for each mode.
        unsafe { create_tensor_descriptor(handle, count, extents, strides, CUDA_R_64F, 8) }.unwrap()
    });
    // SAFETY: each tensor has a label for each mode, and lies within its buffer.
    unsafe {
        let compute = **sys::culib().get::<*const _>("CUTENSOR_COMPUTE_DESC_64F").unwrap();
        let operation = create_contraction(
            handle, a, of_a, SAME, b, of_b, SAME, c, of_c, SAME, c, of_c, compute,
        )?;
        let refusal = create_plan(handle, operation, null_mut(), WORKSPACE_BYTES).err();
        assert_eq!(refusal, Some(CutensorError(CUTENSOR_STATUS_INVALID_VALUE)), "no preference");
        let preference = create_plan_preference(handle, ANY, NO_JIT)?;
        let plan = create_plan(handle, operation, preference, WORKSPACE_BYTES)?;
        let ([a, b, c], on) = (buffers.each_ref().map(raw), stream.cu_stream().cast());
        let (d, workspace) = (raw(&result), raw(&workspace));
        contract(handle, plan, alpha, a, b, beta, c, d, workspace, WORKSPACE_BYTES, on)?;
    }
    Ok(stream.clone_dtoh(&result).unwrap())
}

#[test]
fn a_contraction_takes_batch_modes_strides_and_any_order() {
    anywhere(0, || {
        let (a, b, c) = (numbers(60, 0), numbers(40, 1), numbers(24, 2));
        let expected = Vec::from_iter((0..24).map(|at| {
            let (n, z, m) = (at % 4, at / 4 % 2, at / 8);
            let term = |k| a[k + 7 * m + 30 * z] * b[z + 2 * n + 8 * k];
            2.0 * (0..5usize).map(term).sum::<f64>() - c[at]
        }));
        let tensors: [(Modes, &[f64]); 3] = [
            (&[('k', 5, 1), ('m', 3, 7), ('z', 2, 30)], &a),
            (&[('z', 2, 1), ('n', 4, 2), ('k', 5, 8)], &b),
            (&[('n', 4, 1), ('z', 2, 4), ('m', 3, 8)], &c),
        ];
        assert_eq!(contracted(2.0, tensors), Ok(expected));
    });
}

#[test]
fn modes_can_be_summed_alone_repeated_or_taken_along_a_diagonal() {
    anywhere(0, || {
        let check = |a: Modes, b: Modes, expected: Result<[f64; 2], CutensorError>| {
            let c = (&[('m', 2, 1)][..], &[0.0; 2][..]);
            let got = contracted(1.0, [(a, &[1.0, 2.0, 3.0, 4.0]), (b, &[1.0, 10.0, 100.0]), c]);
            assert_eq!(got, expected.map(Vec::from), "{a:?} {b:?}");
        };
        let (m, k) = (('m', 2, 1), ('k', 2, 1));
        check(&[m, ('k', 2, 2)], &[m], Ok([4.0, 60.0]));
        check(&[m, ('k', 1, 2)], &[k], Ok([11.0, 22.0]));
        check(&[m, ('m', 2, 2)], &[m], Ok([1.0, 40.0]));
        let unplanned = Err(CutensorError(CUTENSOR_STATUS_INTERNAL_ERROR));
        check(&[m, ('k', 2, 2)], &[('k', 3, 1)], unplanned);
        check(&[('m', 3, 1), ('k', 2, 3)], &[k], unplanned);
        check(&[k], &[k], Err(CutensorError(CUTENSOR_STATUS_INVALID_VALUE)));
    });
}

#[test]
fn a_zero_alpha_reads_no_factor() {
    anywhere(0, || {
        let [a, c] = [&[f64::NAN; 2][..], &[1.0, 2.0]].map(|values| (&[('m', 2, 1)][..], values));
        assert_eq!(contracted(0.0, [a, a, c]), Ok(vec![-1.0, -2.0]));
    });
}

#[test]
fn a_null_object_can_be_destroyed_but_not_used() {
    anywhere(0, || {
        let (_stream, handle) = (stream(), create_handle().unwrap());
        ok!(sys::cutensorDestroyPlan(null_mut()));
        expect!(
            INVALID_VALUE,
            sys::cutensorCreatePlan(handle, &mut null_mut(), null_mut(), null_mut(), 0)
        );
    });
}
