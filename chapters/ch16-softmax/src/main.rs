//! Softmax and norms: reductions along rows, safe from overflow and read only once.

mod fused_norm;
mod layer_norm;
mod overflow;
mod reference;
mod rows;
mod softmax;
mod tuned;
mod variance;

use std::process::ExitCode;

use common::Program;

fn main() -> ExitCode {
    common::run(
        env!("CARGO_PKG_NAME"),
        &[
            Program::new(
                "overflow",
                "softmax by its formula, and in the stable form",
                overflow::run,
            ),
            Program::new("softmax-rows", "a thread, a warp or a block for each row", rows::run),
            Program::new("softmax-tuned", "long rows held on chip, beside PyTorch", tuned::run),
            Program::new("variance", "two formulas, of which one cancels", variance::run),
            Program::new(
                "layer-norm",
                "rows of bf16 in registers, beside PyTorch",
                layer_norm::run,
            ),
            Program::new(
                "fused-norm",
                "an addition and an RMS norm in one kernel",
                fused_norm::run,
            ),
        ],
    )
}
