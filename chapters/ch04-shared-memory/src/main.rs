//! Memory that the threads of a block share, and the barrier that goes with it.

mod shared_example;
mod shared_multiple;

use std::process::ExitCode;

use common::Program;

fn main() -> ExitCode {
    common::run(
        env!("CARGO_PKG_NAME"),
        &[
            Program::new("shared-example", "three ways to declare it", shared_example::run),
            Program::new("shared-multiple", "two arrays in one allocation", shared_multiple::run),
        ],
    )
}
