//! The first layer over cuSPARSE's C interface: statuses become errors, and objects get owners.

use std::ffi::c_void;
use std::ptr;

use anyhow::{Result, anyhow};
use cudarc::cusparse::sys::{self, cusparseStatus_t};
use cudarc::driver::CudaStream;
use cudarc::driver::sys::CUdeviceptr;

pub fn check(call: &str, status: cusparseStatus_t) -> Result<()> {
    status.result().map_err(|_| anyhow!("{call} failed with {status:?}"))
}

/// A device address, as C wants it.
pub fn pointer(address: CUdeviceptr) -> *mut c_void {
    address as *mut c_void
}

/// The library's state, which includes the stream that its work goes on.
pub struct Handle(sys::cusparseHandle_t);
/// A description of a sparse matrix. It points to the matrix's arrays, and does not own them.
pub struct SparseDescriptor(sys::cusparseSpMatDescr_t);
/// A description of a dense vector.
pub struct VectorDescriptor(sys::cusparseDnVecDescr_t);

impl Handle {
    /// Work may be given to the handle only while `stream` lives.
    pub fn new(stream: &CudaStream) -> Result<Self> {
        stream.context().bind_to_thread()?;
        let mut raw = ptr::null_mut();
        // SAFETY: `raw` is a place for the new handle.
        check("cusparseCreate", unsafe { sys::cusparseCreate(&mut raw) })?;
        // From here on it has an owner, so an early return destroys it.
        let handle = Self(raw);
        // SAFETY: the handle and the stream are alive.
        let status = unsafe { sys::cusparseSetStream(raw, stream.cu_stream().cast()) };
        check("cusparseSetStream", status).map(|()| handle)
    }

    pub fn raw(&self) -> sys::cusparseHandle_t {
        self.0
    }
}

impl SparseDescriptor {
    /// `arrays` are the addresses of the row starts, the columns and the values.
    pub fn csr(
        [rows, columns]: [usize; 2],
        entries: usize,
        arrays: [CUdeviceptr; 3],
        index: sys::cusparseIndexType_t,
        base: sys::cusparseIndexBase_t,
        value: sys::cudaDataType,
    ) -> Result<Self> {
        let (m, n, entries) = (rows.try_into()?, columns.try_into()?, entries.try_into()?);
        let ([starts, columns, values], mut raw) = (arrays.map(pointer), ptr::null_mut());
        // SAFETY: this only notes the addresses. Nothing is read until a product runs.
        let status = unsafe {
            sys::cusparseCreateCsr(
                &mut raw, m, n, entries, starts, columns, values, index, index, base, value,
            )
        };
        check("cusparseCreateCsr", status).map(|()| Self(raw))
    }

    pub fn raw(&self) -> sys::cusparseSpMatDescr_t {
        self.0
    }
}

impl VectorDescriptor {
    pub fn new(len: usize, address: CUdeviceptr, value: sys::cudaDataType) -> Result<Self> {
        let (len, mut raw) = (len.try_into()?, ptr::null_mut());
        // SAFETY: this only notes the address.
        let status = unsafe { sys::cusparseCreateDnVec(&mut raw, len, pointer(address), value) };
        check("cusparseCreateDnVec", status).map(|()| Self(raw))
    }

    pub fn raw(&self) -> sys::cusparseDnVecDescr_t {
        self.0
    }
}

/// A destructor cannot return an error, and should not panic.
fn report(call: &str, status: cusparseStatus_t) {
    check(call, status).unwrap_or_else(|error| eprintln!("warning: {error}"));
}

impl Drop for Handle {
    fn drop(&mut self) {
        // SAFETY: this is the handle's only owner.
        report("cusparseDestroy", unsafe { sys::cusparseDestroy(self.0) });
    }
}

impl Drop for SparseDescriptor {
    fn drop(&mut self) {
        // SAFETY: this is the descriptor's only owner.
        report("cusparseDestroySpMat", unsafe { sys::cusparseDestroySpMat(self.0) });
    }
}

impl Drop for VectorDescriptor {
    fn drop(&mut self) {
        // SAFETY: this is the descriptor's only owner.
        report("cusparseDestroyDnVec", unsafe { sys::cusparseDestroyDnVec(self.0) });
    }
}
