//! Spreads an array's elements 1 to 32 apart. In the end each thread needs a sector to itself.
//!
//! `cargo run -p ch05-global-memory -- stride --out plots`

use anyhow::Result;
use common::Lab;

use crate::sweep::{Pattern, Sweep};

pub fn run(lab: &mut Lab) -> Result<()> {
    let pattern = |stride, n| Pattern { offset: 0, stride, n };
    Sweep { name: "stride", values: 1..=32, pattern }.run(lab)
}
