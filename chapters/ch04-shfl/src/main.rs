//! Votes and shuffles: threads that share values without using memory.

mod ballot;
mod shfl;
mod syncthreads;

use std::process::ExitCode;

use common::Program;

fn main() -> ExitCode {
    common::run(
        env!("CARGO_PKG_NAME"),
        &[
            Program::new("syncthreads", "a block votes at a barrier", syncthreads::run),
            Program::new("ballot", "a warp votes, one bit for each lane", ballot::run),
            Program::new("shfl", "a warp sums its registers by shuffling", shfl::run),
        ],
    )
}
