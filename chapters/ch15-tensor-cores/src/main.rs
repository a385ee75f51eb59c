//! Matrix products on tensor cores, from one fragment to the speed of cuBLAS.

mod formats;
mod fragments;
mod ladder;
mod launches;
mod linear;
mod problem;

use std::process::ExitCode;

use common::Program;

fn main() -> ExitCode {
    common::run(
        env!("CARGO_PKG_NAME"),
        &[
            Program::new("formats", "what TF32, f16, bf16 and fp8 lose", formats::run),
            Program::new("fragments", "one product, and the lanes that hold it", fragments::run),
            Program::new("matmul-bf16", "nine steps on tensor cores, beside cuBLAS", ladder::run),
            Program::new("linear-gelu", "a fused epilogue, beside cuBLASLt", linear::run),
        ],
    )
}
