//! When each thread loops, the grid need not match the data. Any grid gives the same answer.
//!
//! `cargo run -p ch01-increment -- grid-stride`

use anyhow::Result;
use common::{Lab, cover, shape};
use kernels::ch01::INCREMENT;

use crate::multidim::{BLOCK, RAGGED};
use crate::trial::{self, B};

pub fn run(lab: &mut Lab) -> Result<()> {
    let (width, height) = trial::extent(lab)?;
    let stream = lab.stream();
    let kernel = lab.kernel(INCREMENT, "increment_grid_stride")?;

    // The usual choice is as many blocks as the device holds at once. Here they go along y.
    let resident_blocks = kernel.resident_grid(BLOCK, 0)?.grid_dim.0 as usize;
    let grids = [
        ("one block", shape(1, BLOCK)),
        ("a partial grid", shape((3, 2), BLOCK)),
        ("an oversized grid", cover((width + 100, height + 100), BLOCK)),
        ("a full device", shape((1, resident_blocks), BLOCK)),
    ];

    for (name, config) in grids {
        println!("{name}: {:?}", config.grid_dim);
        for (nx, ny) in [(width, height), RAGGED] {
            trial::check(lab, format!("{name} on {nx} x {ny}"), nx * ny, |a_dev| {
                // SAFETY: `a_dev` has `nx * ny` elements, and the loops stop there.
                unsafe { kernel.on(&stream).arg(a_dev).arg(&nx).arg(&ny).arg(&B).launch(config) }
            })?;
        }
    }
    Ok(())
}
