//! Sparse matrices in compressed sparse row form.

use engine::Fault;

use super::Array;
use crate::host::tell;
use crate::runtime::CheckedMemory;

#[derive(Clone)]
pub struct Csr {
    pub shape: [usize; 2],
    /// Where each row starts among the entries, and where the last one ends.
    pub row_starts: Array,
    pub columns: Array,
    pub values: Array,
    /// The number of the first entry and of the first column: 0 or 1.
    pub base: usize,
}

impl Csr {
    /// The host memory that a product takes.
    pub fn host_bytes(&self) -> usize {
        let [rows, columns] = self.shape;
        let loaded = [rows, columns, self.row_starts.len(), self.columns.len(), self.values.len()];
        loaded.into_iter().fold(0, usize::saturating_add).saturating_mul(size_of::<f64>())
    }

    /// `y = alpha A x + beta y`, where A is this matrix or its transpose.
    pub fn multiply(
        &self,
        memory: &mut CheckedMemory,
        transposed: bool,
        (alpha, x): (f64, &Array),
        (beta, y): (f64, &Array),
    ) -> Result<(), Fault> {
        let mut sums = y.load_scaled(memory, beta)?;
        if alpha == 0.0 {
            return y.store(memory, &sums);
        }
        let (values, x) = (self.values.load(memory)?, x.load(memory)?);
        let starts = self.indices(memory, &self.row_starts, "row offset", values.len() + 1)?;
        let columns = self.indices(memory, &self.columns, "column index", self.shape[1])?;
        for (row, bounds) in starts.windows(2).enumerate() {
            for entry in bounds[0]..bounds[1] {
                let column = columns[entry];
                let (to, from) = if transposed { (column, row) } else { (row, column) };
                sums[to] += alpha * values[entry] * x[from];
            }
        }
        y.store(memory, &sums)
    }

    /// Loads indices, which must be among the first `count`, and counts them from 0.
    fn indices(
        &self,
        memory: &mut CheckedMemory,
        array: &Array,
        what: &str,
        count: usize,
    ) -> Result<Vec<usize>, Fault> {
        let (indices, valid) = (array.load(memory)?, self.base as f64..(self.base + count) as f64);
        if let Some(stray) = indices.iter().find(|index| !valid.contains(index)) {
            let (start, end) = (valid.start, valid.end);
            tell(&format!(
                "emulator: a sparse matrix has the {what} {stray}, outside {start}..{end}"
            ));
            return Err(Fault::IllegalAddress);
        }
        Ok(indices.into_iter().map(|index| index as usize - self.base).collect())
    }
}
