//! A block makes a tile of C with so many `rows` and `columns`. It loads each element that it needs
//! from A and B once, and an element has `element_bytes`. Take k to be so large that storing C does not
//! count, and suppose that no cache helps.
//!
//! Return the most GFLOP/s that such a kernel can reach, on a device that can move `gb_per_s` and do
//! `gflop_per_s`.

pub fn tile_roof(
    rows: f64,
    columns: f64,
    element_bytes: f64,
    gb_per_s: f64,
    gflop_per_s: f64,
) -> f64 {
    // TODO: find the arithmetic intensity, and then the height of the roof above it.
    todo!()
}
