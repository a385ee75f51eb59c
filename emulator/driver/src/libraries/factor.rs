//! LU and Cholesky factorisations, with LAPACK's conventions.

use engine::Fault;

use super::Array;
use super::blas::dot;
use crate::runtime::CheckedMemory;

/// Overwrites the packed `n` by `n` matrix `a` with L and U.
///
/// Returns the row, counted from 1, that each row was swapped with, and LAPACK's `info`: the
/// number of the first zero on U's diagonal, or 0.
pub fn lu(a: &mut [f64], n: usize, pivoting: bool) -> (Vec<f64>, usize) {
    let (mut pivots, mut info) = (Vec::new(), 0);
    for j in 0..n {
        let size = |row: usize| a[row + j * n].abs();
        let larger = |best, row| if pivoting && size(row) > size(best) { row } else { best };
        let pivot = (j..n).fold(j, larger);
        pivots.push((pivot + 1) as f64);
        a.chunks_exact_mut(n).for_each(|column| column.swap(j, pivot));

        let (column, later) = a[j * n..].split_at_mut(n);
        let diagonal = column[j];
        if diagonal == 0.0 {
            info = if info == 0 { j + 1 } else { info };
            continue;
        }
        column[j + 1..].iter_mut().for_each(|value| *value /= diagonal);
        for other in later.chunks_exact_mut(n) {
            (j + 1..n).for_each(|row| other[row] -= column[row] * other[j]);
        }
    }
    (pivots, info)
}

/// The upper or lower half of a square matrix. The other half is never touched.
pub struct Triangle {
    pub matrix: Array,
    pub upper: bool,
}

impl Triangle {
    /// The host memory that it takes while it is factored, or used in a solve.
    pub fn host_bytes(&self) -> usize {
        self.matrix.loaded_bytes() / 2
    }

    /// Overwrites it with its Cholesky factor.
    ///
    /// Returns the order of the first leading minor that is not positive definite, or 0. As in
    /// cuSOLVER, the work goes on past that row, and leaves NaNs.
    pub fn cholesky(&self, memory: &mut CheckedMemory) -> Result<usize, Fault> {
        let mut factor: Vec<Vec<f64>> = Vec::new();
        for line in self.lines() {
            let mut row = line.load(memory)?;
            let i = factor.len();
            substitute(&factor, &mut row[..i]);
            let square = row[i] - dot(&row[..i], &row[..i]);
            row[i] = if square > 0.0 { square.sqrt() } else { f64::NAN };
            line.store(memory, &row)?;
            factor.push(row);
        }
        Ok(factor.iter().position(|row| row[row.len() - 1].is_nan()).map_or(0, |i| i + 1))
    }

    /// Given that it holds the Cholesky factor of A, overwrites `b` with the solution of A x = b.
    pub fn solve(&self, memory: &mut CheckedMemory, b: &Array) -> Result<(), Fault> {
        let factor = self.lines().map(|line| line.load(memory)).collect::<Result<Vec<_>, _>>()?;
        let mut solutions = b.load(memory)?;
        for x in solutions.chunks_exact_mut(factor.len().max(1)) {
            substitute(&factor, x);
            for (i, row) in factor.iter().enumerate().rev() {
                x[i] /= row[i];
                (0..i).for_each(|j| x[j] -= row[j] * x[i]);
            }
        }
        b.store(memory, &solutions)
    }

    /// The rows of the lower half, or the columns of the upper, each up to the diagonal.
    fn lines(&self) -> impl Iterator<Item = Array> {
        let [down, across] = [self.matrix.axes[0], self.matrix.axes[1]];
        let (mut along, between) = if self.upper { (down, across) } else { (across, down) };
        (0..between.len).map(move |i| {
            along.len = i + 1;
            let address = self.matrix.offset(between.step.wrapping_mul(i as i64));
            Array { address, element: self.matrix.element, axes: vec![along] }
        })
    }
}

/// Overwrites `x` with the solution of L y = x, given the rows of a lower triangle L.
fn substitute(rows: &[Vec<f64>], x: &mut [f64]) {
    for (i, row) in rows.iter().enumerate() {
        x[i] = (x[i] - dot(&row[..i], &x[..i])) / row[i];
    }
}
