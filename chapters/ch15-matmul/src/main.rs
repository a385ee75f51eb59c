//! A matrix product, from the obvious kernel to the speed of cuBLAS.

mod ladder;
mod problem;
mod steps;
mod tuned;

use std::process::ExitCode;

use common::Program;

fn main() -> ExitCode {
    common::run(
        env!("CARGO_PKG_NAME"),
        &[
            Program::new("matmul", "seven kernels, and how each uses what it loads", ladder::run),
            Program::new("matmul-tuned", "the same kernels, timed beside cuBLAS", tuned::run),
        ],
    )
}
