//! A kernel has run correctly only if both the launch and the next wait succeed.
//!
//! `cargo run -p ch01-errors -- error-handling`

use anyhow::Result;
use common::Lab;

use crate::attempt::{Attempt, increment};

const N: usize = 256;

pub fn run(lab: &mut Lab) -> Result<()> {
    let stream = lab.stream();
    let ramp = std::array::from_fn(|i| i as i32);

    for (input, a) in [("ones", [1; N]), ("ramp", ramp)] {
        let mut a_dev = stream.clone_htod(&a)?;
        lab.check_eq(input, increment(lab, &mut a_dev)?, Attempt::SUCCESS);
        lab.check_all(format!("{input} + 3"), &stream.clone_dtoh(&a_dev)?, a.map(|a| a + 3));
    }
    Ok(())
}
