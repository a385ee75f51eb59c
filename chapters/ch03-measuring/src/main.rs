//! Timing a kernel, and knowing what limits it.

mod effective_bandwidth;
mod events;
mod limiting_factor;
mod peak_bandwidth;
mod profile_multidim;

use std::process::ExitCode;

use common::Program;

fn main() -> ExitCode {
    common::run(
        env!("CARGO_PKG_NAME"),
        &[
            Program::new("events", "timing a kernel between two events", events::run),
            Program::new("profile-multidim", "where a program's time goes", profile_multidim::run),
            Program::new("limiting-factor", "memory or arithmetic?", limiting_factor::run),
            Program::new("peak-bandwidth", "what the memory could do", peak_bandwidth::run)
                .checks_no_device_output(),
            Program::new("effective-bandwidth", "what a copy gets", effective_bandwidth::run),
        ],
    )
}
