//! cuBLAS: handles, and what its routines share.

mod matrices;
mod products;
mod transfers;
mod vectors;

use std::ffi::c_int;

use engine::Fault;

use super::arguments::{aligned, give, host_scalar, leading_dimension, not_null, require};
use super::{Handles, Result, calls, queue, start, statuses, version};
use crate::abi::pointer::{In, Out};
use crate::libraries::blas::{HOST_BYTES, Operand};
use crate::libraries::{Array, Element, Scalar};
use crate::runtime::{CheckedMemory, Error, runtime};

statuses! {
    "CUBLAS_STATUS_", named by [cublasGetStatusName, cublasGetStatusString];
    NOT_INITIALIZED = 1, INVALID_VALUE = 7, ALLOC_FAILED = 3, EXECUTION_FAILED = 13,
    ARCH_MISMATCH = 8, MAPPING_ERROR = 11, INTERNAL_ERROR = 14, NOT_SUPPORTED = 15,
    LICENSE_ERROR = 16,
}

const NEWEST_VERSION: c_int = 13;
/// The flag that may be added to any `cublasMath_t`.
const FULL_PRECISION_REDUCTION: c_int = 16;
const TF32_MATH: c_int = 3;

static HANDLES: Handles<Blas> = Handles::new("handle", Error::NotInitialized);

#[derive(Clone, Copy, Default)]
struct Blas {
    stream: usize,
    /// The pointer mode: whether factors and results lie in device memory.
    scalars_on_device: bool,
    math_mode: c_int,
    /// Whether routines may use atomics, which none here does.
    atomics_mode: c_int,
}

impl Blas {
    fn scalar(self, name: &str, pointer: In<u8>, element: Element) -> Result<Scalar> {
        not_null(name, pointer.address())?;
        Ok(if self.scalars_on_device {
            Scalar::Device(pointer.address(), element)
        } else {
            Scalar::Host(host_scalar(name, pointer, element)?)
        })
    }

    fn queue(
        self,
        routine: &str,
        work: impl Fn(&mut CheckedMemory) -> std::result::Result<(), Fault> + Send + Sync + 'static,
    ) -> Result {
        queue(self.stream, &format!("cuBLAS {routine}"), HOST_BYTES, work)
    }
}

/// A column-major matrix, with the name and the value of its leading dimension.
fn matrix(
    address: u64,
    element: Element,
    shape: [usize; 2],
    (name, ld): (&str, c_int),
) -> Result<Array> {
    Ok(Array::matrix(address, element, shape, leading_dimension(name, ld.into(), shape[0])?))
}

/// A matrix that has this shape once it is transposed, if it is.
fn operand(
    transposed: bool,
    address: u64,
    element: Element,
    [rows, columns]: [usize; 2],
    ld: (&str, c_int),
) -> Result<Operand> {
    let shape = if transposed { [columns, rows] } else { [rows, columns] };
    Ok(Operand { stored: matrix(address, element, shape, ld)?, transposed })
}

/// Reads a `cublasOperation_t`. For real numbers the conjugate transpose is the transpose.
fn is_transpose(name: &str, operation: c_int) -> Result<bool> {
    let rule = "CUBLAS_OP_N (0), CUBLAS_OP_T (1) or CUBLAS_OP_C (2)";
    require((0..=2).contains(&operation), name, operation, rule)?;
    Ok(operation != 0)
}

/// A column of every `increment`th element. A negative increment walks it from its far end.
fn vector(address: u64, element: Element, len: c_int, increment: c_int) -> Array {
    let mut vector = Array::matrix(address, element, [len.max(0) as usize, 1], 0);
    vector.axes[0].step = increment.into();
    vector.at(vector.offset(i64::from(increment.min(0)) * (1 - i64::from(len))))
}

/// Exports one body under several names, each with its own element type.
macro_rules! routines {
    ($($name:ident: $type:ident),+; for $element:ident in fn $parameters:tt $body:block) => {
        crate::abi::libraries::calls! {
            $(fn $name $parameters {
                let $element = Element::$type;
                $body
            })+
        }
    };
}
use routines;

#[unsafe(no_mangle)]
extern "C" fn cublasGetCudartVersion() -> usize {
    // cuBLAS is numbered like its toolkit.
    1000 * version::major("cublas", NEWEST_VERSION) as usize
}

calls! {
    fn cublasCreate_v2(handle: Out<usize>) {
        start("cuBLAS")?;
        give("handle", handle, HANDLES.add(Blas::default()))
    }

    fn cublasDestroy_v2(handle: usize) {
        HANDLES.remove(handle)?;
        // It waits for the whole device, and leaves a fault there for the next call to report.
        _ = runtime()?.synchronize_context(0);
        Ok(())
    }

    fn cublasSetStream_v2(handle: usize, stream: usize) {
        HANDLES.with(handle, |blas| blas.stream = stream)
    }

    fn cublasGetStream_v2(handle: usize, stream: Out<usize>) {
        give("streamId", stream, HANDLES.get(handle)?.stream)
    }

    fn cublasSetPointerMode_v2(handle: usize, mode: c_int) {
        require(matches!(mode, 0 | 1), "mode", mode, "CUBLAS_POINTER_MODE_HOST (0) or _DEVICE (1)")?;
        HANDLES.with(handle, |blas| blas.scalars_on_device = mode == 1)
    }

    fn cublasGetPointerMode_v2(handle: usize, mode: Out<c_int>) {
        give("mode", mode, HANDLES.get(handle)?.scalars_on_device.into())
    }

    fn cublasSetMathMode(handle: usize, mode: c_int) {
        let is_known = (0..=TF32_MATH).contains(&(mode & !FULL_PRECISION_REDUCTION));
        require(is_known, "mode", mode, "0 to 3, with or without the flag 16")?;
        HANDLES.with(handle, |blas| blas.math_mode = mode)
    }

    fn cublasGetMathMode(handle: usize, mode: Out<c_int>) {
        give("mode", mode, HANDLES.get(handle)?.math_mode)
    }

    fn cublasSetAtomicsMode(handle: usize, mode: c_int) {
        require(matches!(mode, 0 | 1), "mode", mode, "CUBLAS_ATOMICS_NOT_ALLOWED (0) or _ALLOWED (1)")?;
        HANDLES.with(handle, |blas| blas.atomics_mode = mode)
    }

    fn cublasGetAtomicsMode(handle: usize, mode: Out<c_int>) {
        give("mode", mode, HANDLES.get(handle)?.atomics_mode)
    }

    fn cublasSetWorkspace_v2(handle: usize, workspace: u64, _size: usize) {
        HANDLES.get(handle)?;
        aligned("workspace", workspace, 256)
    }

    fn cublasGetVersion_v2(_handle: usize, version: Out<c_int>) {
        let major = version::major("cublas", NEWEST_VERSION);
        give("version", version, 10_000 * major)
    }

    fn cublasGetProperty(property: c_int, value: Out<c_int>) {
        version::give_part(version::major("cublas", NEWEST_VERSION), property, value)
    }
}
