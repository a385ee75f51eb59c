//! `push` opens a range and `pop` closes the latest, so ranges nest like calls.
//!
//! `cargo run -p ch03-nvtx -- nvtx-basic`

use anyhow::Result;
use common::Lab;

use crate::ranges::{self, pop, push};
use crate::spans::{self, work};

pub fn run(lab: &mut Lab) -> Result<()> {
    push("all steps");
    for step in 1..=4 {
        push(&format!("step {step}"));
        work();
        pop()?;
    }
    pop()?;

    let spans = ranges::recorded()?;
    spans::draw(&spans);
    spans::check_four_in_one(lab, &spans);
    Ok(())
}
