//! cuSPARSE's generic interface, for the product of a CSR matrix and a dense vector.

use std::ffi::c_int;

use super::{Handles, count, f32_or_f64, host_scalar, lacks, require, start, statuses};
use crate::abi::exports;
use crate::abi::pointer::{In, Out};
use crate::libraries::sparse::Csr;
use crate::libraries::{Array, Element};
use crate::runtime::runtime;

statuses! {
    "CUSPARSE_STATUS_", named by [cusparseGetErrorName, cusparseGetErrorString];
    NOT_INITIALIZED = 1, INVALID_VALUE = 3, ALLOC_FAILED = 2, EXECUTION_FAILED = 6,
    INTERNAL_ERROR = 7, NOT_SUPPORTED = 10,
}

/// The buffer that a product asks for. It is overwritten, so that a bad one is found.
const BUFFER_SIZE: usize = 8;

/// The stream of each handle.
static HANDLES: Handles<usize> = Handles::new();
static MATRICES: Handles<Csr> = Handles::new();
static VECTORS: Handles<Array> = Handles::new();

fn value_type(code: c_int) -> Result<Element> {
    f32_or_f64("cuSPARSE", code).ok_or(Status::NOT_SUPPORTED)
}

fn index_type(code: c_int) -> Result<Element> {
    match code {
        2 => Ok(Element::I32),
        3 => Ok(Element::I64),
        _ => Err(Status::NOT_SUPPORTED),
    }
}

/// The checked operands of `y = alpha op(A) x + beta y`.
struct Operands {
    transposed: bool,
    matrix: Csr,
    x: Array,
    y: Array,
}

impl Operands {
    fn new(
        operation: c_int,
        [matrix, x, y]: [usize; 3],
        compute: c_int,
        algorithm: c_int,
    ) -> Result<Self> {
        require((0..=2).contains(&operation))?;
        let (matrix, x, y) = (MATRICES.get(matrix)?, VECTORS.get(x)?, VECTORS.get(y)?);
        let transposed = operation != 0;
        require(matrix.shape == if transposed { [x.len(), y.len()] } else { [y.len(), x.len()] })?;
        if [matrix.values.element, x.element, y.element] != [value_type(compute)?; 3] {
            return Err(lacks("a sparse product in mixed precision", Status::NOT_SUPPORTED));
        }
        // The default algorithm, and the two for CSR.
        if !matches!(algorithm, 0 | 2 | 3) {
            return Err(Status::NOT_SUPPORTED);
        }
        Ok(Self { transposed, matrix, x, y })
    }
}

exports! { failing with Status::INTERNAL_ERROR;
    fn cusparseCreate(handle: Out<usize>) {
        start("cuSPARSE")?;
        Ok(handle.set(HANDLES.add(0))?)
    }

    fn cusparseDestroy(handle: usize) {
        Ok(HANDLES.remove(handle)?)
    }

    fn cusparseSetStream(handle: usize, stream: usize) {
        Ok(HANDLES.with(handle, |ours| *ours = stream)?)
    }

    fn cusparseCreateCsr(
        matrix: Out<usize>, rows: i64, columns: i64, entries: i64,
        row_starts: u64, column_indices: u64, values: u64,
        start_type: c_int, column_type: c_int, base: c_int, element: c_int
    ) {
        let (shape, entries) = ([count(rows)?, count(columns)?], count(entries)?);
        require(matches!(base, 0 | 1) && entries <= shape[0].saturating_mul(shape[1]))?;
        Ok(matrix.set(MATRICES.add(Csr {
            shape,
            row_starts: Array::vector(row_starts, index_type(start_type)?, shape[0] + 1),
            columns: Array::vector(column_indices, index_type(column_type)?, entries),
            values: Array::vector(values, value_type(element)?, entries),
            base: base as usize,
        }))?)
    }

    fn cusparseDestroySpMat(matrix: usize) {
        Ok(MATRICES.remove(matrix)?)
    }

    fn cusparseCreateDnVec(vector: Out<usize>, len: i64, values: u64, element: c_int) {
        Ok(vector.set(VECTORS.add(Array::vector(values, value_type(element)?, count(len)?)))?)
    }

    fn cusparseDnVecSetValues(vector: usize, values: u64) {
        Ok(VECTORS.with(vector, |vector| vector.address = values)?)
    }

    fn cusparseDestroyDnVec(vector: usize) {
        Ok(VECTORS.remove(vector)?)
    }

    fn cusparseSpMV_bufferSize(
        handle: usize, operation: c_int, _alpha: In<u8>, matrix: usize, x: usize, _beta: In<u8>,
        y: usize, compute: c_int, algorithm: c_int, size: Out<usize>
    ) {
        HANDLES.get(handle)?;
        Operands::new(operation, [matrix, x, y], compute, algorithm)?;
        Ok(size.set(BUFFER_SIZE)?)
    }

    fn cusparseSpMV(
        handle: usize, operation: c_int, alpha: In<u8>, matrix: usize, x: usize, beta: In<u8>,
        y: usize, compute: c_int, algorithm: c_int, buffer: u64
    ) {
        let stream = HANDLES.get(handle)?;
        let Operands { transposed, matrix, x, y } =
            Operands::new(operation, [matrix, x, y], compute, algorithm)?;
        let (alpha, beta) = (host_scalar(alpha, y.element)?, host_scalar(beta, y.element)?);
        Ok(runtime()?.queue_call(stream, "cuSPARSE SpMV", move |reach| {
            reach.write(buffer, &[0xff; BUFFER_SIZE])?;
            matrix.multiply(reach, transposed, (alpha, &x), (beta, &y))
        })?)
    }
}
