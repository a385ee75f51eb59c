//! The same compaction with blocks of twice the size, and a tile that is padded.
//!
//! `cargo run -p ch06-compact -- compact-opt`

use algorithms::Scan;
use anyhow::Result;
use common::Lab;

use crate::trial;

pub fn run(lab: &mut Lab) -> Result<()> {
    trial::run(lab, Scan::Padded)?;
    if let Some(conflicts) = trial::bank_conflicts(lab, "scan_tiles_padded")? {
        lab.check_eq("bank conflicts", conflicts, 0);
    }
    Ok(())
}
