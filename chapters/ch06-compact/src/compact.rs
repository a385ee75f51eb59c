//! Keeps the numbers that are at most 0.5, in order. The scan's tile is a plain array.
//!
//! `cargo run -p ch06-compact -- compact`

use algorithms::Scan;
use anyhow::Result;
use common::Lab;

use crate::trial;

pub fn run(lab: &mut Lab) -> Result<()> {
    trial::run(lab, Scan::Plain)?;
    if let Some(conflicts) = trial::bank_conflicts(lab, "scan_tiles_plain")? {
        lab.check("the tree's strides cause bank conflicts", conflicts > 0);
    }
    Ok(())
}
