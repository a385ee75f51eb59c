//! cuSPARSE's generic interface, for the product of a CSR matrix and a dense vector.

use std::ffi::c_int;

use super::arguments::{aligned, count, f32_or_f64, give, host_scalar, lacks, not_null, require};
use super::{Handles, Refusal, Result, calls, queue, start, statuses, version, work_bytes};
use crate::abi::pointer::{In, Out};
use crate::libraries::sparse::Csr;
use crate::libraries::{Array, Element};
use crate::runtime::Error;

statuses! {
    "CUSPARSE_STATUS_", named by [cusparseGetErrorName, cusparseGetErrorString];
    NOT_INITIALIZED = 1, INVALID_VALUE = 3, ALLOC_FAILED = 2, EXECUTION_FAILED = 6,
    ARCH_MISMATCH = 4, MAPPING_ERROR = 5, INTERNAL_ERROR = 7, MATRIX_TYPE_NOT_SUPPORTED = 8,
    ZERO_PIVOT = 9, NOT_SUPPORTED = 10, INSUFFICIENT_RESOURCES = 11,
}

const NEWEST_VERSION: c_int = 12;

/// The stream of each handle.
static HANDLES: Handles<usize> = Handles::new("handle", Error::InvalidValue);
static MATRICES: Handles<Csr> = Handles::new("spMatDescr", Error::InvalidValue);
static VECTORS: Handles<Array> = Handles::new("dnVecDescr", Error::InvalidValue);

fn value_type(name: &str, code: c_int) -> Result<Element> {
    f32_or_f64(Status::NOT_SUPPORTED, name, code)
}

/// The element that a `cusparseIndexType_t` names, which must be able to hold `largest`.
fn index_type(name: &str, code: c_int, largest: i64) -> Result<Element> {
    let rule = "CUSPARSE_INDEX_32I (2) or CUSPARSE_INDEX_64I (3)";
    match code {
        1 => Err(lacks(Status::NOT_SUPPORTED, name, code, rule)),
        2 if largest <= i32::MAX.into() => Ok(Element::I32),
        2 => {
            Err(Refusal::argument(name, code, format_args!("CUSPARSE_INDEX_64I (3) for {largest}")))
        }
        3 => Ok(Element::I64),
        _ => Err(Refusal::argument(name, code, rule)),
    }
}

fn aligned_vector(name: &str, address: u64, element: Element, len: usize) -> Result<Array> {
    aligned(name, address, element.size() as u64)?;
    Ok(Array::vector(address, element, len))
}

/// The checked operands of `y = alpha op(A) x + beta y`.
struct Operands {
    transposed: bool,
    factors: [f64; 2],
    matrix: Csr,
    x: Array,
    y: Array,
}

impl Operands {
    fn new(
        operation: c_int,
        [alpha, beta]: [In<u8>; 2],
        [matrix, x, y]: [usize; 3],
        compute: c_int,
        algorithm: c_int,
    ) -> Result<Self> {
        let rule = "CUSPARSE_OPERATION_NON_TRANSPOSE (0) or _TRANSPOSE (1) for real numbers";
        require(matches!(operation, 0 | 1), "opA", operation, rule)?;
        let rule = "CUSPARSE_SPMV_ALG_DEFAULT (0), _CSR_ALG1 (2) or _CSR_ALG2 (3)";
        require(matches!(algorithm, 0 | 2 | 3), "alg", algorithm, rule)?;
        let matrix = MATRICES.get_as("matA", matrix)?;
        let (x, y) = (VECTORS.get_as("vecX", x)?, VECTORS.get_as("vecY", y)?);

        let (transposed, [rows, columns]) = (operation != 0, matrix.shape);
        let [rows, columns] = if transposed { [columns, rows] } else { [rows, columns] };
        for (name, len, needed) in [("vecX", x.len(), columns), ("vecY", y.len(), rows)] {
            let rule = format_args!("{needed} long, since op(A) is {rows} by {columns}");
            require(len == needed, name, format_args!("{len} long"), rule)?;
        }
        let element = value_type("computeType", compute)?;
        for (name, values) in [("matA", &matrix.values), ("vecX", &x), ("vecY", &y)] {
            if values.element != element {
                let value = format_args!("of {:?}", values.element);
                let rule = format_args!("of {element:?} like `computeType`");
                return Err(lacks(Status::NOT_SUPPORTED, name, value, rule));
            }
        }
        let factors = [host_scalar("alpha", alpha, element)?, host_scalar("beta", beta, element)?];
        Ok(Self { transposed, factors, matrix, x, y })
    }
}

