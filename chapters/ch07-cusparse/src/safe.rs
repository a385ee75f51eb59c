//! The second layer over cuSPARSE: a matrix that owns all it needs, and has a safe product.

use std::any::type_name;
use std::ptr;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use common::Real;
use cudarc::cusparse::sys::cusparseIndexBase_t::{
    CUSPARSE_INDEX_BASE_ONE, CUSPARSE_INDEX_BASE_ZERO,
};
use cudarc::cusparse::sys::cusparseSpMVAlg_t::CUSPARSE_SPMV_ALG_DEFAULT as ANY;
use cudarc::cusparse::sys::{self, cudaDataType, cusparseIndexType_t, cusparseOperation_t};
use cudarc::driver::{CudaSlice, CudaStream, DevicePtr, DevicePtrMut, DeviceRepr};

use crate::csr::Csr;
use crate::raw::{Handle, SparseDescriptor, VectorDescriptor, check, pointer};

/// A type of value, which knows cuSPARSE's name for it.
pub trait Value: Real {
    const TYPE: cudaDataType;
}

impl Value for f32 {
    const TYPE: cudaDataType = cudaDataType::CUDA_R_32F;
}

impl Value for f64 {
    const TYPE: cudaDataType = cudaDataType::CUDA_R_64F;
}

/// A type of index, which knows cuSPARSE's name for it.
pub trait Index: DeviceRepr + TryFrom<usize> {
    const TYPE: cusparseIndexType_t;
}

impl Index for i32 {
    const TYPE: cusparseIndexType_t = cusparseIndexType_t::CUSPARSE_INDEX_32I;
}

impl Index for i64 {
    const TYPE: cusparseIndexType_t = cusparseIndexType_t::CUSPARSE_INDEX_64I;
}

/// The number of the first row, column and entry: 0 in C and Rust, 1 in Fortran.
#[derive(Clone, Copy, Debug)]
pub enum Base {
    Zero = 0,
    One = 1,
}

/// Whether a product uses the matrix or its transpose.
#[derive(Clone, Copy)]
pub enum Op {
    AsIs,
    Transposed,
}

/// A CSR matrix on the device.
pub struct SparseMatrix<T, I> {
    // Fields drop from the top down, so each goes before what it points to.
    descriptor: SparseDescriptor,
    handle: Handle,
    _arrays: (CudaSlice<I>, CudaSlice<I>, CudaSlice<T>),
    /// Kept from one product to the next, and grown when one needs more.
    workspace: CudaSlice<u8>,
    stream: Arc<CudaStream>,
    shape: [usize; 2],
}

impl<T: Value, I: Index> SparseMatrix<T, I> {
    /// Copies `csr` to the device, with its indices counted from `base`.
    pub fn new(stream: &Arc<CudaStream>, csr: &Csr<T>, base: Base) -> Result<Self> {
        let upload = |indices: &[usize]| -> Result<CudaSlice<I>> {
            let narrowed = indices.iter().map(|&index| I::try_from(index + base as usize).ok());
            let narrowed: Option<Vec<I>> = narrowed.collect();
            let too_large = || format!("the matrix is too large for {} indices", type_name::<I>());
            Ok(stream.clone_htod(&narrowed.with_context(too_large)?)?)
        };
        let (starts, columns) = (upload(csr.row_starts())?, upload(csr.columns())?);
        let values = stream.clone_htod(csr.values())?;

        let arrays = [
            starts.device_ptr(stream).0,
            columns.device_ptr(stream).0,
            values.device_ptr(stream).0,
        ];
        let base = match base {
            Base::Zero => CUSPARSE_INDEX_BASE_ZERO,
            Base::One => CUSPARSE_INDEX_BASE_ONE,
        };
        let shape = csr.shape();
        Ok(Self {
            descriptor: SparseDescriptor::csr(shape, values.len(), arrays, I::TYPE, base, T::TYPE)?,
            handle: Handle::new(stream)?,
            _arrays: (starts, columns, values),
            workspace: stream.alloc_zeros(1)?,
            stream: stream.clone(),
            shape,
        })
    }

    /// Queues `y = alpha op(self) x + beta y`.
    pub fn multiply(
        &mut self,
        op: Op,
        alpha: T,
        x: &impl DevicePtr<T>,
        beta: T,
        y: &mut impl DevicePtrMut<T>,
    ) -> Result<()> {
        let [rows, columns] = self.shape;
        let (op, lens) = match op {
            Op::AsIs => (cusparseOperation_t::CUSPARSE_OPERATION_NON_TRANSPOSE, [columns, rows]),
            Op::Transposed => (cusparseOperation_t::CUSPARSE_OPERATION_TRANSPOSE, [rows, columns]),
        };
        let given = [x.len(), y.len()];
        ensure!(given == lens, "this product needs vectors of {lens:?} elements, not {given:?}");

        // The guards let other streams wait for this product before they touch the vectors.
        let (x, _x_in_use) = x.device_ptr(&self.stream);
        let (y, _y_in_use) = y.device_ptr_mut(&self.stream);
        let x = VectorDescriptor::new(lens[0], x, T::TYPE)?;
        let y = VectorDescriptor::new(lens[1], y, T::TYPE)?;
        let (handle, a, x, y) = (self.handle.raw(), self.descriptor.raw(), x.raw(), y.raw());
        let [alpha, beta] = [&alpha, &beta].map(|factor| ptr::from_ref(factor).cast());

        let mut bytes = 0;
        // SAFETY: the descriptors are alive, and the factors are `T`s.
        check("cusparseSpMV_bufferSize", unsafe {
            sys::cusparseSpMV_bufferSize(handle, op, alpha, a, x, beta, y, T::TYPE, ANY, &mut bytes)
        })?;
        if bytes > self.workspace.len() {
            self.workspace = self.stream.alloc_zeros(bytes)?;
        }
        let workspace = pointer(self.workspace.device_ptr_mut(&self.stream).0);
        // SAFETY: the matrix came from a `Csr`, and the vectors and the workspace are long enough.
        check("cusparseSpMV", unsafe {
            sys::cusparseSpMV(handle, op, alpha, a, x, beta, y, T::TYPE, ANY, workspace)
        })
    }
}
