//! Attention, from three kernels and a square of scores to one kernel on the tensor cores.

mod inputs;
mod plain;
mod reference;
mod schedule;
mod tensor_cores;
mod trial;
mod tuned;

use std::process::ExitCode;

use common::Program;

fn main() -> ExitCode {
    common::run(
        env!("CARGO_PKG_NAME"),
        &[
            Program::new("attention", "with a square of scores, and without", plain::run),
            Program::new("attention-tensor-cores", "with mma, and with wgmma", tensor_cores::run),
            Program::new("attention-tuned", "every step, beside cuDNN", tuned::run),
        ],
    )
}
