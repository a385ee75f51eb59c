//! For each value of p, the block loads a column of A's tile and a row of B's, and does a multiply-add
//! for each element of its own. Of all tiles with the same area, a square loads the least.

pub fn tile_roof(
    rows: f64,
    columns: f64,
    element_bytes: f64,
    gb_per_s: f64,
    gflop_per_s: f64,
) -> f64 {
    let intensity = 2.0 * rows * columns / ((rows + columns) * element_bytes);
    (intensity * gb_per_s).min(gflop_per_s)
}
