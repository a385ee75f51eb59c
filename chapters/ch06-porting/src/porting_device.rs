//! The port with device arrays, in which every transfer is in plain sight.
//!
//! `cargo run -p ch06-porting -- porting-device`

use anyhow::Result;
use common::Lab;

use crate::loops::{self, device};

pub fn run(lab: &mut Lab) -> Result<()> {
    let (stream, n) = (lab.stream(), loops::length(lab)?);
    let (mut a_dev, mut b_dev) = (stream.alloc_zeros(n)?, stream.alloc_zeros(n)?);

    device::count_from_2(lab, &mut a_dev)?;
    device::add_1(lab, &a_dev, &mut b_dev)?;
    let (a, b) = (stream.clone_dtoh(&a_dev)?, stream.clone_dtoh(&b_dev)?);

    loops::check(lab, "device", &a, &b)
}
