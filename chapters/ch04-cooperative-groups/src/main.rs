//! Barriers for a block, a cluster of blocks and a whole grid.

mod cg_reverse;
mod smooth;
mod swap;

use std::process::ExitCode;

use common::Program;

fn main() -> ExitCode {
    common::run(
        env!("CARGO_PKG_NAME"),
        &[
            Program::new("cg-reverse", "a block as a value", cg_reverse::run),
            Program::new("smooth", "a barrier across the whole grid", smooth::run),
            Program::new("swap", "two blocks use each other's shared memory", swap::run),
        ],
    )
}
