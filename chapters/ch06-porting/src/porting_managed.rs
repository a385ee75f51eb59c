//! The smallest port: managed arrays, a kernel for each loop, and one wait.
//!
//! `cargo run -p ch06-porting -- porting-managed`

use anyhow::Result;
use common::Lab;
use cudarc::driver::UnifiedSlice;

use crate::loops::{self, device};

pub fn managed_zeros(lab: &Lab, n: usize) -> Result<UnifiedSlice<f32>> {
    // SAFETY: the next line writes every element.
    let mut array = unsafe { lab.context().alloc_unified(n, true) }?;
    array.as_mut_slice()?.fill(0.0);
    Ok(array)
}

pub fn run(lab: &mut Lab) -> Result<()> {
    let n = loops::length(lab)?;
    let (mut a, mut b) = (managed_zeros(lab, n)?, managed_zeros(lab, n)?);

    device::count_from_2(lab, &mut a)?;
    device::add_1(lab, &a, &mut b)?;
    lab.stream().synchronize()?;

    loops::check(lab, "managed", a.as_slice()?, b.as_slice()?)
}
