//! Races, the atomics that cure them, and fences.

mod race_and_atomic;
mod threadfence;

use std::process::ExitCode;

use common::{Check, Program};
use race_and_atomic::{in_global_memory, in_shared_memory};

fn main() -> ExitCode {
    common::run(
        env!("CARGO_PKG_NAME"),
        &[
            Program::new("race-and-atomic", "many threads, one counter", in_global_memory)
                .expects(Check::Race),
            Program::new("race-and-atomic-shared", "a counter for each block", in_shared_memory)
                .expects(Check::Race),
            Program::new("threadfence", "the order in which stores are seen", threadfence::run)
                .option("trials", "N", "How often to race the reader against the writer"),
        ],
    )
}
