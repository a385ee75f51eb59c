//! cuBLAS routines on one matrix or two: gemv, ger, geam and batched LU.

use std::ffi::c_int;

use super::{HANDLES, Status, is_transpose, matrix, operand, routines, vector};
use crate::abi::libraries::arguments::{count, require};
use crate::abi::libraries::queue;
use crate::abi::pointer::In;
use crate::libraries::blas::{self, Operand, Product};
use crate::libraries::{Array, Element, Scalar, factor, pieces};

routines! { cublasSgemv_v2: F32, cublasDgemv_v2: F64;
    for element in fn(
        handle: usize, operation: c_int, m: c_int, n: c_int, alpha: In<u8>, a: u64, lda: c_int,
        x: u64, incx: c_int, beta: In<u8>, y: u64, incy: c_int
    ) {
        let (blas, transposed) = (HANDLES.get(handle)?, is_transpose("trans", operation)?);
        if m == 0 || n == 0 {
            return Ok(());
        }
        let shape = [count("m", m)?, count("n", n)?];
        let a = Operand { stored: matrix(a, element, shape, ("lda", lda))?, transposed };
        require(incy != 0, "incy", incy, "above or below 0")?;
        let (x_len, y_len) = if transposed { (m, n) } else { (n, m) };
        let product = Product {
            alpha: blas.scalar("alpha", alpha, element)?,
            a,
            b: Operand::as_is(vector(x, element, x_len, incx)),
            beta: blas.scalar("beta", beta, element)?,
            c: vector(y, element, y_len, incy),
            rounding: None,
        };
        blas.queue("gemv", move |memory| product.run(memory))
    }
}

routines! { cublasSger_v2: F32, cublasDger_v2: F64;
    for element in fn(
        handle: usize, m: c_int, n: c_int, alpha: In<u8>, x: u64, incx: c_int, y: u64, incy: c_int,
        a: u64, lda: c_int
    ) {
        let blas = HANDLES.get(handle)?;
        let c = matrix(a, element, [count("m", m)?, count("n", n)?], ("lda", lda))?;
        require(incx != 0, "incx", incx, "above or below 0")?;
        require(incy != 0, "incy", incy, "above or below 0")?;
        if c.len() == 0 {
            return Ok(());
        }
        let product = Product {
            alpha: blas.scalar("alpha", alpha, element)?,
            a: Operand::as_is(vector(x, element, m, incx)),
            b: Operand { stored: vector(y, element, n, incy), transposed: true },
            beta: Scalar::Host(1.0),
            c,
            rounding: None,
        };
        blas.queue("ger", move |memory| product.run(memory))
    }
}

routines! { cublasSgeam: F32, cublasDgeam: F64;
    for element in fn(
        handle: usize, op_a: c_int, op_b: c_int, m: c_int, n: c_int, alpha: In<u8>, a: u64,
        lda: c_int, beta: In<u8>, b: u64, ldb: c_int, c: u64, ldc: c_int
    ) {
        let blas = HANDLES.get(handle)?;
        let shape = [count("m", m)?, count("n", n)?];
        let sum = matrix(c, element, shape, ("ldc", ldc))?;
        let a = operand(is_transpose("transa", op_a)?, a, element, shape, ("lda", lda))?;
        let b = operand(is_transpose("transb", op_b)?, b, element, shape, ("ldb", ldb))?;
        // The sum may replace a term only element for element.
        for (letter, term, op, ld) in [('a', &a, op_a, lda), ('b', &b, op_b, ldb)] {
            if term.stored.address == c {
                let why = "since C is the same matrix";
                require(op == 0, format!("trans{letter}"), op, format!("CUBLAS_OP_N (0), {why}"))?;
                require(ld == ldc, format!("ld{letter}"), ld, format!("{ldc} like `ldc`, {why}"))?;
            }
        }
        let terms = [
            (blas.scalar("alpha", alpha, element)?, a),
            (blas.scalar("beta", beta, element)?, b),
        ];
        blas.queue("geam", move |memory| blas::add(memory, &terms, &sum))
    }
}

routines! { cublasSgetrfBatched: F32, cublasDgetrfBatched: F64;
    for element in fn(
        handle: usize, n: c_int, matrices: u64, lda: c_int, pivots: u64, infos: u64, batch: c_int
    ) {
        let stream = HANDLES.get(handle)?.stream;
        if n == 0 {
            return Ok(());
        }
        let (n, batch) = (count("n", n)?, count("batchSize", batch)?);
        let layout = matrix(0, element, [n, n], ("lda", lda))?;
        let (list, pivoting) = (Array::vector(matrices, Element::I64, batch), pivots != 0);
        let pivots = Array::matrix(pivots, Element::I32, [n, list.len()], n as i64);
        let infos = Array::vector(infos, Element::I32, list.len());
        queue(stream, "cuBLAS getrfBatched", layout.loaded_bytes(), move |memory| {
            for index in pieces(list.len(), 1) {
                let index = [index];
                let matrix = layout.at(list.part(&index).load(memory)?[0] as u64);
                let mut values = matrix.load(memory)?;
                let (swaps, info) = factor::lu(&mut values, n, pivoting);
                matrix.store(memory, &values)?;
                if pivoting {
                    pivots.part(&index).store(memory, &swaps)?;
                }
                infos.part(&index).store(memory, &[info as f64])?;
            }
            Ok(())
        })
    }
}
