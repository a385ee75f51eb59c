//! `push` and `pop` stand for NVTX's. This puts a range called "step" round each step, inside one
//! called "run", and stops at the first step that fails.
//!
//! After such a failure, everything later in the program shows up inside these ranges. Close them
//! on every path, and still return the error.

use anyhow::Result;

pub fn early_exit(
    push: &dyn Fn(&str),
    pop: &dyn Fn(),
    step: &dyn Fn(usize) -> Result<()>,
) -> Result<()> {
    // TODO: follow what happens when a step returns an error.
    push("run");
    for number in 0..3 {
        push("step");
        step(number)?;
        pop();
    }
    pop();
    Ok(())
}
