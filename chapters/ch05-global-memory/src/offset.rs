//! Shifts an array's start by 0 to 32 elements. A misaligned warp needs one sector more.
//!
//! `cargo run -p ch05-global-memory -- offset --out plots`

use anyhow::Result;
use common::Lab;

use crate::sweep::{Pattern, Sweep};

pub fn run(lab: &mut Lab) -> Result<()> {
    let pattern = |offset, n| Pattern { offset, stride: 1, n };
    Sweep { name: "offset", values: 0..=32, pattern }.run(lab)
}
