//! cuSOLVER's dense 64-bit interface, for Cholesky factors and solves.

use std::ffi::c_int;

use engine::Fault;

use super::arguments::{count, f32_or_f64, give, leading_dimension, require};
use super::{Handles, Result, calls, queue, start, statuses, version, work_bytes};
use crate::abi::pointer::Out;
use crate::libraries::factor::Triangle;
use crate::libraries::{Array, Element};
use crate::runtime::{CheckedMemory, Error};

statuses! {
    "CUSOLVER_STATUS_", named by [];
    NOT_INITIALIZED = 1, INVALID_VALUE = 3, ALLOC_FAILED = 2, EXECUTION_FAILED = 6,
    INTERNAL_ERROR = 7, NOT_SUPPORTED = 9,
}

const NEWEST_VERSION: c_int = 12;

/// The stream of each handle.
static HANDLES: Handles<usize> = Handles::new("handle", Error::NotInitialized);
static PARAMETERS: Handles<()> = Handles::new("params", Error::NotInitialized);

/// The device workspace that a factorisation asks for. It asks for none on the host.
fn workspace_size(n: usize) -> usize {
    work_bytes(n.saturating_mul(n))
}

/// Reads a `cublasFillMode_t`.
fn is_upper(fill: c_int) -> Result<bool> {
    require(matches!(fill, 0 | 1), "uplo", fill, "CUBLAS_FILL_MODE_LOWER (0) or _UPPER (1)")?;
    Ok(fill == 1)
}

/// The type of A, which the argument `other` must repeat.
fn element(a_type: c_int, other: &str, other_type: c_int) -> Result<Element> {
    let element = f32_or_f64(Status::NOT_SUPPORTED, "dataTypeA", a_type)?;
    require(other_type == a_type, other, other_type, format_args!("{a_type} like `dataTypeA`"))?;
    Ok(element)
}

/// Where a call says which of its arguments is bad.
struct Info {
    stream: usize,
    address: u64,
}

impl Info {
    /// If the argument of this `number` is refused, leaves minus that number there, as LAPACK does.
    fn argument<T>(&self, number: i32, checked: Result<T>) -> Result<T> {
        let address = self.address;
        if checked.is_err() {
            queue(self.stream, "cuSOLVER refusal", 0, move |memory| {
                set_info_if_given(memory, address, -number)
            })?;
        }
        checked
    }
}

fn set_info_if_given(
    memory: &mut CheckedMemory,
    info: u64,
    value: i32,
) -> std::result::Result<(), Fault> {
    if info == 0 { Ok(()) } else { memory.write(info, &value.to_le_bytes()) }
}

calls! {
    fn cusolverDnCreate(handle: Out<usize>) {
        start("cuSOLVER")?;
        give("handle", handle, HANDLES.add(0))
    }

    fn cusolverGetVersion(version: Out<c_int>) {
        give("version", version, 1000 * version::major("cusolver", NEWEST_VERSION))
    }

    fn cusolverGetProperty(property: c_int, value: Out<c_int>) {
        version::give_part(version::major("cusolver", NEWEST_VERSION), property, value)
    }

    fn cusolverDnDestroy(handle: usize) {
        HANDLES.remove(handle)
    }

    fn cusolverDnSetStream(handle: usize, stream: usize) {
        HANDLES.with(handle, |ours| *ours = stream)
    }

    fn cusolverDnCreateParams(parameters: Out<usize>) {
        give("params", parameters, PARAMETERS.add(()))
    }

    fn cusolverDnSetAdvOptions(parameters: usize, _function: c_int, _algorithm: c_int) {
        PARAMETERS.get(parameters)
    }

    fn cusolverDnDestroyParams(parameters: usize) {
        PARAMETERS.remove_unless_null(parameters)
    }

    fn cusolverDnXpotrf_bufferSize(
        handle: usize, _parameters: usize, fill: c_int, n: i64, a_type: c_int, _a: u64, lda: i64,
        compute: c_int, device_size: Out<usize>, host_size: Out<usize>
    ) {
        HANDLES.get(handle)?;
        element(a_type, "computeType", compute)?;
        is_upper(fill)?;
        let n = count("n", n)?;
        leading_dimension("lda", lda, n)?;
        give("workspaceInBytesOnDevice", device_size, workspace_size(n))?;
        give("workspaceInBytesOnHost", host_size, 0)
    }

    fn cusolverDnXpotrf(
        handle: usize, _parameters: usize, fill: c_int, n: i64, a_type: c_int, a: u64, lda: i64,
        compute: c_int, workspace: u64, size: usize, _host: u64, _host_size: usize,
        info: u64
    ) {
        let stream = HANDLES.get(handle)?;
        let numbered = Info { stream, address: info };
        let upper = numbered.argument(1, is_upper(fill))?;
        let n = numbered.argument(2, count("n", n))?;
        let lda = numbered.argument(4, leading_dimension("lda", lda, n))?;
        let element = element(a_type, "computeType", compute)?;
        let a = Triangle { matrix: Array::matrix(a, element, [n, n], lda), upper };
        let needed = workspace_size(n);
        let rule = format_args!("at least the {needed} that cusolverDnXpotrf_bufferSize gives");
        require(size >= needed, "workspaceInBytesOnDevice", size, rule)?;
        queue(stream, "cuSOLVER potrf", a.host_bytes(), move |memory| {
            memory.write(workspace, &vec![0xff; needed])?;
            let failed_minor = a.cholesky(memory)? as i32;
            memory.write(info, &failed_minor.to_le_bytes())
        })
    }

    fn cusolverDnXpotrs(
        handle: usize, _parameters: usize, fill: c_int, n: i64, sides: i64,
        a_type: c_int, a: u64, lda: i64, b_type: c_int, b: u64, ldb: i64, info: u64
    ) {
        let stream = HANDLES.get(handle)?;
        let numbered = Info { stream, address: info };
        let upper = numbered.argument(1, is_upper(fill))?;
        let n = numbered.argument(2, count("n", n))?;
        let sides = numbered.argument(3, count("nrhs", sides))?;
        let lda = numbered.argument(5, leading_dimension("lda", lda, n))?;
        let ldb = numbered.argument(7, leading_dimension("ldb", ldb, n))?;
        let element = element(a_type, "dataTypeB", b_type)?;
        let factor = Triangle { matrix: Array::matrix(a, element, [n, n], lda), upper };
        let b = Array::matrix(b, element, [n, sides], ldb);
        let host_bytes = factor.host_bytes().saturating_add(b.loaded_bytes());
        queue(stream, "cuSOLVER potrs", host_bytes, move |memory| {
            factor.solve(memory, &b)?;
            set_info_if_given(memory, info, 0)
        })
    }
}
