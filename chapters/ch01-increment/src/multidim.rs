//! Blocks and grids have up to three dimensions, to match the data.
//!
//! `cargo run -p ch01-increment -- multidim`

use anyhow::Result;
use common::{Lab, cover};
use kernels::ch01::INCREMENT;

use crate::trial::{self, B};

/// A warp is 32 threads along x, so it works on 32 neighbouring elements of one row.
pub const BLOCK: (usize, usize) = (32, 8);

/// One more than a block each way, so that most threads are spare.
pub const RAGGED: (usize, usize) = (33, 9);

pub fn run(lab: &mut Lab) -> Result<()> {
    let stream = lab.stream();
    let kernel = lab.kernel(INCREMENT, "increment_multidim")?;

    for (nx, ny) in [trial::extent(lab)?, RAGGED] {
        // `cover` divides and rounds up along each axis, as `multiblock` did by hand.
        let config = cover((nx, ny), BLOCK);
        println!("{nx} x {ny}: grid {:?} of blocks {:?}", config.grid_dim, config.block_dim);
        trial::check(lab, format!("{nx} x {ny}"), nx * ny, |a_dev| {
            // SAFETY: `a_dev` has `nx * ny` elements, and the spare threads do nothing.
            unsafe { kernel.on(&stream).arg(a_dev).arg(&nx).arg(&ny).arg(&B).launch(config) }
        })?;
    }
    Ok(())
}
