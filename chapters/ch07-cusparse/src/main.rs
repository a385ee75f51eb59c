//! Sparse matrices with cuSPARSE, and how to wrap a C library.

mod csr;
mod mv;
mod mv_ex;
mod raw;
mod safe;

use std::process::ExitCode;

use common::Program;

fn main() -> ExitCode {
    common::run(
        env!("CARGO_PKG_NAME"),
        &[
            Program::new("cusparse-mv", "a sparse product, call by call", mv::run),
            Program::new("cusparse-mv-ex", "the same through a safe wrapper", mv_ex::run),
        ],
    )
}
