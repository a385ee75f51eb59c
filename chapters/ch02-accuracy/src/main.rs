//! Why a GPU's floating-point results differ from a CPU's.

mod accuracy;
mod fma;

use std::process::ExitCode;

use common::Program;

fn main() -> ExitCode {
    common::run(
        env!("CARGO_PKG_NAME"),
        &[
            Program::new("accuracy", "the order of a sum changes its value", accuracy::run),
            Program::new("fma", "a multiply and an add share one rounding", fma::run),
        ],
    )
}
