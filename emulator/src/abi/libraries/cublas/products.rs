//! cuBLAS's matrix products: plain, batched and in mixed precision.

use std::ffi::c_int;

use super::{FULL_PRECISION_REDUCTION, HANDLES, Result, Status, TF32_MATH};
use super::{matrix, operand, routines};
use crate::abi::exports;
use crate::abi::libraries::{count, lacks, require};
use crate::abi::pointer::In;
use crate::libraries::blas::Product;
use crate::libraries::{Array, Element};

/// The element types of a product.
#[derive(Clone, Copy)]
struct Types {
    inputs: Element,
    output: Element,
    scalars: Element,
    /// Whether the call allows tensor cores to round `f32` inputs, whatever the math mode.
    fast: bool,
}

impl Types {
    fn all(element: Element) -> Self {
        Self { inputs: element, output: element, scalars: element, fast: false }
    }

    /// From the `cudaDataType` of A, B and C, a `cublasComputeType_t` and a `cublasGemmAlgo_t`.
    fn mixed(matrices: [c_int; 3], compute: c_int, algorithm: c_int) -> Result<Self> {
        use Element::{Bf16, F16, F32, F64};
        // The default and the numbered algorithms, without and with tensor cores; and autotuning.
        require(matches!(algorithm, -1..=23 | 99..=115 | 999))?;
        let refuse = || {
            let what = format!("a cuBLAS product of types {matrices:?} in compute type {compute}");
            lacks(&what, Status::NOT_SUPPORTED)
        };
        // Each type has a plain and a pedantic form, and older programs pass its `cudaDataType`.
        let (scalars, fast) = match compute {
            2 | 64 | 65 => (F16, false),
            0 | 68 | 69 => (F32, false),
            1 | 70 | 71 => (F64, false),
            74 | 75 | 77 => (F32, true),
            _ => return Err(refuse()),
        };
        let [Some(inputs), Some(b), Some(output)] = matrices.map(Element::real) else {
            return Err(refuse());
        };
        let widens = scalars == F32 && matches!(inputs, F16 | Bf16);
        let valid =
            inputs == b && (inputs == scalars || widens) && [inputs, scalars].contains(&output);
        valid.then_some(Self { inputs, output, scalars, fast }).ok_or_else(refuse)
    }
}

/// Where the matrices of a batch lie.
enum Batch {
    /// A, B and C each follow their predecessor by so many elements.
    Strided(c_int, [i64; 3]),
    /// The three addresses are those of device arrays of pointers.
    Listed(c_int),
}

const SINGLE: Batch = Batch::Strided(1, [0; 3]);

/// Queues `C = alpha op(A) op(B) + beta C`. Each matrix is an address and a leading dimension.
fn gemm(
    handle: usize,
    types: Types,
    [op_a, op_b, m, n, k]: [c_int; 5],
    [alpha, beta]: [In<u8>; 2],
    [(a, lda), (b, ldb), (c, ldc)]: [(u64, c_int); 3],
    batch: Batch,
) -> Result {
    let blas = HANDLES.get(handle)?;
    let fast = types.fast || blas.math_mode & !FULL_PRECISION_REDUCTION == TF32_MATH;
    let a = operand(op_a, a, types.inputs, [m, k], lda)?;
    let b = operand(op_b, b, types.inputs, [k, n], ldb)?;
    let c = matrix(c, types.output, [m, n], ldc)?;
    let (Batch::Strided(len, _) | Batch::Listed(len)) = batch;
    let len = count(len)?;
    if m == 0 || n == 0 {
        return Ok(());
    }
    let (alpha, beta) = (blas.scalar(alpha, types.scalars)?, blas.scalar(beta, types.scalars)?);
    let first = Product { alpha, a, b, beta, c, tf32: fast && types.inputs == Element::F32 };
    blas.queue(if len > 1 { "batched gemm" } else { "gemm" }, move |reach| {
        for index in 0..len as i64 {
            let mut addresses = [0; 3];
            for (which, array) in [&first.a.stored, &first.b.stored, &first.c].iter().enumerate() {
                addresses[which] = match batch {
                    Batch::Strided(_, strides) => array.offset(strides[which].wrapping_mul(index)),
                    Batch::Listed(_) => {
                        let pointers = Array::vector(array.address, Element::I64, 1);
                        pointers.at(pointers.offset(index)).load(reach)?[0] as u64
                    }
                };
            }
            first.at(addresses).run(reach)?;
        }
        Ok(())
    })
}

