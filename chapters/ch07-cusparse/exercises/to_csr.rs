//! Turn a list of (row, column, value), in no order, into the three arrays that cuSPARSE takes: the
//! rows' starts, the columns and the values.
//!
//! Row r has the entries from starts[r] up to starts[r + 1], by rising column. Indices count from
//! 0, no place is listed twice, and a row may be empty.

pub fn to_csr(rows: u32, mut entries: Vec<(u32, u32, f32)>) -> (Vec<u32>, Vec<u32>, Vec<f32>) {
    // TODO: return (starts, columns, values).
    todo!()
}
