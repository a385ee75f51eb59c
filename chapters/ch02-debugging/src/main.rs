//! Printing from a kernel, stepping through it, and catching bad accesses.

mod case;
mod debug;
mod initcheck;
mod memcheck;
mod print;

use std::process::ExitCode;

use common::{Check, Program};

fn main() -> ExitCode {
    common::run(
        env!("CARGO_PKG_NAME"),
        &[
            Program::new("print", "three threads call printf", print::run),
            Program::new("debug", "which thread took which element", debug::run),
            Program::new("memcheck", "right answers from a kernel that overruns", memcheck::run)
                .flag("unguarded", "On a GPU too, overrun a buffer that has no guards")
                .expects(Check::Memory),
            Program::new("initcheck", "a forgotten upload", initcheck::run).expects(Check::Init),
        ],
    )
}