routines! { cublasHgemm: F16, cublasSgemm_v2: F32, cublasDgemm_v2: F64;
    for element in fn(
        handle: usize, op_a: c_int, op_b: c_int, m: c_int, n: c_int, k: c_int, alpha: In<u8>,
        a: u64, lda: c_int, b: u64, ldb: c_int, beta: In<u8>, c: u64, ldc: c_int
    ) {
        let matrices = [(a, lda), (b, ldb), (c, ldc)];
        gemm(handle, Types::all(element), [op_a, op_b, m, n, k], [alpha, beta], matrices, SINGLE)
    }
}

routines! { cublasHgemmBatched: F16, cublasSgemmBatched: F32, cublasDgemmBatched: F64;
    for element in fn(
        handle: usize, op_a: c_int, op_b: c_int, m: c_int, n: c_int, k: c_int, alpha: In<u8>,
        a: u64, lda: c_int, b: u64, ldb: c_int, beta: In<u8>, c: u64, ldc: c_int, len: c_int
    ) {
        let (matrices, batch) = ([(a, lda), (b, ldb), (c, ldc)], Batch::Listed(len));
        gemm(handle, Types::all(element), [op_a, op_b, m, n, k], [alpha, beta], matrices, batch)
    }
}

routines! {
    cublasHgemmStridedBatched: F16, cublasSgemmStridedBatched: F32, cublasDgemmStridedBatched: F64;
    for element in fn(
        handle: usize, op_a: c_int, op_b: c_int, m: c_int, n: c_int, k: c_int, alpha: In<u8>,
        a: u64, lda: c_int, stride_a: i64, b: u64, ldb: c_int, stride_b: i64, beta: In<u8>,
        c: u64, ldc: c_int, stride_c: i64, len: c_int
    ) {
        let matrices = [(a, lda), (b, ldb), (c, ldc)];
        let batch = Batch::Strided(len, [stride_a, stride_b, stride_c]);
        gemm(handle, Types::all(element), [op_a, op_b, m, n, k], [alpha, beta], matrices, batch)
    }
}

exports! { failing with Status::INTERNAL_ERROR;
    fn cublasGemmEx(
        handle: usize, op_a: c_int, op_b: c_int, m: c_int, n: c_int, k: c_int, alpha: In<u8>,
        a: u64, a_type: c_int, lda: c_int, b: u64, b_type: c_int, ldb: c_int, beta: In<u8>,
        c: u64, c_type: c_int, ldc: c_int, compute: c_int, algorithm: c_int
    ) {
        let types = Types::mixed([a_type, b_type, c_type], compute, algorithm)?;
        let matrices = [(a, lda), (b, ldb), (c, ldc)];
        gemm(handle, types, [op_a, op_b, m, n, k], [alpha, beta], matrices, SINGLE)
    }

    fn cublasGemmBatchedEx(
        handle: usize, op_a: c_int, op_b: c_int, m: c_int, n: c_int, k: c_int, alpha: In<u8>,
        a: u64, a_type: c_int, lda: c_int, b: u64, b_type: c_int, ldb: c_int, beta: In<u8>,
        c: u64, c_type: c_int, ldc: c_int, len: c_int, compute: c_int, algorithm: c_int
    ) {
        let types = Types::mixed([a_type, b_type, c_type], compute, algorithm)?;
        let matrices = [(a, lda), (b, ldb), (c, ldc)];
        gemm(handle, types, [op_a, op_b, m, n, k], [alpha, beta], matrices, Batch::Listed(len))
    }

    fn cublasGemmStridedBatchedEx(
        handle: usize, op_a: c_int, op_b: c_int, m: c_int, n: c_int, k: c_int, alpha: In<u8>,
        a: u64, a_type: c_int, lda: c_int, stride_a: i64,
        b: u64, b_type: c_int, ldb: c_int, stride_b: i64, beta: In<u8>,
        c: u64, c_type: c_int, ldc: c_int, stride_c: i64,
        len: c_int, compute: c_int, algorithm: c_int
    ) {
        let types = Types::mixed([a_type, b_type, c_type], compute, algorithm)?;
        let matrices = [(a, lda), (b, ldb), (c, ldc)];
        let batch = Batch::Strided(len, [stride_a, stride_b, stride_c]);
        gemm(handle, types, [op_a, op_b, m, n, k], [alpha, beta], matrices, batch)
    }
}
