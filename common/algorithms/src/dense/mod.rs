//! Dense matrices for the lessons on libraries. As in Fortran and BLAS, they are column-major.

mod large_product;

use std::fmt::{self, Display};
use std::ops::Index;
use std::sync::Arc;

use anyhow::{Result, ensure};
use common::Real;
use cudarc::driver::{CudaSlice, CudaStream, CudaViewMut};
pub use large_product::LargeProduct;

/// A shape and exactly as many elements, one column after another.
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix<Storage> {
    shape: [usize; 2],
    elements: Storage,
}

/// A matrix in host memory. It is indexed by `[row, column]`.
pub type HostMatrix<T> = Matrix<Vec<T>>;
/// A matrix in device memory.
pub type DeviceMatrix<T> = Matrix<CudaSlice<T>>;

impl<Storage> Matrix<Storage> {
    /// The numbers of rows and of columns.
    pub fn shape(&self) -> [usize; 2] {
        self.shape
    }

    /// The elements, one column after another.
    pub fn elements(&self) -> &Storage {
        &self.elements
    }

    /// The sizes `[m, n, k]` of the product of an m × k and a k × n matrix, if it fits `c`.
    pub fn product_shape(a: &Self, b: &Self, c: &Self) -> Result<[usize; 3]> {
        let ([m, k], [rows_of_b, n]) = (a.shape, b.shape);
        let fits = rows_of_b == k && c.shape == [m, n];
        ensure!(fits, "a {:?} times a {:?} matrix is not {:?}", a.shape, b.shape, c.shape);
        Ok([m, n, k])
    }
}

impl<T: Real> HostMatrix<T> {
    /// The matrix that has `element(row, column)` at each place.
    pub fn from_fn(shape: [usize; 2], mut element: impl FnMut(usize, usize) -> T) -> Self {
        let [rows, columns] = shape;
        Self { shape, elements: (0..rows * columns).map(|i| element(i % rows, i / rows)).collect() }
    }

    /// A matrix written as one reads it, row by row.
    pub fn from_rows<const M: usize, const N: usize>(rows: [[T; N]; M]) -> Self {
        Self::from_fn([M, N], |row, column| rows[row][column])
    }

    /// One element of `self` times `other`, summed in `f64`.
    pub fn product_at(&self, other: &Self, [row, column]: [usize; 2]) -> f64 {
        (0..self.shape[1]).map(|k| self[[row, k]].into() * other[[k, column]].into()).sum()
    }

    /// A copy on the device of `stream`.
    pub fn to_device(&self, stream: &Arc<CudaStream>) -> Result<DeviceMatrix<T>> {
        Ok(Matrix { shape: self.shape, elements: stream.clone_htod(&self.elements)? })
    }
}

impl<T: Real> DeviceMatrix<T> {
    /// A matrix of zeros on the device of `stream`.
    pub fn zeros(stream: &Arc<CudaStream>, shape: [usize; 2]) -> Result<Self> {
        Ok(Self { shape, elements: stream.alloc_zeros(shape[0] * shape[1])? })
    }

    /// The elements, to write to. A view cannot change their number.
    pub fn elements_mut(&mut self) -> CudaViewMut<'_, T> {
        self.elements.as_view_mut()
    }

    /// A copy on the host.
    pub fn to_host(&self) -> Result<HostMatrix<T>> {
        let elements = self.elements.stream().clone_dtoh(&self.elements)?;
        Ok(Matrix { shape: self.shape, elements })
    }
}

impl<T> Index<[usize; 2]> for HostMatrix<T> {
    type Output = T;

    fn index(&self, [row, column]: [usize; 2]) -> &T {
        assert!(row < self.shape[0], "the matrix has no row {row}");
        &self.elements[row + column * self.shape[0]]
    }
}

impl<T: Real> Display for HostMatrix<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [rows, columns] = self.shape;
        let line =
            |row| (0..columns).map(|column| format!("{:9.4}", self[[row, column]])).collect();
        f.write_str(&(0..rows).map(line).collect::<Vec<String>>().join("\n"))
    }
}
