//! Arrays in NumPy's format.

use std::path::Path;

use anyhow::Result;
use ndarray::ArrayView2;
use npy_writer::NumpyWriter;

use crate::file::save;
use crate::image::rows;

/// Writes rows of `width` values as `f64`s. NumPy loads them as an array indexed `[y, x]`.
pub fn save_npy<T: Copy + Into<f64>>(path: &Path, width: usize, field: &[T]) -> Result<()> {
    save(path, |mut file| {
        let array = ArrayView2::from_shape((rows(width, field.len())?, width), field)?;
        Ok(array.mapv(T::into).write_npy(&mut file)?)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_come_first_in_the_shape() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("field.npy");
        let field = [1.0, 2.0, 3.0, 4.0, 5.0, 6.5];
        save_npy(&path, 3, &field.map(|value| value as f32))?;
        let bytes = std::fs::read(path)?;
        assert!(String::from_utf8_lossy(&bytes).replace(' ', "").contains("'shape':(2,3"));
        assert!(bytes.ends_with(field.map(f64::to_le_bytes).as_flattened()));
        Ok(())
    }
}
