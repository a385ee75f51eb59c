//! Attention, from three kernels and a square of scores to one kernel on the tensor cores.

mod inputs;
mod mma;
mod plain;
mod reference;
mod schedule;
mod trial;
mod tuned;
mod wgmma;

use std::process::ExitCode;

use common::Program;

fn main() -> ExitCode {
    common::run(
        env!("CARGO_PKG_NAME"),
        &[
            Program::new("attention", "with a square of scores, and without", plain::run),
            Program::new("attention-mma", "on the tensor cores", mma::run),
            Program::new("attention-wgmma", "with the TMA and warpgroups", wgmma::run),
            Program::new("attention-tuned", "every step, beside cuDNN", tuned::run),
        ],
    )
}