calls! {
    fn cusparseCreate(handle: Out<usize>) {
        start("cuSPARSE")?;
        give("handle", handle, HANDLES.add(0))
    }

    fn cusparseGetVersion(handle: usize, version: Out<c_int>) {
        HANDLES.get(handle)?;
        give("version", version, 1000 * version::major("cusparse", NEWEST_VERSION))
    }

    fn cusparseGetProperty(property: c_int, value: Out<c_int>) {
        version::give_part(version::major("cusparse", NEWEST_VERSION), property, value)
    }

    fn cusparseDestroy(handle: usize) {
        HANDLES.remove_unless_null(handle)
    }

    fn cusparseSetStream(handle: usize, stream: usize) {
        HANDLES.with(handle, |ours| *ours = stream)
    }

    fn cusparseCreateCsr(
        matrix: Out<usize>, rows: i64, columns: i64, entries: i64,
        row_starts: u64, column_indices: u64, values: u64,
        start_type: c_int, column_type: c_int, base: c_int, element: c_int
    ) {
        let index = index_type("csrRowOffsetsType", start_type, rows.max(columns).max(entries))?;
        if index_type("csrColIndType", column_type, 0)? != index {
            let rule = format_args!("{start_type} like `csrRowOffsetsType`");
            return Err(lacks(Status::NOT_SUPPORTED, "csrColIndType", column_type, rule));
        }
        let shape = [count("rows", rows)?, count("cols", columns)?];
        let (entries, most) = (count("nnz", entries)?, shape[0].saturating_mul(shape[1]));
        require(entries <= most, "nnz", entries, format_args!("at most {rows} x {columns}"))?;
        require(matches!(base, 0 | 1), "idxBase", base, "0 or 1")?;
        let element = value_type("valueType", element)?;
        give("spMatDescr", matrix, MATRICES.add(Csr {
            shape,
            row_starts: aligned_vector("csrRowOffsets", row_starts, index, shape[0] + 1)?,
            columns: aligned_vector("csrColInd", column_indices, index, entries)?,
            values: aligned_vector("csrValues", values, element, entries)?,
            base: base as usize,
        }))
    }

    fn cusparseDestroySpMat(matrix: usize) {
        MATRICES.remove_unless_null(matrix)
    }

    fn cusparseCreateDnVec(vector: Out<usize>, len: i64, values: u64, element: c_int) {
        let (element, len) = (value_type("valueType", element)?, count("size", len)?);
        give("dnVecDescr", vector, VECTORS.add(aligned_vector("values", values, element, len)?))
    }

    fn cusparseDnVecSetValues(vector: usize, values: u64) {
        VECTORS.with(vector, |vector| vector.address = values)
    }

    fn cusparseDestroyDnVec(vector: usize) {
        VECTORS.remove_unless_null(vector)
    }

    fn cusparseSpMV_bufferSize(
        handle: usize, operation: c_int, alpha: In<u8>, matrix: usize, x: usize, beta: In<u8>,
        y: usize, compute: c_int, algorithm: c_int, size: Out<usize>
    ) {
        HANDLES.get(handle)?;
        let operands = Operands::new(operation, [alpha, beta], [matrix, x, y], compute, algorithm)?;
        give("bufferSize", size, work_bytes(operands.matrix.values.len()))
    }

    fn cusparseSpMV(
        handle: usize, operation: c_int, alpha: In<u8>, matrix: usize, x: usize, beta: In<u8>,
        y: usize, compute: c_int, algorithm: c_int, buffer: u64
    ) {
        let stream = HANDLES.get(handle)?;
        let Operands { transposed, factors: [alpha, beta], matrix, x, y } =
            Operands::new(operation, [alpha, beta], [matrix, x, y], compute, algorithm)?;
        not_null("externalBuffer", buffer)?;
        queue(stream, "cuSPARSE SpMV", matrix.host_bytes(), move |memory| {
            memory.write(buffer, &vec![0xff; work_bytes(matrix.values.len())])?;
            matrix.multiply(memory, transposed, (alpha, &x), (beta, &y))
        })
    }
}
