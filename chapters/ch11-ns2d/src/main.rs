//! A vortex in two dimensions, by a pseudo-spectral method.

mod fused;
mod ns2d;
mod record;
mod runge_kutta;
mod spectral;
mod tuned;
mod vortex;

use std::process::ExitCode;

use common::Program;

fn main() -> ExitCode {
    let ns2d = Program::new("ns2d", "an elliptical vortex turns and sheds its arms", ns2d::run)
        .option("end-time", "T", "When to stop [default: 0.625, or 0.125 on the emulator]");
    let tuned = Program::new("ns2d-tuned", "the same with fused transforms", tuned::run);
    common::run(env!("CARGO_PKG_NAME"), &[ns2d, tuned])
}
