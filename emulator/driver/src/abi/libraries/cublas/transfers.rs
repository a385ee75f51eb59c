//! cuBLAS's copies of vectors and matrices between the host and the device.

use std::ffi::c_int;

use super::Status;
use crate::abi::libraries::arguments::{at_least, count, leading_dimension};
use crate::abi::libraries::{Refusal, Result, calls, start};
use crate::runtime::{Extent, Layout, Mode, Side, runtime};

#[derive(Clone, Copy)]
enum Direction {
    ToDevice,
    ToHost,
}

/// Copies `columns` runs of `rows` elements. Each end is an address, and the elements from the
/// start of one run to that of the next.
fn copy(
    direction: Direction,
    [rows, columns, element_bytes]: [usize; 3],
    [from, to]: [(u64, usize); 2],
    mode: Mode,
) -> Result {
    start("cuBLAS")?;
    let width = rows * element_bytes;
    let extent = match from.1 == rows && to.1 == rows || columns == 1 {
        true => Extent::line(width.saturating_mul(columns)),
        false => Extent { width, height: columns, depth: 1 },
    };
    let layout = |step: usize| {
        let pitch = extent.width.max(step * element_bytes);
        Layout { corner: [0; 3], pitch, height: extent.height }
    };
    // SAFETY: the caller promises that memory which it hands to a copy is valid for the copy.
    let host = |address| unsafe { Side::anywhere(address) };
    let (source, target) = match direction {
        Direction::ToDevice => (host(from.0), Side::device(to.0)),
        Direction::ToHost => (Side::device(from.0), host(to.0)),
    };
    let (source, target) = (source.within(layout(from.1)), target.within(layout(to.1)));
    let copied = runtime()?.copy(target, source, extent, mode);
    copied.map_err(|error| Refusal::from(error).with(Status::MAPPING_ERROR))
}

fn copy_vector(
    direction: Direction,
    [n, element_bytes]: [c_int; 2],
    [(x, incx), (y, incy)]: [(u64, c_int); 2],
    mode: Mode,
) -> Result {
    let shape = [1, count("n", n)?, at_least(1, "elemSize", element_bytes)?];
    copy(direction, shape, [(x, at_least(1, "incx", incx)?), (y, at_least(1, "incy", incy)?)], mode)
}

fn copy_matrix(
    direction: Direction,
    [rows, columns, element_bytes]: [c_int; 3],
    [(a, lda), (b, ldb)]: [(u64, c_int); 2],
    mode: Mode,
) -> Result {
    let (rows, columns) = (count("rows", rows)?, count("cols", columns)?);
    let shape = [rows, columns, at_least(1, "elemSize", element_bytes)?];
    let least = if columns > 1 { rows } else { 1 };
    let step = |name, ld: c_int| leading_dimension(name, ld.into(), least).map(|ld| ld as usize);
    copy(direction, shape, [(a, step("lda", lda)?), (b, step("ldb", ldb)?)], mode)
}

/// Exports the four copies in one direction.
macro_rules! copies {
    ($way:ident: $vector:ident $vector_async:ident $matrix:ident $matrix_async:ident) => {
        calls! {
            fn $vector(n: c_int, size: c_int, x: u64, incx: c_int, y: u64, incy: c_int) {
                copy_vector(Direction::$way, [n, size], [(x, incx), (y, incy)], Mode::Blocking)
            }

            fn $vector_async(
                n: c_int, size: c_int, x: u64, incx: c_int, y: u64, incy: c_int, stream: usize
            ) {
                copy_vector(Direction::$way, [n, size], [(x, incx), (y, incy)], Mode::In(stream))
            }

            fn $matrix(m: c_int, n: c_int, size: c_int, a: u64, lda: c_int, b: u64, ldb: c_int) {
                copy_matrix(Direction::$way, [m, n, size], [(a, lda), (b, ldb)], Mode::Blocking)
            }

            fn $matrix_async(
                m: c_int, n: c_int, size: c_int, a: u64, lda: c_int, b: u64, ldb: c_int,
                stream: usize
            ) {
                copy_matrix(Direction::$way, [m, n, size], [(a, lda), (b, ldb)], Mode::In(stream))
            }
        }
    };
}

copies!(ToDevice: cublasSetVector cublasSetVectorAsync cublasSetMatrix cublasSetMatrixAsync);
copies!(ToHost: cublasGetVector cublasGetVectorAsync cublasGetMatrix cublasGetMatrixAsync);
