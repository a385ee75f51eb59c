//! The loop that the rest of this lesson moves to the device.
//!
//! `cargo run -p ch01-increment -- increment-cpu`

use anyhow::Result;
use common::Lab;

const N: usize = 256;

/// The reference for every other increment.
pub fn increment(a: &mut [i32], b: i32) {
    for element in a {
        *element += b;
    }
}

pub fn run(lab: &mut Lab) -> Result<()> {
    let mut a = [1; N];
    increment(&mut a, 3);
    println!("a = {:?} ...", &a[..8]);
    lab.check_all("a", &a, [4; N]);
    Ok(())
}
