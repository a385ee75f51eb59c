//! cuBLAS level 1: routines on vectors.

use std::cmp::Ordering;
use std::ffi::c_int;
use std::sync::{Arc, OnceLock};

use super::{Blas, HANDLES, Status, routines, vector};
use crate::abi::libraries::Result;
use crate::abi::libraries::arguments::not_null;
use crate::abi::pointer::{In, Out};
use crate::libraries::blas::{self, Operand, Reduction};
use crate::libraries::{Array, Element, Scalar};
use crate::runtime::{Error, runtime};

impl Blas {
    /// To return the number to the host, the call waits for the stream.
    fn reduce(self, routine: &str, what: Reduction, element: Element, result: Out<u8>) -> Result {
        not_null("result", result.address())?;
        let on_device = Array::vector(result.address(), element, 1);
        let on_host = Arc::new(OnceLock::new());
        let sender = on_host.clone();
        self.queue(routine, move |memory| {
            let value = what.run(memory)?;
            if self.scalars_on_device {
                return on_device.store(memory, &[value]);
            }
            _ = sender.set(value);
            Ok(())
        })?;
        if !self.scalars_on_device {
            runtime()?.synchronize_stream(self.stream)?;
            let mut bytes = Vec::new();
            element.encode(&[*on_host.get().ok_or(Error::LaunchFailed)?], &mut bytes);
            result.set_slice(&bytes)?;
        }
        Ok(())
    }
}

/// To the routines that take a single vector, one that does not run forwards is empty.
fn forwards(address: u64, element: Element, len: c_int, increment: c_int) -> Array {
    vector(address, element, if increment > 0 { len } else { 0 }, increment)
}

routines! { cublasSasum_v2: F32, cublasDasum_v2: F64;
    for element in fn(handle: usize, n: c_int, x: u64, incx: c_int, result: Out<u8>) {
        let sum = Reduction::SumOfMagnitudes(forwards(x, element, n, incx));
        HANDLES.get(handle)?.reduce("asum", sum, element, result)
    }
}

routines! { cublasSnrm2_v2: F32, cublasDnrm2_v2: F64;
    for element in fn(handle: usize, n: c_int, x: u64, incx: c_int, result: Out<u8>) {
        let norm = Reduction::Norm(forwards(x, element, n, incx));
        HANDLES.get(handle)?.reduce("nrm2", norm, element, result)
    }
}

routines! { cublasIsamax_v2: F32, cublasIdamax_v2: F64;
    for element in fn(handle: usize, n: c_int, x: u64, incx: c_int, result: Out<u8>) {
        let place = Reduction::Extreme(forwards(x, element, n, incx), Ordering::Greater);
        HANDLES.get(handle)?.reduce("amax", place, Element::I32, result)
    }
}

routines! { cublasIsamin_v2: F32, cublasIdamin_v2: F64;
    for element in fn(handle: usize, n: c_int, x: u64, incx: c_int, result: Out<u8>) {
        let place = Reduction::Extreme(forwards(x, element, n, incx), Ordering::Less);
        HANDLES.get(handle)?.reduce("amin", place, Element::I32, result)
    }
}

routines! { cublasSdot_v2: F32, cublasDdot_v2: F64;
    for element in fn(
        handle: usize, n: c_int, x: u64, incx: c_int, y: u64, incy: c_int, result: Out<u8>
    ) {
        let dot = Reduction::Dot(vector(x, element, n, incx), vector(y, element, n, incy));
        HANDLES.get(handle)?.reduce("dot", dot, element, result)
    }
}

routines! { cublasSaxpy_v2: F32, cublasDaxpy_v2: F64;
    for element in fn(
        handle: usize, n: c_int, alpha: In<u8>, x: u64, incx: c_int, y: u64, incy: c_int
    ) {
        let blas = HANDLES.get(handle)?;
        if n <= 0 {
            return Ok(());
        }
        let (x, y) = (vector(x, element, n, incx), vector(y, element, n, incy));
        let terms = [(blas.scalar("alpha", alpha, element)?, x), (Scalar::Host(1.0), y.clone())];
        let terms = terms.map(|(factor, vector)| (factor, Operand::as_is(vector)));
        blas.queue("axpy", move |memory| blas::add(memory, &terms, &y))
    }
}

routines! { cublasSscal_v2: F32, cublasDscal_v2: F64;
    for element in fn(handle: usize, n: c_int, alpha: In<u8>, x: u64, incx: c_int) {
        let (blas, x) = (HANDLES.get(handle)?, forwards(x, element, n, incx));
        if x.len() == 0 {
            return Ok(());
        }
        let alpha = blas.scalar("alpha", alpha, element)?;
        blas.queue("scal", move |memory| {
            // Here even a factor of zero reads the vector, so a NaN stays.
            let alpha = alpha.get(memory)?;
            blas::map(memory, &x, &x, |x| alpha * x)
        })
    }
}

routines! { cublasScopy_v2: F32, cublasDcopy_v2: F64;
    for element in fn(handle: usize, n: c_int, x: u64, incx: c_int, y: u64, incy: c_int) {
        let (x, y) = (vector(x, element, n, incx), vector(y, element, n, incy));
        HANDLES.get(handle)?.queue("copy", move |memory| blas::map(memory, &x, &y, |x| x))
    }
}

routines! { cublasSswap_v2: F32, cublasDswap_v2: F64;
    for element in fn(handle: usize, n: c_int, x: u64, incx: c_int, y: u64, incy: c_int) {
        let (x, y) = (vector(x, element, n, incx), vector(y, element, n, incy));
        HANDLES.get(handle)?.queue("swap", move |memory| blas::mix(memory, &x, &y, &|x, y| (y, x)))
    }
}

routines! { cublasSrot_v2: F32, cublasDrot_v2: F64;
    for element in fn(
        handle: usize, n: c_int, x: u64, incx: c_int, y: u64, incy: c_int, c: In<u8>, s: In<u8>
    ) {
        let blas = HANDLES.get(handle)?;
        if n <= 0 {
            return Ok(());
        }
        let (x, y) = (vector(x, element, n, incx), vector(y, element, n, incy));
        let (c, s) = (blas.scalar("c", c, element)?, blas.scalar("s", s, element)?);
        blas.queue("rot", move |memory| {
            let (c, s) = (c.get(memory)?, s.get(memory)?);
            blas::mix(memory, &x, &y, &|x, y| (c * x + s * y, c * y - s * x))
        })
    }
}
