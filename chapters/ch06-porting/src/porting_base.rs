//! The program to be ported: two arrays and two loops.
//!
//! `cargo run -p ch06-porting -- porting-base`

use anyhow::Result;
use common::Lab;

use crate::loops::{self, host};

pub fn run(lab: &mut Lab) -> Result<()> {
    let n = loops::length(lab)?;
    let (mut a, mut b) = (vec![0.0; n], vec![0.0; n]);

    host::count_from_2(&mut a);
    host::add_1(&a, &mut b);

    loops::check(lab, "host", &a, &b)
}
