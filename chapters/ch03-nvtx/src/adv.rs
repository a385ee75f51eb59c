//! The same ranges as values. Each ends with its scope, even if `?` leaves the scope early.
//!
//! `cargo run -p ch03-nvtx -- nvtx-adv`

use std::collections::HashSet;

use anyhow::Result;
use common::Lab;

use crate::ranges::{self, Range};
use crate::spans::{self, work};

pub fn run(lab: &mut Lab) -> Result<()> {
    let outer = Range::start("all steps");
    let mut ids = HashSet::from([outer.id]);
    for step in 1..=4 {
        let inner = Range::start(&format!("step {step}"));
        ids.insert(inner.id);
        work();
    }
    drop(outer);

    let spans = ranges::recorded()?;
    spans::draw(&spans);
    spans::check_four_in_one(lab, &spans);
    lab.check_eq("distinct ids", ids.len(), spans.len());
    Ok(())
}
