//! What a kernel uses: local, constant and shared memory, and registers.

mod constant;
mod constant_attribute;
mod local;
mod max_shared_memory;
mod spill;

use std::process::ExitCode;

use common::Program;

fn main() -> ExitCode {
    common::run(
        env!("CARGO_PKG_NAME"),
        &[
            Program::new("local", "when a private array lands in memory", local::run),
            Program::new("constant", "a value that every thread reads", constant::run),
            Program::new("constant-attribute", "how much of it there is", constant_attribute::run)
                .checks_no_device_output(),
            Program::new("max-shared-memory", "more than 48 KiB a block", max_shared_memory::run),
            Program::new("spill", "trading registers for threads", spill::run),
        ],
    )
}
