//! Compressed sparse rows on the host: the format, two examples, and the reference product.

use common::Real;

/// A matrix of which only the nonzero entries are stored, row by row.
///
/// Its fields are private so that no index can be out of range, which cuSPARSE would not notice.
pub struct Csr<T> {
    width: usize,
    row_starts: Vec<usize>,
    columns: Vec<usize>,
    values: Vec<T>,
}

impl<T: Real> Csr<T> {
    /// Keeps the nonzero values of `entry(row, column)`.
    pub fn from_fn([height, width]: [usize; 2], entry: impl Fn(usize, usize) -> f64) -> Self {
        let (mut row_starts, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
        for row in 0..height {
            for column in (0..width).filter(|&column| entry(row, column) != 0.0) {
                columns.push(column);
                values.push(T::of(entry(row, column)));
            }
            row_starts.push(values.len());
        }
        Self { width, row_starts, columns, values }
    }

    /// The matrix that moves each element of a vector up one place, and the first to the end.
    pub fn cyclic_shift(n: usize) -> Self {
        Self::from_fn([n, n], |row, column| f64::from(column == (row + 1) % n))
    }

    /// A matrix that is not square, with rows of unequal lengths, of which row 2 is empty.
    pub fn ragged() -> Self {
        Self::from_fn([6, 9], |row, column| {
            ((row + 1) * (column + row / 2) % 3 * (column + 1)) as f64
        })
    }

    pub fn shape(&self) -> [usize; 2] {
        [self.row_starts.len() - 1, self.width]
    }

    /// Where each row starts among the entries, and where the last one ends.
    pub fn row_starts(&self) -> &[usize] {
        &self.row_starts
    }

    /// The column of each entry.
    pub fn columns(&self) -> &[usize] {
        &self.columns
    }

    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// The product of this matrix and `x`.
    pub fn times(&self, x: &[T]) -> Vec<T> {
        let term = |entry: usize| self.values[entry] * x[self.columns[entry]];
        self.row_starts.windows(2).map(|row| (row[0]..row[1]).map(term).sum()).collect()
    }

    /// The product of its transpose and `x`.
    pub fn transpose_times(&self, x: &[T]) -> Vec<T> {
        let mut y = vec![T::zero(); self.width];
        for (row, &factor) in self.row_starts.windows(2).zip(x) {
            (row[0]..row[1])
                .for_each(|entry| y[self.columns[entry]] += self.values[entry] * factor);
        }
        y
    }
}
