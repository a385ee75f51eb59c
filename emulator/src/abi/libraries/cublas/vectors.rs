//! cuBLAS level 1: routines on vectors.

use std::ffi::c_int;
use std::sync::{Arc, OnceLock};

use super::{Blas, HANDLES, Result, Status, routines, vector};
use crate::abi::libraries::require;
use crate::abi::pointer::{In, Out};
use crate::libraries::blas::{self, Operand};
use crate::libraries::{Array, Element, Scalar};
use crate::runtime::runtime;

impl Blas {
    /// Reduces `vectors` to one number. To return it to the host, the call waits for the stream.
    fn reduce(
        self,
        routine: &str,
        vectors: Vec<Array>,
        result: Out<u8>,
        reduction: fn(&[Vec<f64>]) -> f64,
    ) -> Result {
        require(!result.is_null())?;
        let element = vectors[0].element;
        let on_device = Array::vector(result.address(), element, 1);
        let on_host = Arc::new(OnceLock::new());
        let sender = on_host.clone();
        self.queue(routine, move |reach| {
            let values = vectors.iter().map(|vector| vector.load(reach));
            let value = reduction(&values.collect::<std::result::Result<Vec<_>, _>>()?);
            if self.scalars_on_device {
                return on_device.store(reach, &[value]);
            }
            _ = sender.set(value);
            Ok(())
        })?;
        if !self.scalars_on_device {
            runtime()?.synchronize_stream(self.stream)?;
            let mut bytes = Vec::new();
            element.encode(&[*on_host.get().ok_or(Status::EXECUTION_FAILED)?], &mut bytes);
            result.set_slice(&bytes)?;
        }
        Ok(())
    }

    /// `y = alpha x + beta y`.
    fn update(self, routine: &str, alpha: Scalar, x: Array, beta: f64, y: Array) -> Result {
        let terms = [(alpha, x), (Scalar::Host(beta), y.clone())]
            .map(|(factor, stored)| (factor, Operand { stored, transposed: false }));
        self.queue(routine, move |reach| blas::add(reach, &terms, &y))
    }
}

/// To the routines that take a single vector, one that does not run forwards is empty.
fn forwards(address: u64, element: Element, len: c_int, increment: c_int) -> Array {
    vector(address, element, if increment > 0 { len } else { 0 }, increment)
}

routines! { cublasSasum_v2: F32, cublasDasum_v2: F64;
    for element in fn(handle: usize, n: c_int, x: u64, incx: c_int, result: Out<u8>) {
        let asum = |x: &[Vec<f64>]| x[0].iter().fold(0.0, |sum, x| sum + x.abs());
        HANDLES.get(handle)?.reduce("asum", vec![forwards(x, element, n, incx)], result, asum)
    }
}

routines! { cublasSnrm2_v2: F32, cublasDnrm2_v2: F64;
    for element in fn(handle: usize, n: c_int, x: u64, incx: c_int, result: Out<u8>) {
        let x = vec![forwards(x, element, n, incx)];
        HANDLES.get(handle)?.reduce("nrm2", x, result, |x| blas::norm(&x[0]))
    }
}

routines! { cublasSdot_v2: F32, cublasDdot_v2: F64;
    for element in fn(
        handle: usize, n: c_int, x: u64, incx: c_int, y: u64, incy: c_int, result: Out<u8>
    ) {
        let pair = vec![vector(x, element, n, incx), vector(y, element, n, incy)];
        HANDLES.get(handle)?.reduce("dot", pair, result, |pair| blas::dot(&pair[0], &pair[1]))
    }
}

routines! { cublasSaxpy_v2: F32, cublasDaxpy_v2: F64;
    for element in fn(
        handle: usize, n: c_int, alpha: In<u8>, x: u64, incx: c_int, y: u64, incy: c_int
    ) {
        let blas = HANDLES.get(handle)?;
        let (x, y) = (vector(x, element, n, incx), vector(y, element, n, incy));
        blas.update("axpy", blas.scalar(alpha, element)?, x, 1.0, y)
    }
}

routines! { cublasSscal_v2: F32, cublasDscal_v2: F64;
    for element in fn(handle: usize, n: c_int, alpha: In<u8>, x: u64, incx: c_int) {
        let (blas, x) = (HANDLES.get(handle)?, forwards(x, element, n, incx));
        blas.update("scal", blas.scalar(alpha, element)?, x.clone(), 0.0, x)
    }
}

routines! { cublasScopy_v2: F32, cublasDcopy_v2: F64;
    for element in fn(handle: usize, n: c_int, x: u64, incx: c_int, y: u64, incy: c_int) {
        let (x, y) = (vector(x, element, n, incx), vector(y, element, n, incy));
        HANDLES.get(handle)?.queue("copy", move |reach| {
            let values = x.load(reach)?;
            y.store(reach, &values)
        })
    }
}
