//! A safe wrapper over cuSOLVER's Cholesky routines. Only a factor that succeeded can solve.

use std::error::Error;
use std::fmt::{self, Display};
use std::ptr;

use algorithms::dense::{DeviceMatrix, HostMatrix};
use anyhow::{Result, bail, ensure};
use cudarc::cusolver::DnHandle;
use cudarc::cusolver::sys::cublasFillMode_t::CUBLAS_FILL_MODE_UPPER as UPPER;
use cudarc::cusolver::sys::cudaDataType_t::CUDA_R_64F as F64;
use cudarc::cusolver::sys::{self, cusolverDnParams_t, cusolverStatus_t};
use cudarc::driver::{DevicePtr, DevicePtrMut};

/// No parameters: the default algorithm.
const DEFAULT: cusolverDnParams_t = ptr::null_mut();

/// The top left corner of this order, and so the whole matrix, has no Cholesky factor.
#[derive(Debug, PartialEq)]
pub struct NotPositiveDefinite {
    pub order: i32,
}

impl Display for NotPositiveDefinite {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the leading minor of order {} is not positive definite", self.order)
    }
}

impl Error for NotPositiveDefinite {}

/// The upper triangular U of A = UᵀU.
pub struct Cholesky<'a> {
    solver: &'a DnHandle,
    /// U on and above the diagonal. What lies below is no part of it.
    stored: DeviceMatrix<f64>,
}

impl<'a> Cholesky<'a> {
    /// Factors a symmetric matrix in its own memory, reading only its upper triangle.
    pub fn factor(solver: &'a DnHandle, mut stored: DeviceMatrix<f64>) -> Result<Self> {
        let [rows, columns] = stored.shape();
        ensure!(rows == columns, "a {rows} x {columns} matrix is not square");
        let (handle, stream, n) = (solver.cu(), solver.stream(), rows.try_into()?);
        {
            let mut elements = stored.elements_mut();
            let (a, _a_in_use) = elements.device_ptr_mut(stream);

            let (mut device_bytes, mut host_bytes) = (0, 0);
            let (on_device, on_host) = (&mut device_bytes, &mut host_bytes);
            // SAFETY: the handle is alive, and `a` is an n × n matrix of f64.
            let status = unsafe {
                sys::cusolverDnXpotrf_bufferSize(
                    handle, DEFAULT, UPPER, n, F64, a as _, n, F64, on_device, on_host,
                )
            };
            status.result()?;
            let mut workspace_dev = stream.alloc_zeros::<u8>(device_bytes.max(1))?;
            let mut workspace = vec![0u8; host_bytes];
            let on_device = workspace_dev.device_ptr_mut(stream).0 as _;
            let on_host = workspace.as_mut_ptr().cast();

            // SAFETY: both workspaces are as large as asked, and outlive the wait for `info`.
            with_info(solver, |info| unsafe {
                sys::cusolverDnXpotrf(
                    handle,
                    DEFAULT,
                    UPPER,
                    n,
                    F64,
                    a as _,
                    n,
                    F64,
                    on_device,
                    device_bytes,
                    on_host,
                    host_bytes,
                    info,
                )
            })?;
        }
        Ok(Self { solver, stored })
    }

    /// Replaces each column b of `sides` with the x for which A x = b.
    pub fn solve(&self, sides: &mut DeviceMatrix<f64>) -> Result<()> {
        let ([order, _], [rows, columns]) = (self.stored.shape(), sides.shape());
        ensure!(rows == order, "a system of order {order} cannot have a side of {rows} rows");
        let (handle, stream) = (self.solver.cu(), self.solver.stream());
        let (n, count, mut sides) = (rows.try_into()?, columns.try_into()?, sides.elements_mut());
        let (u, _u_in_use) = self.stored.elements().device_ptr(stream);
        let (b, _b_in_use) = sides.device_ptr_mut(stream);
        // SAFETY: `u` is n × n and `b` is n × count, both of f64.
        with_info(self.solver, |info| unsafe {
            sys::cusolverDnXpotrs(
                handle, DEFAULT, UPPER, n, count, F64, u as _, n, F64, b as _, n, info,
            )
        })
    }

    /// U, with zeros below the diagonal.
    pub fn to_host(&self) -> Result<HostMatrix<f64>> {
        let stored = self.stored.to_host()?;
        Ok(HostMatrix::from_fn(stored.shape(), |i, j| if i <= j { stored[[i, j]] } else { 0.0 }))
    }
}

/// Makes a call, and waits for it. Its status only says that the work was queued: how the
/// arithmetic went is left in a number on the device, whose address `call` is given.
fn with_info(solver: &DnHandle, call: impl FnOnce(*mut i32) -> cusolverStatus_t) -> Result<()> {
    let stream = solver.stream();
    let mut info_dev = stream.alloc_zeros::<i32>(1)?;
    call(info_dev.device_ptr_mut(stream).0 as *mut i32).result()?;
    match stream.clone_dtoh(&info_dev)?[0] {
        0 => Ok(()),
        order @ 1.. => Err(NotPositiveDefinite { order }.into()),
        info => bail!("cuSOLVER refused its argument number {}", -info),
    }
}
