//! cuSPARSE's descriptors, and its product with a vector.

use std::ptr::{from_ref, null_mut};

use cudarc::cusparse::sys::cudaDataType_t::CUDA_R_64F as F64;
use cudarc::cusparse::sys::cusparseIndexBase_t::CUSPARSE_INDEX_BASE_ZERO as ZERO;
use cudarc::cusparse::sys::cusparseIndexType_t::{
    CUSPARSE_INDEX_32I as I32, CUSPARSE_INDEX_64I as I64,
};
use cudarc::cusparse::sys::cusparseOperation_t::*;
use cudarc::cusparse::sys::cusparseSpMVAlg_t::*;
use cudarc::cusparse::sys::*;

use super::{raw, stream};
use crate::rig::anywhere;

#[test]
fn a_product_checks_its_arguments_and_a_zero_alpha_reads_no_entry() {
    anywhere(0, || {
        let stream = stream();
        let indices = [[0, 1], [0, 0]].map(|host| stream.clone_htod(&host).unwrap());
        let values = [f64::NAN, 1.0, 3.0].map(|value| stream.clone_htod(&[value]).unwrap());
        let workspace = stream.alloc_zeros::<u8>(1 << 12).unwrap();
        let ([starts, columns], [entries, x, y]) =
            (indices.each_ref().map(raw), values.each_ref().map(raw));
        let (handle, buffer) = (get!(cusparseCreate()), raw(&workspace));
        ok!(cusparseSetStream(handle, stream.cu_stream().cast()));
        let a = get!(cusparseCreateCsr(1, 1, 1, starts, columns, entries, I32, I32, ZERO, F64));
        let [x, y] = [x, y].map(|vector| get!(cusparseCreateDnVec(1, vector, F64)));
        let [alpha, beta] = [&0f64, &2f64].map(|factor| from_ref(factor).cast());

        let (as_is, any) = (CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_SPMV_ALG_DEFAULT);
        for (op, a, how) in [
            (CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE, a, any),
            (as_is, null_mut(), any),
            (as_is, a, CUSPARSE_SPMV_COO_ALG1),
        ] {
            expect!(
                INVALID_VALUE,
                cusparseSpMV(handle, op, alpha, a, x, beta, y, F64, how, buffer)
            );
        }
        ok!(cusparseSpMV(handle, as_is, alpha, a, x, beta, y, F64, any, buffer));
        assert_eq!(stream.clone_dtoh(&values[2]).unwrap(), [6.0]);
    });
}

#[test]
fn descriptors_check_their_types_and_alignment() {
    anywhere(0, || {
        let data = stream().alloc_zeros::<f64>(4).unwrap();
        let (at, a, x) = (raw(&data), &mut null_mut(), &mut null_mut());
        expect!(NOT_SUPPORTED, cusparseCreateCsr(a, 1, 1, 1, at, at, at, I64, I32, ZERO, F64));
        expect!(
            INVALID_VALUE,
            cusparseCreateCsr(a, 1 << 32, 1, 1, at, at, at, I32, I32, ZERO, F64)
        );
        expect!(INVALID_VALUE, cusparseCreateDnVec(x, 1, at.byte_add(4), F64));
        ok!(cusparseDestroySpMat(null_mut()));
        ok!(cusparseDestroy(null_mut()));
    });
}
