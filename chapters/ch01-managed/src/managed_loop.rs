//! With managed memory, where a loop runs is a decision that can be left until run time.
//!
//! `cargo run -p ch01-managed -- managed-loop`

use std::iter::repeat_n;

use anyhow::Result;
use common::{Lab, shape};
use kernels::ch01::INCREMENT;

use crate::array::{self, BLOCK, RAGGED};
use crate::managed_vec::ManagedVec;

#[derive(Clone, Copy, Debug)]
enum Side {
    Host,
    Device,
}

fn add_3(lab: &Lab, side: Side, a: &mut ManagedVec<i32>, nx: usize) -> Result<()> {
    match side {
        Side::Host => a.iter_mut().for_each(|element| *element += 3),
        Side::Device => a.lend(|a| {
            let (stream, ny) = (lab.stream(), a.len() / nx);
            let kernel = lab.kernel(INCREMENT, "increment_grid_stride")?;
            let blocks = kernel.resident_grid(BLOCK, 0)?.grid_dim.0 as usize;
            let launch = kernel.on(&stream).arg(a).arg(&nx).arg(&ny).arg(&3);
            // SAFETY: `a` holds `ny` whole rows.
            unsafe { launch.launch(shape((1, blocks), BLOCK)) }
        })?,
    }
    Ok(())
}

pub fn run(lab: &mut Lab) -> Result<()> {
    let (nx, ny) = array::extent(lab)?;
    let context = lab.context();

    for sides in [[Side::Device, Side::Host], [Side::Host, Side::Device]] {
        let mut a = ManagedVec::from_fn(&context, nx * ny, |_| 1)?;
        for (side, expected) in sides.into_iter().zip([4, 7]) {
            add_3(lab, side, &mut a, nx)?;
            lab.check_all(format!("{side:?} of {sides:?}"), &a, repeat_n(expected, nx * ny));
        }
        println!("{:?}, then {:?}: 1 + 3 + 3 = {}", sides[0], sides[1], a[0]);

        let mut ramp = ManagedVec::from_fn(&context, RAGGED.0 * RAGGED.1, |i| i as i32)?;
        sides.into_iter().try_for_each(|side| add_3(lab, side, &mut ramp, RAGGED.0))?;
        lab.check_all(format!("ramp after {sides:?}"), &ramp, (6..).take(ramp.len()));
    }
    Ok(())
}
