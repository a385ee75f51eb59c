//! cuBLAS routines on one matrix or two: gemv, geam and batched LU.

use std::ffi::c_int;

use super::{HANDLES, Status, is_transpose, matrix, operand, routines, vector};
use crate::abi::libraries::{count, require};
use crate::abi::pointer::In;
use crate::libraries::blas::{self, Operand, Product};
use crate::libraries::{Array, Element, factor};

routines! { cublasSgemv_v2: F32, cublasDgemv_v2: F64;
    for element in fn(
        handle: usize, operation: c_int, m: c_int, n: c_int, alpha: In<u8>, a: u64, lda: c_int,
        x: u64, incx: c_int, beta: In<u8>, y: u64, incy: c_int
    ) {
        let (blas, transposed) = (HANDLES.get(handle)?, is_transpose(operation)?);
        let a = Operand { stored: matrix(a, element, [m, n], lda)?, transposed };
        require(incy != 0)?;
        if m == 0 || n == 0 {
            return Ok(());
        }
        let (x_len, y_len) = if transposed { (m, n) } else { (n, m) };
        let product = Product {
            alpha: blas.scalar(alpha, element)?,
            a,
            b: Operand { stored: vector(x, element, x_len, incx), transposed: false },
            beta: blas.scalar(beta, element)?,
            c: vector(y, element, y_len, incy),
            tf32: false,
        };
        blas.queue("gemv", move |reach| product.run(reach))
    }
}

routines! { cublasSgeam: F32, cublasDgeam: F64;
    for element in fn(
        handle: usize, op_a: c_int, op_b: c_int, m: c_int, n: c_int, alpha: In<u8>, a: u64,
        lda: c_int, beta: In<u8>, b: u64, ldb: c_int, c: u64, ldc: c_int
    ) {
        let blas = HANDLES.get(handle)?;
        let sum = matrix(c, element, [m, n], ldc)?;
        let terms = [
            (blas.scalar(alpha, element)?, operand(op_a, a, element, [m, n], lda)?),
            (blas.scalar(beta, element)?, operand(op_b, b, element, [m, n], ldb)?),
        ];
        for (_, term) in &terms {
            // The sum may replace a term only element for element.
            require(term.stored.address != c || (term.stored == sum && !term.transposed))?;
        }
        blas.queue("geam", move |reach| blas::add(reach, &terms, &sum))
    }
}

routines! { cublasSgetrfBatched: F32, cublasDgetrfBatched: F64;
    for element in fn(
        handle: usize, n: c_int, matrices: u64, lda: c_int, pivots: u64, infos: u64, batch: c_int
    ) {
        let (blas, layout) = (HANDLES.get(handle)?, matrix(0, element, [n, n], lda)?);
        let (n, batch) = (count(n)?, count(batch)?);
        blas.queue("getrfBatched", move |reach| {
            let (mut all_pivots, mut all_infos) = (Vec::new(), Vec::new());
            for address in Array::vector(matrices, Element::I64, batch).load(reach)? {
                let matrix = layout.at(address as u64);
                let mut values = matrix.load(reach)?;
                let (swaps, info) = factor::lu(&mut values, n, pivots != 0);
                matrix.store(reach, &values)?;
                all_pivots.extend(swaps);
                all_infos.push(info as f64);
            }
            for (address, values) in [(pivots, all_pivots), (infos, all_infos)] {
                if address != 0 {
                    Array::vector(address, Element::I32, values.len()).store(reach, &values)?;
                }
            }
            Ok(())
        })
    }
}
