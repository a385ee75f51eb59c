//! cuBLAS's matrix products: plain, batched and in mixed precision.

use std::ffi::c_int;

use engine::Format;

use super::{FULL_PRECISION_REDUCTION, HANDLES, Status, TF32_MATH};
use super::{is_transpose, matrix, operand, routines};
use crate::abi::libraries::arguments::{count, lacks, require};
use crate::abi::libraries::{Result, calls};
use crate::abi::pointer::In;
use crate::libraries::blas::Product;
use crate::libraries::{Array, Element};

/// The element types of a product.
#[derive(Clone, Copy)]
struct Types {
    inputs: Element,
    output: Element,
    scalars: Element,
    /// What the call allows tensor cores to round `f32` inputs to, whatever the math mode.
    rounding: Option<Format>,
}

impl Types {
    fn all(element: Element) -> Self {
        Self { inputs: element, output: element, scalars: element, rounding: None }
    }

    /// From the `cudaDataType` of A, B and C, a `cublasComputeType_t` and a `cublasGemmAlgo_t`.
    fn mixed([a, b, c]: [c_int; 3], compute: c_int, algorithm: c_int) -> Result<Self> {
        use Element::{Bf16, F16, F32, F64};
        // The default and the numbered algorithms, without and with tensor cores; and autotuning.
        let is_known = matches!(algorithm, -1..=23 | 99..=115 | 999);
        require(
            is_known,
            "algo",
            algorithm,
            "a `cublasGemmAlgo_t` such as CUBLAS_GEMM_DEFAULT (-1)",
        )?;
        let refuse =
            |name: &str, code: c_int, rule: &str| lacks(Status::NOT_SUPPORTED, name, code, rule);
        // Each type has a plain and a pedantic form, and older programs pass its `cudaDataType`.
        let (scalars, rounding) = match compute {
            2 | 64 | 65 => (F16, None),
            0 | 68 | 69 => (F32, None),
            1 | 70 | 71 => (F64, None),
            74 => (F32, Some(Format::F16)),
            75 => (F32, Some(Format::BF16)),
            77 => (F32, Some(Format::TF32)),
            _ => return Err(refuse("computeType", compute, "a CUBLAS_COMPUTE_16F, _32F or _64F")),
        };
        let suits =
            |&inputs: &Element| inputs == scalars || scalars == F32 && matches!(inputs, F16 | Bf16);
        let rule = "that of `computeType`, or a 16-bit float under CUBLAS_COMPUTE_32F";
        let inputs = Element::real(a).filter(suits).ok_or_else(|| refuse("Atype", a, rule))?;
        if b != a {
            return Err(refuse("Btype", b, &format!("{a} like `Atype`")));
        }
        let output = Element::real(c).filter(|output| [inputs, scalars].contains(output));
        let output =
            output.ok_or_else(|| refuse("Ctype", c, "that of `Atype` or of `computeType`"))?;
        Ok(Self { inputs, output, scalars, rounding })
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
    let by_mode = (blas.math_mode & !FULL_PRECISION_REDUCTION == TF32_MATH).then_some(Format::TF32);
    let rounding = types.rounding.or(by_mode).filter(|_| types.inputs == Element::F32);
    let (m, n, k) = (count("m", m)?, count("n", n)?, count("k", k)?);
    let a = operand(is_transpose("transa", op_a)?, a, types.inputs, [m, k], ("lda", lda))?;
    let b = operand(is_transpose("transb", op_b)?, b, types.inputs, [k, n], ("ldb", ldb))?;
    let c = matrix(c, types.output, [m, n], ("ldc", ldc))?;
    let (Batch::Strided(len, _) | Batch::Listed(len)) = batch;
    let len = count("batchCount", len)?;
    if m == 0 || n == 0 {
        return Ok(());
    }
    let alpha = blas.scalar("alpha", alpha, types.scalars)?;
    let beta = blas.scalar("beta", beta, types.scalars)?;
    let first = Product { alpha, a, b, beta, c, rounding };
    blas.queue(if len > 1 { "batched gemm" } else { "gemm" }, move |memory| {
        for index in 0..len as i64 {
            let mut addresses = [0; 3];
            for (which, array) in [&first.a.stored, &first.b.stored, &first.c].iter().enumerate() {
                addresses[which] = match batch {
                    Batch::Strided(_, strides) => array.offset(strides[which].wrapping_mul(index)),
                    Batch::Listed(_) => {
                        let pointers = Array::vector(array.address, Element::I64, 1);
                        pointers.at(pointers.offset(index)).load(memory)?[0] as u64
                    }
                };
            }
            first.at(addresses).run(memory)?;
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

calls! {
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
