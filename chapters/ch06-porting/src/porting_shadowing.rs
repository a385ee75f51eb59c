//! Rebinds `a` and `b` to device arrays for one scope, so that the code inside keeps its names.
//!
//! `cargo run -p ch06-porting -- porting-shadowing`

use anyhow::Result;
use common::Lab;

use crate::loops::{self, device};

pub fn run(lab: &mut Lab) -> Result<()> {
    let (stream, n) = (lab.stream(), loops::length(lab)?);
    let (mut a, mut b) = (vec![-1.0; n], vec![-1.0; n]);

    let (a_dev, b_dev) = {
        let (mut a, mut b) = (stream.clone_htod(&a)?, stream.clone_htod(&b)?);
        device::count_from_2(lab, &mut a)?;
        device::add_1(lab, &a, &mut b)?;
        (a, b)
    };

    // The names mean the host arrays again, and those know nothing of the kernels.
    stream.synchronize()?;
    println!("before the download: a[0] = {}, b[0] = {}", a[0], b[0]);
    lab.check_all("a before the download", &a, vec![-1.0; n]);
    lab.check_all("b before the download", &b, vec![-1.0; n]);

    stream.memcpy_dtoh(&a_dev, &mut a)?;
    stream.memcpy_dtoh(&b_dev, &mut b)?;
    loops::check(lab, "after it", &a, &b)
}
