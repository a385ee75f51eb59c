//! The two-dimensional increment with no copies: first on cudarc's `UnifiedSlice`, and then on a
//! wrapper that hides the synchronisation too.
//!
//! `cargo run -p ch01-managed -- managed`

use std::iter::repeat_n;

use anyhow::Result;
use common::{Lab, cover};
use cudarc::driver::UnifiedSlice;
use kernels::ch01::INCREMENT;

use crate::array::{self, BLOCK, RAGGED};
use crate::managed_vec::ManagedVec;

/// Queues the kernel of the last lesson. To it, managed memory is a pointer like any other.
fn add_3(lab: &Lab, a: &mut UnifiedSlice<i32>, nx: usize) -> Result<()> {
    let (stream, ny) = (lab.stream(), a.len() / nx);
    let kernel = lab.kernel(INCREMENT, "increment_multidim")?;
    // SAFETY: `a` holds `ny` whole rows.
    unsafe { kernel.on(&stream).arg(a).arg(&nx).arg(&ny).arg(&3).launch(cover((nx, ny), BLOCK)) }
}

pub fn run(lab: &mut Lab) -> Result<()> {
    let (nx, ny) = array::extent(lab)?;
    let context = lab.context();

    // SAFETY: the next line writes every element. `true` lets any stream use the memory.
    let mut a = unsafe { context.alloc_unified::<i32>(nx * ny, true) }?;
    a.as_mut_slice()?.fill(1);
    add_3(lab, &mut a, nx)?;
    // No copy stands between the kernel and the host any more, so something else has to wait.
    context.synchronize()?;
    println!("UnifiedSlice: a[0] = {}", a.as_slice()?[0]);
    lab.check_all("UnifiedSlice", a.as_slice()?, repeat_n(4, nx * ny));

    let mut a = ManagedVec::from_fn(&context, nx * ny, |_| 1)?;
    a.lend(|a| add_3(lab, a, nx))?;
    println!("ManagedVec:   a[0] = {}", a[0]);
    lab.check_all("ManagedVec", &a, repeat_n(4, nx * ny));

    let mut ramp = ManagedVec::from_fn(&context, RAGGED.0 * RAGGED.1, |i| i as i32)?;
    ramp.lend(|ramp| add_3(lab, ramp, RAGGED.0))?;
    lab.check_all("ramp", &ramp, (3..).take(ramp.len()));
    Ok(())
}
