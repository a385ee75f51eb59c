//! Once the entries are sorted, a row starts after all entries of earlier rows. That also gives an
//! empty row the same start as the next, and makes the last of the rows + 1 starts the number of
//! entries.

pub fn to_csr(rows: u32, mut entries: Vec<(u32, u32, f32)>) -> (Vec<u32>, Vec<u32>, Vec<f32>) {
    entries.sort_by_key(|&(row, column, _)| (row, column));
    let start = |row| entries.partition_point(|entry| entry.0 < row) as u32;
    let starts = (0..=rows).map(start).collect();
    let (columns, values) = entries.iter().map(|&(_, column, value)| (column, value)).unzip();
    (starts, columns, values)
}
